package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

// processes lists those that are running, as far as it can see them.
func processes() []process {
	entries, _ := os.ReadDir("/proc")
	var all []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// The fields follow the program's name, which may hold anything.
		fields := string(stat[bytes.LastIndexByte(stat, ')')+1:])
		p, state := process{pid: pid}, ""
		if _, err := fmt.Sscan(fields, &state, &p.parent, &p.group, &p.session); err == nil && state != "Z" {
			all = append(all, p)
		}
	}
	return all
}
