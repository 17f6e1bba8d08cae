package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/fspath"
)

// bubblewrap enforces rules with Linux namespaces and mounts.
type bubblewrap struct {
	program string
	temp    string // appears as /tmp
	network bool
}

func (bubblewrap) tempDir() string { return "/tmp" }

func (b bubblewrap) wrap(rules []rule) []string {
	// Without the capabilities, not even root can undo a mount.
	args := []string{b.program, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent"}
	if b.network {
		args = append(args, "--share-net")
	}
	args = append(args, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", b.temp, "/tmp")
	rules = slices.Concat(systemRules(rules), rules)
	rules = append(rules, socketRules(rules)...)
	var sealed []string
	for _, r := range rules {
		switch {
		case r.access == writable:
			args = append(args, "--bind", r.path, r.path)
		case r.vacant:
			// `git clean -x` would fail to remove a mount point, but it passes over what looks like a repository.
			git := r.path + "/.git"
			args = append(args, "--tmpfs", r.path, "--dir", git+"/objects", "--dir", git+"/refs", "--symlink", "refs/heads/none", git+"/HEAD")
			sealed = append(sealed, "--remount-ro", r.path)
		case r.access == readable:
			args = append(args, "--ro-bind", r.path, r.path)
		case r.isDir:
			// Sealed last, because later rules may need mount points in it.
			args, sealed = append(args, "--tmpfs", r.path), append(sealed, "--remount-ro", r.path)
		default:
			args = append(args, "--ro-bind", os.DevNull, r.path)
		}
	}
	return slices.Concat(args, sealed, []string{"--"})
}

// systemRules returns what must be mounted before the given rules.
func systemRules(rules []rule) []rule {
	// /run holds the sockets of services that would act for the sandbox, and containers' secrets.
	var system []rule
	if exists("/run") {
		system = append(system, rule{path: "/run", access: hidden, isDir: true})
	}
	for _, needed := range []string{fspath.Real("/etc/resolv.conf"), "/run/current-system"} {
		if within(needed, "/run") && exists(needed) {
			system = append(system, rule{path: needed})
		}
	}
	// A project or home under /tmp is reached through a read-only mount of its top
	// folder. Mount points in the private /tmp itself could be swapped for links.
	for _, r := range rules {
		if rest, ok := strings.CutPrefix(r.path, "/tmp/"); ok {
			name, _, _ := strings.Cut(rest, "/")
			if top := (rule{path: filepath.Join("/tmp", name)}); !slices.Contains(system, top) {
				system = append(system, top)
			}
		}
	}
	return system
}

// socketRules hides the Unix sockets that would be in sight. A read-only mount
// does not stop a connection, and behind one may be Docker, tmux or an ssh agent.
func socketRules(rules []rule) []rule {
	table, _ := os.ReadFile("/proc/net/unix")
	var sockets []rule
	for line := range strings.Lines(string(table)) {
		_, name, named := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if !named {
			continue
		}
		socket := rule{path: fspath.Real("/" + name), access: hidden}
		if info, err := os.Lstat(socket.path); err == nil && info.Mode()&os.ModeSocket != 0 && inSight(socket.path, rules) && !slices.Contains(sockets, socket) {
			sockets = append(sockets, socket)
		}
	}
	return sockets
}

func inSight(path string, rules []rule) bool {
	for _, r := range slices.Backward(rules) {
		if within(path, r.path) {
			return r.access != hidden && !r.sockets
		}
	}
	return !within(path, "/tmp") && !within(path, "/dev")
}
