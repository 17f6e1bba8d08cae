package textcall

import (
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
)

const (
	functionMark = "<function="
	maxName      = 128
)

func inName(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune("_-.:", r)
}

func isName(name string) bool {
	return name != "" && len(name) <= maxName && strings.TrimLeftFunc(name, inName) == ""
}

// function reads what follows <function=: a name, and then either a JSON
// object, as Llama writes it, or Qwen3-Coder's <parameter=NAME> tags.
func (s *scanner) function() bool {
	name, ok := s.upTo(">")
	if name = strings.Trim(name, `"`); !ok || !isName(name) {
		return false
	}
	if s.withObject(name) {
		s.accept("</function>")
		return true
	}
	arguments := map[string]string{}
	for s.accept("<parameter=") {
		key, named := s.upTo(">")
		value, closed := s.upTo("</parameter>")
		if !named || !closed {
			return false
		}
		// The tags stand on lines of their own. Other white space is part of the value.
		arguments[strings.Trim(key, `"`)] = strings.TrimSuffix(strings.TrimPrefix(value, "\n"), "\n")
	}
	return s.accept("</function>") && s.withStrings(name, arguments)
}

// namedCall reads a name that is followed by Mistral's [ARGS] or by GLM's <arg_key> tags.
func (s *scanner) namedCall() bool {
	after := strings.TrimLeftFunc(s.rest, inName)
	name := s.rest[:len(s.rest)-len(after)]
	if !isName(name) {
		return false
	}
	s.rest = after
	if s.accept("[ARGS]"); s.withObject(name) {
		return true
	}
	arguments := map[string]string{}
	for s.accept("<arg_key>") {
		key, named := s.upTo("</arg_key>")
		opened := s.accept("<arg_value>")
		value, closed := s.upTo("</arg_value>")
		if !named || !opened || !closed {
			return false
		}
		arguments[key] = value
	}
	return strings.HasPrefix(s.rest, "</tool_call>") && s.withStrings(name, arguments)
}

// withObject adds a call if a JSON object comes next.
func (s *scanner) withObject(name string) bool {
	value, rest, ok := s.value()
	if ok = ok && value.Kind() == '{'; ok {
		s.calls, s.rest = append(s.calls, Call{Name: name, Arguments: []byte(value)}), rest
	}
	return ok
}

// withStrings adds a call whose arguments came in tags, which give no types.
// The check of a call's arguments converts strings to what the tool's schema asks for.
func (s *scanner) withStrings(name string, arguments map[string]string) bool {
	s.calls = append(s.calls, Call{Name: name, Arguments: jsonx.Must(arguments)})
	return true
}
