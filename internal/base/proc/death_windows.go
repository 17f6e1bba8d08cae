package proc

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tie makes a process and its descendants end with this one, until untie is
// called. Windows ends the members of a job object when its last handle closes.
func tie(root *os.Process) (untie func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() {} // a command is still worth running without the tie
	}
	setLimits(job, windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	_ = root.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return func() {
		setLimits(job, 0)
		_ = windows.CloseHandle(job)
	}
}

func setLimits(job windows.Handle, flags uint32) {
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = flags | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
}

// Outlive fails, because Windows has no small shell that could take the output over.
func (l *Leftover) Outlive(string) error { return errors.ErrUnsupported }

// prepareTie has nothing to start on Windows.
func prepareTie() {}
