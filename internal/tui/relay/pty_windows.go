package relay

// Windows has no host, so nothing gets past takePseudoTerminal. The rest lets the package compile.

import (
	"errors"
	"os"
)

func takePseudoTerminal(bool) (*os.File, error)   { return nil, errors.ErrUnsupported }
func readNow(*os.File, []byte) (int, error)       { return 0, errors.ErrUnsupported }
func whenReadable(*os.File, func() (bool, error)) {}
func sizeOf(*os.File) size                        { return size{} }
func setSize(*os.File, size)                      {}
func askToRedraw(*os.File)                        {}
func onResize(func()) (stop func())               { return func() {} }
func onSuspend(func())                            {}
func spareChildren()                              {}
