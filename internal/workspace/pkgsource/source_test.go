package pkgsource

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	base := t.TempDir()
	for text, want := range map[string]Source{
		"npm:foo":                             {NPM, "foo", "", ""},
		" npm:@a/b@>=1 <2 ":                   {NPM, "@a/b", ">=1 <2", ""},
		"git:github.com/u/r@feature/x":        {Git, "github.com/u/r", "feature/x", "https://github.com/u/r"},
		"git:u/r#v1":                          {Git, "github.com/u/r", "v1", "https://github.com/u/r"},
		"git:gitlab:g/sub/r":                  {Git, "gitlab.com/g/sub/r", "", "https://gitlab.com/g/sub/r"},
		"git:git@GitHub.com:u/r.git@v1":       {Git, "github.com/u/r", "v1", "git@GitHub.com:u/r.git"},
		"https://me:pw@host.test/u/r/":        {Git, "host.test/u/r", "", "https://me:pw@host.test/u/r"},
		"git:ssh://git@host.test:2222/u/r@v1": {Git, "host.test/u/r", "v1", "ssh://git@host.test:2222/u/r"},
		"git://host.test/u/r":                 {Git, "host.test/u/r", "", "git://host.test/u/r"},
		"./a@b":                               {Local, filepath.Join(base, "a@b"), "", ""},
	} {
		if got, err := Parse(text, base); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func hostile() []string {
	return []string{
		"", "npm:", "npm:--global", "npm:../x", "npm:@a/..", "npm:@/b", "npm:a/b", "npm:.bin", "npm:a@file:/etc", "npm:a@..", "npm:a@u/r", "npm:a\nb",
		"git:", "git:host.test", "git:host.test/../../x", "git:host.test/u/%2e%2e", "git:host.test/u/r@--upload-pack=x", "git:host.test/u/r@", "git:host.test/u/r/.git/hooks",
		"git:-oProxyCommand=x@host:u/r", "ssh://-oProxyCommand=x/u/r", "git:ext::sh -c x", "git:git@..:u/r", `git:host.test/u\..\..\r`, "ftp://host.test/u/r",
	}
}

func TestHostileSourcesAreRefused(t *testing.T) {
	for _, text := range hostile() {
		if got, err := Parse(text, "/base"); err == nil {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func FuzzNoSourceLeavesItsFolderOrBecomesAnOption(f *testing.F) {
	for _, text := range append(hostile(), "npm:@a/b@1", "git:git@h:u/r@v") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source, err := Parse(text, "/base")
		if err != nil || source.Kind == Local {
			return
		}
		inside := strings.HasPrefix(filepath.ToSlash(source.Dir("/root")), "/root/"+string(source.Kind)+"/") && filepath.IsLocal(source.Name)
		if !inside || source.Name[0] == '-' || strings.HasPrefix(source.URL, "-") || source.Kind == Git && strings.HasPrefix(source.Version, "-") {
			t.Fatalf("%+v", source)
		}
	})
}

func TestExactVersion(t *testing.T) {
	for version, want := range map[string]string{
		"1.2.3": "1.2.3", "v1.2.3": "1.2.3", "1.2.3-beta.1": "1.2.3-beta.1", "": "", "1.2": "", "1.x.3": "", "^1.2.3": "", "next": "", "1.2.3 - 2.0.0": "",
	} {
		if got := (Source{Kind: NPM, Version: version}).ExactVersion(); got != want {
			t.Errorf("%q: got %q", version, got)
		}
	}
}
