package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

func hasOtherNames(file *os.File, _ fs.FileInfo) bool {
	var info syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return err == nil && info.NumberOfLinks > 1
}

// copyMetadata gives temp the mode of the old file. Its access list comes from the folder.
func copyMetadata(temp *os.File, _ string, info fs.FileInfo) error {
	return temp.Chmod(info.Mode())
}
