package configscreen

import (
	"strings"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/install"
	"github.com/tau/tau/internal/workspace/resource"
)

type host struct{ tui.Host }

func (host) Size() (width, height int) { return 80, 24 }

func TestKeysChangeTheRightSettings(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	m := &install.Manager{Cwd: t.TempDir(), AgentDir: t.TempDir()}
	m.Settings = config.Open(m.AgentDir, m.Cwd)
	b := newView(host{}, install.Switches{Manager: m, Builtins: []resource.Builtin{{Name: "memory"}, {Name: "zebra"}}}, &keys.Bindings{}, nil)
	b.show(config.User)
	press := func(want string, presses ...string) {
		t.Helper()
		for _, key := range presses {
			b.HandleInput(key)
		}
		if got := strings.Join(strings.Fields(text.Strip(strings.Join(b.Render(200), " "))), " "); !strings.Contains(got, want) {
			t.Errorf("after %q: want %q in %q", presses, want, got)
		}
	}

	press("zebra (bundled) on", "z", "e", "b", "\r")
	press("not trusted", "\t")
	m.Settings.SetTrusted(true)
	press("For this project", "\t", "\r")
	if user, project := m.Settings.Raw("extensions", config.User), m.Settings.Raw("extensions", config.Project); string(user) != `["+builtin:zebra"]` || string(project) != `["-builtin:zebra"]` {
		t.Errorf("user %s, project %s", user, project)
	}

	testenv.WriteFiles(t, m.Cwd, map[string]string{".pi/settings.json": "{ broken"})
	press("line 1", "\r")
	press("zebra (bundled) off")
}
