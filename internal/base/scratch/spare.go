package scratch

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// Spares returns the folders, outside the user's cache, that can stand in for it when it
// is read-only or full. On Linux the last is in memory, since the others often share one disk.
// Anyone may have made such a folder, so call [Secure] before you read from it or write to it.
func Spares() []string {
	name := "tau-" + strconv.Itoa(os.Getuid())
	spares := []string{filepath.Join(os.TempDir(), name)}
	if runtime.GOOS == "linux" {
		spares = append(spares, filepath.Join("/dev/shm", name))
	}
	return spares
}

// Secure makes one of [Spares] or [Places] if need be, and fails unless it is this user's alone.
func Secure(spare string) error { return makePrivate(spare) }

// Or returns dir, a folder in the user's cache, if a file can be written there.
// Otherwise it returns a folder of the same name in one of [Spares].
func Or(dir string) string {
	if canWrite(dir) {
		return dir
	}
	for _, spare := range Spares() {
		if other := filepath.Join(spare, filepath.Base(dir)); Secure(spare) == nil && canWrite(other) {
			return other
		}
	}
	return dir // whoever writes there gets the reason
}

func canWrite(dir string) bool {
	if os.MkdirAll(dir, 0o700) != nil {
		return false
	}
	probe, err := os.CreateTemp(dir, "*.tmp")
	if err != nil {
		return false
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	_, err = probe.WriteString("x")
	return err == nil
}
