package sandbox

import (
	"fmt"
	"strings"
)

// seatbelt enforces rules with macOS's sandbox-exec.
type seatbelt struct {
	temp    string
	network bool
}

func (s seatbelt) tempDir() string { return s.temp }

// In a profile, the last rule that matches wins. The services that are denied
// would start programs outside the sandbox, or hand out the keychain.
const (
	seatbeltBase = `(version 1)
(allow default)
(deny file-write* network* appleevent-send lsopen job-creation)
(deny signal process-info*)
(allow signal process-info* (target same-sandbox))
(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc") (global-name "com.apple.coreservices.launchservicesd") (global-name "com.apple.pasteboard.1"))
(allow file-write* (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
`
	seatbeltNetwork = `(allow network* (local ip) (remote ip))
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
`
)

func (s seatbelt) wrap(rules []rule) []string {
	var profile strings.Builder
	if profile.WriteString(seatbeltBase); s.network {
		profile.WriteString(seatbeltNetwork)
	}
	args := []string{"/usr/bin/sandbox-exec"}
	for i, r := range append([]rule{{path: s.temp, access: writable}}, rules...) {
		// Paths are parameters, so that none can be read as part of the profile.
		args = append(args, "-D", fmt.Sprintf("P%d=%s", i, r.path))
		fmt.Fprintf(&profile, [...]string{
			readable: `(allow file-read* (subpath %[1]s)) (deny file-write* (subpath %[1]s))`,
			writable: `(allow file-read* file-write* (subpath %[1]s)) (deny file-write-unlink (literal %[1]s))`,
			hidden:   `(deny file-read-data file-write* (subpath %[1]s))`,
		}[r.access]+"\n", fmt.Sprintf(`(param "P%d")`, i))
		if r.sockets {
			fmt.Fprintf(&profile, `(allow network-outbound (subpath (param "P%d")))`+"\n", i)
		}
	}
	return append(args, "-p", profile.String(), "--")
}
