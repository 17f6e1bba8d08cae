package resource

import (
	"maps"
	"os"
	"strings"
	"testing"
)

func TestSkillsAsPeopleWriteThem(t *testing.T) {
	w := newWorld(t, files{
		"agent/skills/a/SKILL.md":     "\ufeff---\r\nname: notepad\r\ndescription: saved\r\n---\r\nBody\r\n",
		"agent/skills/plain/SKILL.md": "<!-- mine\nmore -->\n# Plain\nUse this\nfor invoices.\n\n## Steps\n",
		"agent/skills/bare/SKILL.md":  "---\nname: bare\n---\nTitle\n=====\n\nFrom the body.",
		"agent/skills/odd/SKILL.md":   "---\nname: My Skill\ndescription: odd\ndisable-model-invocation: true\n---\n",
		"agent/skills/loose.md":       "---\rdescription: one file\r---\r",
		"agent/skills/README.md":      "About my skills.",
		"agent/skills/open/SKILL.md":  "---\nname: open\ndescription: never closed\n",
		"agent/skills/void/SKILL.md":  "# Only a title",
		"agent/skills/wide/SKILL.md":  "n\x00o\x00",
		"agent/skills/zdup/SKILL.md":  "---\nname: notepad\ndescription: second\n---\n",
	})
	set := Load(w.Options)
	got := map[string]string{}
	for _, skill := range set.Skills {
		if got[skill.Name] = skill.Description; skill.DisableModelInvocation != (skill.Name == "My-Skill") {
			t.Errorf("%+v", skill)
		}
	}
	want := map[string]string{"notepad": "saved", "plain": "Use this for invoices.", "bare": "From the body.", "My-Skill": "odd", "loose": "one file"}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	w.wantProblems(set, "warning agent/skills/odd/SKILL.md: other agents", "warning agent/skills/open/SKILL.md: not loaded: the front matter",
		"warning agent/skills/void/SKILL.md: not loaded: it needs a description", "warning agent/skills/wide/SKILL.md: not loaded: it is not text", "collision agent/skills/zdup")
}

func TestASkillIsReadWhenItIsUsed(t *testing.T) {
	w := newWorld(t, files{"agent/skills/pdf/SKILL.md": "---\ndescription: d\n---\nold"})
	set := Load(w.Options)
	path := set.Skills[0].FilePath
	if err := os.WriteFile(path, []byte("---\ndescription: d\n---\nnew $1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	message, err := set.Expand("/skill:pdf\nthe \"request\"")
	block, ok := ParseSkillBlock(message)
	if err != nil || !ok || block.Name != "pdf" || block.Location != path || !strings.HasSuffix(block.Content, "\n\nnew $1") || block.Request != `the "request"` {
		t.Errorf("got %q, %v", message, err)
	}
	os.Remove(path)
	if _, err := set.Expand("/skill:pdf"); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("error = %v", err)
	}
}
