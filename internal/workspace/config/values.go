package config

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/tau/tau/internal/base/jsonx"
)

// A Choice is a setting that mixes words with booleans or numbers, as text:
// "auto", "true", "3". It encodes as the JSON type that the text reads as.
type Choice string

// Int returns the number that c is, or zero for a word.
func (c Choice) Int() int {
	n, _ := strconv.Atoi(string(c))
	return n
}

// MarshalJSON implements [json.Marshaler].
func (c Choice) MarshalJSON() ([]byte, error) {
	if c == "true" || c == "false" || strconv.Itoa(c.Int()) == string(c) {
		return []byte(c), nil
	}
	return jsonx.Marshal(string(c))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (c *Choice) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{', '[':
		return errors.New("expected a single value")
	case '"':
		return jsonx.Unmarshal(data, (*string)(c))
	}
	*c = Choice(data)
	return nil
}

// Millis is a time in milliseconds. A file may write zero as "disabled".
type Millis int

// Duration returns m as a duration.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Millis) UnmarshalJSON(data []byte) error {
	if string(data) == `"disabled"` {
		*m = 0
		return nil
	}
	n, err := strconv.ParseFloat(string(data), 64)
	if err != nil || n < 0 {
		return errors.New("expected a number of milliseconds")
	}
	*m = Millis(min(n, math.MaxInt32)) // JavaScript's longest timer, 24 days
	return nil
}

// A Package is an entry of the packages setting. A nil filter loads all
// resources of its kind, and an empty one none.
type Package struct {
	Source     string   `json:"source"`
	Autoload   *bool    `json:"autoload,omitzero"`
	Extensions []string `json:"extensions,omitzero"`
	Skills     []string `json:"skills,omitzero"`
	Prompts    []string `json:"prompts,omitzero"`
	Themes     []string `json:"themes,omitzero"`
}

// packageObject is Package without its JSON methods.
type packageObject Package

// MarshalJSON writes a package without filters as its source alone.
func (p Package) MarshalJSON() ([]byte, error) {
	if p.Autoload == nil && p.Extensions == nil && p.Skills == nil && p.Prompts == nil && p.Themes == nil {
		return jsonx.Marshal(p.Source)
	}
	return jsonx.Marshal(packageObject(p))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (p *Package) UnmarshalJSON(data []byte) error {
	var target any = (*packageObject)(p)
	if data[0] == '"' {
		target = &p.Source
	}
	if jsonx.Unmarshal(data, target) != nil || p.Source == "" {
		return errors.New(`expected a source, or an object with a "source" and lists of patterns`)
	}
	return nil
}
