package proc

import "os"

// OnReaderGone never calls f, because on Windows only a write shows that a pipe has lost its reader.
func OnReaderGone(*os.File, func()) {}
