package tools_test

import (
	"strings"
	"testing"

	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/tools"
)

const key = "sk-made-up-0123456789abcdef"

func projectWithKey(t *testing.T, content files) (p project, masked string) {
	p, secrets := newProject(t, content), map[string]string{key: "KEY"}
	p.Set = tools.New(tools.Options{Dir: p.dir, Secrets: func() map[string]string { return secrets }})
	return p, mask.New(secrets).Text(key)
}

func TestAMaskNeverTakesThePlaceOfItsValue(t *testing.T) {
	p, masked := projectWithKey(t, files{"f": "K=" + key + "\nN=1\n"})
	p.ok(p.Edit(), oneEdit(masked+"\nN=1", masked+"\nN=2"))
	p.ok(p.Write(), args{"path": "f", "content": "N=3\nKEY=" + masked})
	p.fails(p.Write(), args{"path": "other", "content": masked}, "hidden from you")
	p.fails(p.Edit(), oneEdit("3", "[secret:FORGOTTEN:12ab]"), "hidden from you")
	if p.content("f") != "N=3\nKEY="+key || p.content("other") != "" {
		t.Errorf("the files hold %q and %q", p.content("f"), p.content("other"))
	}
	p.save("f", "a log with "+masked)
	p.ok(p.Edit(), oneEdit("with "+masked, "of "+masked))
}

func TestACutLeavesNoHalfOfAValue(t *testing.T) {
	long := func(before, after int) string { return strings.Repeat("x", before) + key + strings.Repeat("x", after) }
	p, _ := projectWithKey(t, files{"head": long(50<<10-20, 99), "tail": long(99, 50<<10-20), "grep": long(480, 99), "f": "near " + long(275, 99)})
	for name, got := range map[string]string{
		"read": p.ok(p.Read(), args{"path": "head"}),
		"bash": p.ok(p.Bash(), args{"command": "cat tail"}),
		"grep": p.ok(p.Grep(), args{"pattern": "^x", "path": "grep"}),
		"edit": p.call(p.Edit(), oneEdit("nearly "+strings.Repeat("x", 300), "")).Content.Text(),
	} {
		if strings.Contains(got, "0123") || !strings.Contains(got, "xxx") {
			t.Errorf("%s: got %q", name, strings.ReplaceAll(got, "x", ""))
		}
	}
}
