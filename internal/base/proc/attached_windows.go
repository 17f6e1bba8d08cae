package proc

import "os"

// KillAttached ends a process and its descendants.
func KillAttached(root *os.Process) { killTree(root, nil) }
