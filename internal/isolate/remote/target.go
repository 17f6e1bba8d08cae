package remote

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Target says where the tools run. It is also the form of the setting tau.remote.
// One of SSH, Docker and Command is set.
type Target struct {
	// SSH is [USER@]HOST[:FOLDER], where HOST may be a name from ~/.ssh/config.
	SSH string `json:"ssh,omitempty"`
	// SSHOptions are further arguments for ssh.
	SSHOptions []string `json:"sshOptions,omitempty"`
	// Docker is CONTAINER[:FOLDER].
	Docker string `json:"docker,omitempty"`
	// Command is a program that runs the command appended to it, passing standard input on.
	Command []string `json:"command,omitempty"`
	// Dir is the working directory there. It defaults to the one that a shell starts in.
	Dir string `json:"dir,omitempty"`
}

// A route is a checked [Target].
type route struct {
	name, dir string
	// argv starts sh at the target.
	argv []string
}

// route checks the target. controlPath is where ssh may share its connection, or empty.
func (t Target) route(controlPath string) (route, error) {
	given := slices.DeleteFunc([]string{t.SSH, t.Docker, strings.Join(t.Command, " ")}, func(s string) bool { return s == "" })
	if len(given) != 1 {
		return route{}, errors.New("give one place to run: --ssh HOST[:FOLDER], --docker CONTAINER[:FOLDER] or the setting tau.remote")
	}
	if len(t.Command) > 0 {
		return route{t.Command[0], t.Dir, append(slices.Clone(t.Command), "sh")}, nil
	}
	name, dir := splitPlace(given[0])
	if name == "" || name[0] == '-' {
		return route{}, fmt.Errorf("%q does not name a host or container", given[0])
	}
	if dir == "" {
		dir = t.Dir
	}
	if t.Docker != "" {
		return route{name, dir, []string{"docker", "exec", "-i", name, "sh"}}, nil
	}
	// ssh takes the first value of each option, so the user's come first.
	options := []string{"-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=15", "-o", "ServerAliveInterval=15"}
	if controlPath != "" {
		options = append(options, "-o", "ControlMaster=auto", "-o", "ControlPersist=60", "-S", controlPath)
	}
	return route{name, dir, slices.Concat([]string{"ssh"}, t.SSHOptions, options, []string{"--", name, "exec sh"})}, nil
}

// splitPlace splits NAME[:FOLDER]. As for scp, an IPv6 address is in brackets.
func splitPlace(place string) (name, dir string) {
	if head, rest, ok := strings.Cut(place, "]"); ok && strings.Count(head, "[") == 1 && !strings.Contains(head, "/") {
		return strings.Replace(head, "[", "", 1), strings.TrimPrefix(rest, ":")
	}
	name, dir, _ = strings.Cut(place, ":")
	return name, dir
}
