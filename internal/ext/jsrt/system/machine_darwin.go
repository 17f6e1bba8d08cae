package system

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func measureLoad() (load, error) {
	total, totalErr := unix.SysctlUint64("hw.memsize")
	pages, pagesErr := unix.SysctlUint32("vm.page_free_count")
	boot, bootErr := unix.SysctlTimeval("kern.boottime")
	raw, rawErr := unix.SysctlRaw("vm.loadavg")
	var averages struct { // struct loadavg of sys/resource.h
		Fixed [3]uint32
		_     uint32
		Scale int64
	}
	if err := errors.Join(totalErr, pagesErr, bootErr, rawErr, binary.Read(bytes.NewReader(raw), binary.NativeEndian, &averages)); err != nil {
		return load{}, err
	}
	l := load{Total: total, Free: uint64(pages) * uint64(os.Getpagesize()), Uptime: time.Since(time.Unix(boot.Unix())).Seconds()}
	for i, fixed := range averages.Fixed {
		l.Averages[i] = float64(fixed) / float64(averages.Scale)
	}
	return l, nil
}
