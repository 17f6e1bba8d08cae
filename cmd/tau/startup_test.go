package main

import (
	"strconv"
	"strings"
	"testing"
)

// Every start pays for every linked package's initialisation, so a new dependency must not add much.
func TestLittleIsAllocatedBeforeMain(t *testing.T) {
	const limit, ownLimit = 1_400_000, 4096 // the test binary links a little more than tau does
	w := newWorld(t)
	w.env = append(w.env, "GODEBUG=inittrace=1")
	total := 0
	for line := range strings.Lines(w.run("--version").stderr) {
		// init PACKAGE @0.1 ms, 0.02 ms clock, 512 bytes, 4 allocs
		fields := strings.Fields(line)
		bytes, err := strconv.Atoi(fields[7])
		if err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		if total += bytes; strings.Contains(fields[1], "/tau/") && bytes > ownLimit {
			t.Errorf("%s allocates %d bytes in init; use sync.OnceValue", fields[1], bytes)
		}
	}
	if total == 0 || total > limit {
		t.Errorf("%d bytes are allocated before main, and the limit is %d", total, limit)
	}
}
