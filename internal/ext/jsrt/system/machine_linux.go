package system

import (
	"fmt"
	"math"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func measureLoad() (load, error) {
	var info unix.Sysinfo_t
	if err := unix.Sysinfo(&info); err != nil {
		return load{}, err
	}
	unit := uint64(info.Unit)
	l := load{Total: info.Totalram * unit, Free: info.Freeram * unit, Uptime: float64(info.Uptime)}
	for i, fixedPoint := range info.Loads {
		l.Averages[i] = math.Round(float64(fixedPoint)/(1<<unix.SI_LOAD_SHIFT)*100) / 100
	}
	// Node counts as free the caches that the kernel would give up. Only /proc knows those, where it is mounted.
	report, _ := os.ReadFile("/proc/meminfo")
	_, rest, _ := strings.Cut(string(report), "MemAvailable:")
	var kilobytes uint64
	if _, err := fmt.Sscan(rest, &kilobytes); err == nil {
		l.Free = kilobytes << 10
	}
	return l, nil
}
