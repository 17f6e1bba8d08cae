package resource

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAContextFileThatIsNotUTF8IsNamedAndStillServes(t *testing.T) {
	w := newWorld(t, files{"repo/project/AGENTS.md": "Use tabs.\ncaf\xe9\n", "agent/AGENTS.md": "A real \uFFFD is valid."})
	set := Load(w.Options)
	w.wantProblems(set, "warning repo/project/AGENTS.md: line 2 is not UTF-8")
	if len(set.ContextFiles) != 2 {
		t.Errorf("got %v", set.ContextFiles)
	}
}

func TestAContextFileLinksToNoSecret(t *testing.T) {
	for target, loads := range map[string]bool{"../../home/key": false, ".env": false, "../../home/mine.md": true, "docs/guide": true} {
		w := newWorld(t, files{filepath.Join("repo/project", target): "text", "repo/project/other": ""})
		if err := os.Symlink(target, filepath.Join(w.Cwd, "AGENTS.md")); err != nil {
			t.Skip(err)
		}
		if set := Load(w.Options); (len(set.ContextFiles) == 1) != loads || (len(set.Diagnostics) == 0) != loads {
			t.Errorf("%s: got %v, %v", target, set.ContextFiles, set.Diagnostics)
		}
	}
}
