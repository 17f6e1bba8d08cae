package tools_test

import (
	"strings"
	"testing"
)

func searchable(t *testing.T) project {
	return newProject(t, files{
		".gitignore": "build/\n", ".git/HEAD": "needle", "build/b.go": "needle\n", "blob": "needle\x00",
		"src/a.go": "1\n2\nneedle\n4\nneedle\n6\n7\n8\nNeedle(\n", "src/deep/Z.ts": "needle\r\n", "wide.txt": "\xff\xfew\x00i\x00d\x00e\x00",
	})
}

func TestGrep(t *testing.T) {
	p := searchable(t)
	p.want(p.Grep(), args{"pattern": "^need.e$"}, "src/a.go:3: needle\nsrc/a.go:5: needle\nsrc/deep/Z.ts:1: needle")
	p.want(p.Grep(), args{"pattern": "needle(", "literal": true, "ignoreCase": true}, "src/a.go:9: Needle(")
	p.want(p.Grep(), args{"pattern": "needle", "path": "src/a.go", "context": 1}, "a.go-2- 2\na.go:3: needle\na.go-4- 4\na.go:5: needle\na.go-6- 6")
	p.want(p.Grep(), args{"pattern": "needle", "glob": "*.{ts,js}"}, "src/deep/Z.ts:1: needle")
	p.want(p.Grep(), args{"pattern": "needle", "glob": "!*.go"}, "src/deep/Z.ts:1: needle")
	p.want(p.Grep(), args{"pattern": "needle", "path": "build", "limit": 1}, "b.go:1: needle")
	p.want(p.Grep(), args{"pattern": "needle", "limit": 1}, "src/a.go:3: needle\n\n[Stopped at 1 matches. Raise limit, or narrow the pattern.]")
	p.want(p.Grep(), args{"pattern": "wide"}, "wide.txt:1: wide")
	p.fails(p.Grep(), args{"pattern": "needle("}, "literal")
	p.fails(p.Grep(), args{"pattern": "a", "path": "missing"}, "missing")
}

func TestGrepStaysWithinItsLimits(t *testing.T) {
	p := newProject(t, files{"long": strings.Repeat("é", 100_000) + "needle" + strings.Repeat("é", 1000), "many": strings.Repeat("hay\n", 50_000)})
	if text := p.ok(p.Grep(), args{"pattern": "needle"}); !strings.Contains(text, "éneedleé") || len(text) > 600 {
		t.Errorf("got %q", text)
	}
	result := p.call(p.Grep(), args{"pattern": "hay", "limit": 1e9})
	if size := len(result.Content.Text()); size > 51<<10 || !strings.Contains(string(result.Details), `"truncatedBy":"bytes"`) {
		t.Errorf("%d bytes", size)
	}
}

func TestFind(t *testing.T) {
	p := searchable(t)
	for _, pattern := range []string{"*.go", "**/*.go", "src/*.go", "./src/a.*", p.dir + "/src/*.go"} {
		p.want(p.Find(), args{"pattern": pattern}, "src/a.go")
	}
	p.want(p.Find(), args{"pattern": "deep/z.ts"}, "src/deep/Z.ts")
	p.want(p.Find(), args{"pattern": "A.go"}, "No matching files")
	p.want(p.Find(), args{"pattern": "*", "path": "src"}, "a.go\ndeep/\ndeep/Z.ts")
	if result := p.call(p.Find(), args{"pattern": "*", "limit": 2}); string(result.Details) != `{"resultLimitReached":2}` {
		t.Errorf("details = %s", result.Details)
	}
	p.fails(p.Find(), args{"pattern": "["}, "not a valid glob")
}

func TestLs(t *testing.T) {
	p := newProject(t, files{"b": "", "C": "", "a/f": "", ".hidden": ""})
	p.want(p.Ls(), args{}, ".hidden\na/\nb\nC")
	p.want(p.Ls(), args{"limit": 1}, ".hidden\n\n[The first 1 of 4 entries. Raise limit for more.]")
	p.want(p.Ls(), args{"path": t.TempDir()}, "(empty directory)")
	p.fails(p.Ls(), args{"path": "missing"}, "cannot list missing")
}
