package typo

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"model", "new", "name", "compact", "scoped-models"}
	for typed, want := range map[string]string{
		"mdoel": "model", "MODEL": "model", "models": "model", "naem": "name", "comapct": "compact", "scopedmodel": "scoped-models",
		"tmp": "", "something-else-entirely": "",
	} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestOneSlipAway(t *testing.T) {
	names := []string{"id", "api", "baseUrl", "defaultModel", "theme"}
	for typed, want := range map[string]string{
		"ID": "id", "base_url": "baseUrl", "defualtModel": "defaultModel", "thme": "", "app": "", "defaultMood": "",
	} {
		if got := OneSlipAway(typed, names); got != want {
			t.Errorf("OneSlipAway(%q) = %q, want %q", typed, got, want)
		}
	}
}
