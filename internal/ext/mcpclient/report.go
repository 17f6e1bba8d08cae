package mcpclient

import (
	"fmt"
	"strings"
)

// Summary describes a server in one line.
func (s *Server) Summary() string {
	status := s.Status()
	line := s.Entry.Name + ": " + strings.Replace(string(status.State), string(NeedsSignIn), "needs a sign-in", 1)
	if status.State == Connected {
		line += fmt.Sprintf(", %d tools", len(status.Tools))
	}
	return fmt.Sprintf("%s (%s, %s)", line, s.Entry.ExposureOf(""), s.Entry.Scope)
}

// Details describes a server in full, in text that may be the server's own.
func (s *Server) Details() string {
	status := s.Status()
	lines := []string{s.Summary(), s.Entry.Address() + ", from " + s.Entry.Source}
	if status.Err != nil {
		lines = append(lines, strings.Split(status.Err.Error(), "\n")...)
	}
	var names []string
	for _, tool := range status.Tools {
		name := tool.Name
		if exposure := s.Entry.ExposureOf(name); exposure != s.Entry.ExposureOf("") {
			name += " (" + string(exposure) + ")"
		}
		names = append(names, name)
	}
	if names != nil {
		lines = append(lines, "Tools: "+strings.Join(names, ", "))
	}
	return strings.Join(lines, "\n  ")
}
