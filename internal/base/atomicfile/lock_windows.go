package atomicfile

import "os"

// On Windows an open file cannot be renamed or removed, so being open is the lock.

func hold(*os.File, string) bool { return true }

func removeIfLeft(path string) { os.Remove(path) }

func releaseName(file *os.File) { file.Close() }
