//go:build unix

package install

import (
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/resource"
)

func TestEverySwitchChangesItsResourceAlone(t *testing.T) {
	w := newWorld(t, files{
		"agent/settings.json":   `{"prompts": ["more"], "packages": [{"source": "../pack", "prompts": [], "unknown": 1}, "../one.ts"]}`,
		"agent/extensions/a.ts": "", "agent/skills/s/SKILL.md": "", "agent/more/m.md": "", ".agents/skills/shared/SKILL.md": "",
		"pack/prompts/p.md": "", "pack/prompts/q.md": "", "pack/extensions/e/index.ts": "", "one.ts": "", "project/.pi/themes/t.json": "",
	})
	switches := Switches{w.Manager, []resource.Builtin{{Name: "on", On: true}, {Name: "off"}}}
	states := func(scope config.Scope) (enabled []string) {
		entries, _ := switches.List(scope)
		for _, entry := range entries {
			if entry.Enabled {
				enabled = append(enabled, entry.Path)
			}
		}
		return slices.Sorted(slices.Values(enabled))
	}

	for _, scope := range []config.Scope{config.User, config.Project} {
		entries, _ := switches.List(scope)
		if len(entries) != 10+int(scope) {
			t.Fatalf("found %+v", entries)
		}
		for _, entry := range entries {
			start, user := states(scope), states(config.User)
			flipped := slices.Sorted(slices.Values(append(slices.Clone(start), entry.Path)))
			if entry.Enabled {
				flipped = slices.DeleteFunc(flipped, func(path string) bool { return path == entry.Path })
			}
			w.must(switches.Set(entry, scope, !entry.Enabled))
			if got := states(scope); !slices.Equal(got, flipped) || scope == config.Project && !slices.Equal(states(config.User), user) {
				t.Errorf("after switching %s in scope %d: %q", entry.Path, scope, got)
			}
			w.must(switches.Set(entry, scope, entry.Enabled))
			if got := states(scope); !slices.Equal(got, start) {
				t.Errorf("after switching %s back in scope %d: %q", entry.Path, scope, got)
			}
		}
	}
	if got := w.read("agent/settings.json"); !strings.Contains(got, `"unknown": 1`) {
		t.Errorf("a member is lost: %s", got)
	}
}

func TestABuiltExtensionHasItsPackagesName(t *testing.T) {
	w := newWorld(t, files{
		"agent/settings.json": `{"packages": ["../pack"]}`, "pack/package.json": `{"pi": {"extensions": ["dist", "other"]}}`,
		"pack/dist/index.js": "", "pack/other/index.js": "",
	})
	entries, _ := Switches{Manager: w.Manager}.List(config.User)
	if len(entries) != 2 || entries[0].Name() != "pack" || entries[1].Name() != "other" {
		t.Errorf("found %+v", entries)
	}
}
