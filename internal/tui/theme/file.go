package theme

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// file is a theme in Pi's format. A colour is a string or a palette index.
type file struct {
	Name       string         `json:"name"`
	Appearance Appearance     `json:"appearance"`
	Vars       map[string]any `json:"vars"`
	Colors     map[Token]any  `json:"colors"`
}

func (f *file) theme(terminal Terminal) (*Theme, error) {
	if err := f.validate(); err != nil {
		return nil, err
	}
	colors := make(map[Token]Color, len(f.Colors))
	for _, token := range slices.Sorted(maps.Keys(f.Colors)) {
		color, err := f.resolve(f.Colors[token])
		if err != nil {
			return nil, fmt.Errorf("colors.%s: %w", token, err)
		}
		colors[token] = color
	}
	return New(f.Name, colors, f.Appearance, terminal), nil
}

func (f *file) validate() error {
	switch {
	case f.Name == "":
		return errors.New(`"name" is missing`)
	case f.Name == SystemName || strings.Contains(f.Name, "/"):
		return fmt.Errorf(`the name cannot be %q or contain "/"`, SystemName)
	case f.Appearance != "" && f.Appearance != Dark && f.Appearance != Light:
		return fmt.Errorf(`"appearance" must be %q or %q`, Dark, Light)
	}
	for _, token := range slices.Sorted(maps.Keys(f.Colors)) {
		if _, known := roles()[token]; !known {
			return fmt.Errorf(`"colors" has no token %q: your own names go under "vars"`, token)
		}
	}
	var missing []string
	for _, token := range Tokens() {
		if _, given := f.Colors[token]; !given && token.fallback() == "" {
			missing = append(missing, string(token))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf(`"colors" lacks %s`, strings.Join(missing, ", "))
	}
	return nil
}

// resolve follows variables to a colour. A chain longer than the list of variables is a circle.
func (f *file) resolve(value any) (Color, error) {
	for range len(f.Vars) + 1 {
		text, isText := value.(string)
		if !isText {
			return parseIndex(value)
		}
		if text == "" || strings.ContainsAny(text, "#(") {
			return ParseColor(text)
		}
		var defined bool
		if value, defined = f.Vars[text]; !defined {
			return Color{}, fmt.Errorf(`"vars" has no %q`, text)
		}
	}
	return Color{}, errors.New("its variables refer to each other in a circle")
}

func parseIndex(value any) (Color, error) {
	if index, ok := value.(float64); ok && index == math.Trunc(index) && index >= 0 && index <= math.MaxUint8 {
		return Indexed(uint8(index)), nil
	}
	return Color{}, fmt.Errorf("%v is neither a string nor a palette index from 0 to 255", value)
}
