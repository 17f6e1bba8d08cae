package scratch

import "os"

// checkPrivate has little to check, because on Windows both places lie in the user's own profile.
func checkPrivate(dir string) error {
	_, err := os.Stat(dir)
	return err
}

func running(pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_ = process.Release()
	}
	return err == nil
}
