package outline

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
)

// Shape is how a request differed from the conversation that the session
// stores. The zero value is no difference.
type Shape struct {
	Prompt   Script `json:"prompt,omitzero"`
	Tools    Script `json:"tools,omitzero"`
	Messages Script `json:"messages,omitzero"`
	// Payload has a hash for each member of the request's body that an extension changed.
	Payload map[string]string `json:"payload,omitempty"`
	// ToolsPicked says that a command, a tool or a handler that a replay does not run chose the active tools.
	ToolsPicked bool `json:"toolsPicked,omitzero"`
}

// Script builds a list of units from a base. Each step is "from-to" for a range
// of the base, "#hash" for another unit, or, as the last, "~hash" for all the
// rest. A nil script gives the base.
type Script []string

// maxSteps keeps a record small when an extension rewrites everything.
const maxSteps = 64

// IsZero reports whether the request was the stored conversation.
func (s Shape) IsZero() bool {
	return s.Prompt == nil && s.Tools == nil && s.Messages == nil && len(s.Payload) == 0 && !s.ToolsPicked
}

// ShapeOf returns how sent differs from base.
func ShapeOf(base, sent Outline) Shape {
	return Shape{Prompt: scriptOf(base.Prompt, sent.Prompt), Tools: scriptOf(base.Tools, sent.Tools), Messages: scriptOf(base.Messages, sent.Messages)}
}

// Apply returns what was sent, as far as base and the shape tell.
func (s Shape) Apply(base Outline) Outline {
	return Outline{Prompt: s.Prompt.apply(base.Prompt), Tools: s.Tools.apply(base.Tools), Messages: s.Messages.apply(base.Messages)}
}

// Equal reports whether two scripts build the same list from one base.
func (s Script) Equal(other Script) bool {
	return (s == nil) == (other == nil) && slices.Equal(s, other)
}

func sameHash(a, b Unit) bool { return a.Hash == b.Hash }

// FirstDifference returns the index at which two lists part. If one starts with the other, that is its length.
func FirstDifference(a, b []Unit) int {
	n := 0
	for n < len(a) && n < len(b) && sameHash(a[n], b[n]) {
		n++
	}
	return n
}

func scriptOf(base, sent []Unit) Script {
	if slices.EqualFunc(base, sent, sameHash) {
		return nil
	}
	places := map[string]int{}
	for i, u := range slices.Backward(base) {
		places[u.Hash] = i
	}
	script := Script{}
	for len(sent) > 0 && len(script) < maxSteps {
		step, covered := "#"+sent[0].Hash, 1
		if from, found := places[sent[0].Hash]; found {
			covered = FirstDifference(base[from:], sent)
			step = fmt.Sprintf("%d-%d", from, from+covered)
		}
		script, sent = append(script, step), sent[covered:]
	}
	if len(sent) > 0 {
		var rest strings.Builder
		for _, u := range sent {
			rest.WriteString(u.Hash)
		}
		script = append(script, "~"+Hash(rest.String()))
	}
	return script
}

func (s Script) apply(base []Unit) []Unit {
	if s == nil {
		return base
	}
	var units []Unit
	for _, step := range s {
		var from, to int
		if _, err := fmt.Sscanf(step, "%d-%d", &from, &to); err == nil && 0 <= from && from <= to && to <= len(base) {
			units = append(units, base[from:to]...)
		} else {
			units = append(units, Unit{Hash: strings.TrimPrefix(step, "#")})
		}
	}
	return units
}

// PayloadChanges returns the members of a request's body that differ from
// before, as canonical JSON. A removed member is "".
func PayloadChanges(before, after []byte) map[string]string {
	var old, current map[string]json.RawMessage
	if jsonx.Unmarshal(before, &old) != nil || jsonx.Unmarshal(after, &current) != nil {
		return map[string]string{"": string(after)}
	}
	changes := map[string]string{}
	for name := range old {
		if _, kept := current[name]; !kept {
			changes[name] = ""
		}
	}
	for name, value := range current {
		if was, had := old[name]; !had || string(was) != string(value) && Canonical(was) != Canonical(value) {
			changes[name] = Canonical(value)
		}
	}
	return changes
}

// Hashed returns the map with a hash in place of each value.
func Hashed(values map[string]string) map[string]string {
	hashes := make(map[string]string, len(values))
	for name, value := range values {
		hashes[name] = Hash(value)
	}
	return hashes
}
