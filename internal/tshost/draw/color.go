package draw

import (
	"context"
	"errors"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/tau/tau/internal/tui/theme"
)

type colorRequest struct {
	Value     any  `json:"value"`
	TrueColor bool `json:"trueColor"`
}

// resolveColor gives a colour's value and sequences, as a theme would.
func resolveColor(_ context.Context, r colorRequest) (map[string]string, error) {
	recipe := ThemeRecipe{Colors: map[theme.Token]any{theme.Text: r.Value, theme.SelectedBg: r.Value}}
	t, err := recipe.Make(terminalFor(r.TrueColor))
	if err != nil {
		return nil, err
	}
	return map[string]string{"hex": t.Hex(theme.Text), "fg": t.Opening(theme.Text), "bg": t.Opening(theme.SelectedBg)}, nil
}

type mixture struct {
	First  string  `json:"first"`
	Second string  `json:"second"`
	Amount float64 `json:"amount"`
	Space  string  `json:"space"`
}

func mixColors(_ context.Context, m mixture) (string, error) {
	first, firstErr := colorful.Hex(m.First)
	second, secondErr := colorful.Hex(m.Second)
	mixed := first.BlendOkLch(second, m.Amount)
	if m.Space == "srgb" {
		mixed = first.BlendRgb(second, m.Amount)
	}
	return mixed.Clamped().Hex(), errors.Join(firstErr, secondErr)
}
