package resource

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/workspace/config"
)

type files = map[string]string

// A world has the folders agent, home and repo/project.
type world struct {
	Options
	t    testing.TB
	root string
}

func newWorld(t testing.TB, content files) *world {
	root := t.TempDir()
	t.Setenv("HOME", filepath.Join(root, "home"))
	t.Setenv("USERPROFILE", filepath.Join(root, "home"))
	testenv.WriteFiles(t, root, content)
	w := &world{t: t, root: root, Options: Options{Cwd: filepath.Join(root, "repo", "project"), AgentDir: filepath.Join(root, "agent")}}
	w.Settings = config.Open(w.AgentDir, w.Cwd)
	w.Settings.SetTrusted(true)
	return w
}

// short returns text without the world's own path.
func (w *world) short(text string) string {
	return filepath.ToSlash(strings.ReplaceAll(text, w.root+string(filepath.Separator), ""))
}

// wantEnabled compares the paths of the enabled entries, in order, with the words of want.
func (w *world) wantEnabled(want string) {
	w.t.Helper()
	entries, _ := Find(w.Options)
	var got []string
	for _, entry := range entries {
		if entry.Enabled {
			got = append(got, w.short(entry.Path))
		}
	}
	if !slices.Equal(got, strings.Fields(want)) {
		w.t.Errorf("\n got %s\nwant %s", got, strings.Fields(want))
	}
}

// wantProblems checks that each diagnostic, in order, starts as wanted.
func (w *world) wantProblems(set *Set, want ...string) {
	w.t.Helper()
	if !slices.EqualFunc(set.Diagnostics, want, func(d Diagnostic, start string) bool { return strings.HasPrefix(w.short(d.Type+" "+d.String()), start) }) {
		w.t.Errorf("\n got %v\nwant %q", set.Diagnostics, want)
	}
}

func empty(names string, more files) files {
	for name := range strings.FieldsSeq(names) {
		more[name] = ""
	}
	return more
}

func TestStandardFolders(t *testing.T) {
	w := newWorld(t, empty(`
		agent/extensions/a.ts agent/extensions/b.js agent/extensions/types.d.ts agent/extensions/.hidden.ts agent/extensions/ignored.ts
		agent/extensions/dir/index.ts agent/extensions/dir/helper.ts agent/extensions/lib/x.ts agent/extensions/m/src/m.ts agent/extensions/node_modules/index.js
		agent/skills/loose.md agent/skills/group/s/SKILL.md agent/skills/group/s/inner/SKILL.md agent/skills/group/notes.md
		agent/prompts/p.md agent/prompts/sub/q.md agent/themes/t.json home/.agents/skills/top.md home/.agents/skills/h/SKILL.md
		repo/project/.pi/extensions/e.ts repo/.git/HEAD repo/.agents/skills/r/SKILL.md .agents/skills/above/SKILL.md`,
		files{"agent/extensions/.gitignore": "ignored.ts", "agent/extensions/m/package.json": `{"pi": {"extensions": ["./src/m.ts", "."]}}`}))
	user := `agent/extensions/a.ts agent/extensions/b.js agent/extensions/dir/index.ts agent/extensions/m/src/m.ts
		agent/skills/group/s/SKILL.md agent/skills/loose.md home/.agents/skills/h/SKILL.md agent/prompts/p.md agent/themes/t.json`
	w.wantEnabled("repo/project/.pi/extensions/e.ts repo/.agents/skills/r/SKILL.md " + user)
	w.Settings.SetTrusted(false)
	w.wantEnabled(user)
}

func TestLinksAreFollowedOnce(t *testing.T) {
	w := newWorld(t, empty("elsewhere/s/SKILL.md agent/skills/a/x", files{}))
	for link, target := range map[string]string{"a/loop": "..", "b": "../../elsewhere", "c": "../../elsewhere/s"} {
		if err := os.Symlink(target, filepath.Join(w.AgentDir, "skills", link)); err != nil {
			t.Skip(err)
		}
	}
	w.wantEnabled("agent/skills/b/s/SKILL.md")
}

func TestListsInSettings(t *testing.T) {
	w := newWorld(t, empty(`agent/more/a.ts agent/more/old-b.ts agent/more/old-c.ts agent/extensions/off.ts agent/extensions/on.ts
		agent/skills/off/SKILL.md home/p/deep/x.md home/p/y.md`, files{
		"agent/settings.json": `{
			"extensions": ["more", "!old-*", "+more/old-c.ts", "-extensions/off.ts", "+builtin:b", "builtin:c", "-builtin:codemode", "gone.ts"],
			"skills": ["-skills/off"], "prompts": ["~/p/**/x.md"]}`,
		"repo/project/.pi/settings.json": `{"extensions": ["-builtin:b"]}`,
	}))
	w.Builtins = []Builtin{{"a", true}, {"b", false}, {"c", false}, {"d", false}}
	w.wantEnabled("agent/more/a.ts agent/more/old-c.ts agent/extensions/on.ts home/p/deep/x.md builtin:a builtin:c")
	w.wantProblems(Load(w.Options), "warning agent/gone.ts: listed under")
}

func TestPackages(t *testing.T) {
	w := newWorld(t, empty(`agent/npm/node_modules/@s/plain/extensions/a.ts agent/npm/node_modules/@s/plain/extensions/b.ts agent/npm/node_modules/@s/plain/prompts/p.md
		agent/git/h.test/u/r/src/a.ts agent/git/h.test/u/r/src/no.ts agent/git/h.test/u/r/prompts/undeclared.md
		bare/index.ts one.ts delta/extensions/a.ts delta/extensions/b.ts
		agent/npm/node_modules/both/extensions/user.ts repo/project/.pi/npm/node_modules/both/extensions/project.ts`, files{
		"agent/git/h.test/u/r/package.json": "\ufeff" + `{"pi": {"extensions": ["./src/*.ts", "!src/no.ts"], "skills": ["./none"],},}`,
		"agent/settings.json": `{"packages": [
			{"source": "npm:@s/plain@1", "extensions": ["extensions/a.ts"], "prompts": []},
			{"source": "git:h.test/u/r@v1", "extensions": ["+src/no.ts"]},
			"../bare", "../one.ts", "../delta", "npm:both", "npm:missing", "npm:--x"]}`,
		"repo/project/.pi/settings.json": `{"packages": ["npm:both@2", {"source": "../../../delta", "autoload": false, "extensions": ["-extensions/a.ts"]}]}`,
	}))
	w.wantEnabled(`repo/project/.pi/npm/node_modules/both/extensions/project.ts agent/npm/node_modules/@s/plain/extensions/a.ts
		agent/git/h.test/u/r/src/a.ts bare/index.ts one.ts delta/extensions/b.ts`)
	set := Load(w.Options)
	w.wantProblems(set, `warning agent/settings.json: "npm:--x"`, "warning npm:missing: the package is not loaded")
	dir := filepath.Join(w.root, "bare")
	if want := (SourceInfo{filepath.Join(dir, "index.ts"), "../bare", ScopeUser, OriginPackage, dir}); set.Extensions[3] != want {
		t.Errorf("got %+v", set.Extensions[3])
	}
}

func TestALocalFolderWithoutAnIndexLoadsItsMain(t *testing.T) {
	w := newWorld(t, empty("kit/lib/start.js both/index.js both/other.js repo/project/short/lib/index.ts agent/npm/node_modules/library/lib.js", files{
		"kit/package.json":                            `{"main": "./lib/start"}`,
		"both/package.json":                           `{"main": "other.js"}`,
		"unbuilt/package.json":                        `{"main": "dist/index.js"}`,
		"repo/project/short/package.json":             `{"main": "lib"}`,
		"agent/npm/node_modules/library/package.json": `{"main": "lib.js"}`,
		"agent/settings.json":                         `{"packages": ["../kit", "../both", "../unbuilt", "npm:library"]}`,
	}))
	w.Extensions.Paths = []string{"short"}
	w.wantEnabled("repo/project/short/lib/index.ts kit/lib/start.js both/index.js")
	w.wantProblems(Load(w.Options), "warning unbuilt/package.json: its main, dist/index.js, does not exist")
}

func TestFlags(t *testing.T) {
	w := newWorld(t, empty("agent/extensions/a.ts agent/prompts/p.md agent/prompts/off.md repo/project/pack/prompts/q.md repo/project/e.ts repo/project/none/x",
		files{"agent/settings.json": `{"prompts": ["-prompts/off.md"]}`}))
	w.Builtins = []Builtin{{"a", true}, {"b", false}}
	w.Extensions = Flags{Paths: []string{"e.ts", "pack", "builtin:b", "builtin:x", "gone.ts", "none"}, Only: true}
	w.Prompts.Paths = []string{"../../agent/prompts", "gone"}
	w.wantEnabled("repo/project/e.ts repo/project/pack/prompts/q.md builtin:b agent/prompts/p.md agent/prompts/off.md")
	w.wantProblems(Load(w.Options), "error builtin:x: no such bundled extension; there are: a, b", "error gone.ts", "error none: holds no", "warning repo/project/gone")
}

func TestContextFilesAndSystemPrompts(t *testing.T) {
	w := newWorld(t, files{
		"agent/AGENTS.md": "\xff\xfeg\x00\r\x00\n\x00", "CLAUDE.md": "outer", "repo/AGENTS.override.md": "override", "repo/AGENTS.md": "hidden",
		"repo/project/AGENTS.md/x": "", "repo/project/CLAUDE.md": "near",
		"agent/SYSTEM.md": "user", "repo/project/.pi/SYSTEM.md": "project", "agent/APPEND_SYSTEM.md": "more", "repo/project/given.md": "given",
	})
	want := func(want string) {
		t.Helper()
		set := Load(w.Options)
		var got []string
		for _, file := range slices.Concat(set.ContextFiles, []File{set.SystemPrompt}, set.AppendSystemPrompt) {
			got = append(got, file.Content)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	want("g\n|outer|override|near|project|more")
	w.Settings.SetTrusted(false)
	want("g\n|outer|override|near|user|more")
	w.NoContextFiles, w.SystemPrompt, w.AppendSystemPrompt = true, "Be brief.", []string{"given.md", "text"}
	want("Be brief.|given|text")
}

func TestExtendLeavesTheOriginal(t *testing.T) {
	w := newWorld(t, files{"agent/prompts/a.md": "first", "extra/a.md": "second", "extra/b.md": "b"})
	before := Load(w.Options)
	after := before.Extend(filepath.Join(w.root, "adder.ts"), w.root, Prompts, []string{"extra"})
	if len(before.Templates) != 1 || len(after.Templates) != 2 || after.Templates[1].SourceInfo.Source != "extension:adder" {
		t.Errorf("before %+v, after %+v", before.Templates, after.Templates)
	}
	w.wantProblems(before)
	w.wantProblems(after, "collision extra/a.md: not loaded, because agent/prompts/a.md")
}

func BenchmarkLoadInAnEmptyHome(b *testing.B) {
	w := newWorld(b, files{"agent/settings.json": "{}", "repo/project/x": ""})
	b.ReportAllocs()
	for b.Loop() {
		Load(w.Options)
	}
}
