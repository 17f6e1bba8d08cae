package term

import "testing"

func TestNotification(t *testing.T) {
	for want, env := range map[string][]map[string]string{
		"\a":                        {{"TERM": "xterm"}, {"TERM_PROGRAM": "iTerm.app", "TMUX": "/s"}},
		"\x1b]99;;Tau: a b c\x1b\\": {{"TERM": "xterm-kitty"}},
		"\x1b]9;Tau: a b c\a":       {{"TERM_PROGRAM": "WezTerm"}},
	} {
		for _, env := range env {
			if got := notification(func(name string) string { return env[name] }, "a\ab\x1bc"); got != want {
				t.Errorf("%v: got %q, want %q", env, got, want)
			}
		}
	}
}
