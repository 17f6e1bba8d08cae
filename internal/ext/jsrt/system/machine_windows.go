package system

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

func describeKernel() kernel {
	v := windows.RtlGetVersion()
	release := fmt.Sprintf("%d.%d.%d", v.MajorVersion, v.MinorVersion, v.BuildNumber)
	machine := runtime.GOARCH
	if machine == "amd64" {
		machine = "x86_64"
	}
	return kernel{Release: release, Version: "Windows " + release, Machine: machine}
}

// measureLoad leaves the averages at zero, as Node does on Windows.
func measureLoad() (load, error) {
	var status struct { // MEMORYSTATUSEX
		size, _     uint32
		total, free uint64
		_           [5]uint64
	}
	status.size = uint32(unsafe.Sizeof(status))
	if ok, _, err := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return load{}, err
	}
	return load{Total: status.total, Free: status.free, Uptime: windows.DurationSinceBoot().Seconds()}, nil
}

func cpuUsage() (processorTime, error) {
	var created, exited, system, user windows.Filetime
	err := windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &system, &user)
	microseconds := func(t windows.Filetime) int64 { return (int64(t.HighDateTime)<<32 | int64(t.LowDateTime)) / 10 }
	return processorTime{User: microseconds(user), System: microseconds(system)}, err
}
