// Package version names this release and the Pi release whose interfaces it implements.
package version

const (
	// Tau is the version of this program.
	Tau = "0.2.0"
	// Pi is the version of Pi whose files, protocols and extension API Tau implements.
	Pi = "1.11.0"
)
