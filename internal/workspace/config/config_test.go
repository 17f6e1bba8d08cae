package config_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/workspace/config"
)

func open(t *testing.T, user, project string) *config.Store {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"agent/settings.json": user, ".pi/settings.json": project})
	return config.Open(filepath.Join(dir, "agent"), dir)
}

func TestLayersMergeOnlyAfterTrust(t *testing.T) {
	s := open(t,
		`{"theme": "dark", "skills": ["mine"], "compaction": {"reserveTokens": 1, "modelOverrides": {"a/b.1": {"reserveTokens": 5}}}, "tau": {"x": {"a": 1}}}`,
		`{"theme": "light", "skills": ["ours"], "retry": null, "compaction": {"modelOverrides": {"a/b.1": {"keepRecentTokens": 6}}}, "tau": {"x": {"b": 2}}}`)
	if s.Get().Theme != "dark" || s.Scoped(config.Project).Skills != nil || string(s.Raw("tau.x")) != `{"a":1}` {
		t.Errorf("the untrusted project had an effect: %s", s.Raw(""))
	}
	if err := s.Set(config.Project, "theme", "x"); !errors.Is(err, config.ErrUntrusted) {
		t.Errorf("Set = %v", err)
	}
	s.SetTrusted(true)
	got := s.Get()
	forModel := got.Compaction.For("a/b.1")
	if got.Theme != "light" || !got.Retry.Enabled || !forModel.Enabled || forModel.ReserveTokens != 5 || forModel.KeepRecentTokens != 6 || got.Compaction.ReserveTokens != 1 {
		t.Errorf("got %+v", got)
	}
	if s.Scoped(config.User).Skills[0] != "mine" || s.Scoped(config.Project).Skills[0] != "ours" || string(s.Raw("tau.x")) != `{"a":1,"b":2}` || s.Raw("tau.x.a.b") != nil {
		t.Errorf("scopes: %s", s.Raw(""))
	}
}

func TestFaultsAreNamedAndLeaveDefaults(t *testing.T) {
	s := open(t, "{\n\"steeringMode\": \"every\",\n\"retry\": {\"maxRetries\": \"5\", \"baseDelayMs\": 20},\n\"compaction\": {\"reserveTokens\": -1},\n\"packages\": [3, \"npm:a\"]}",
		`{"defaultProjectTrust": "always", "httpProxy": "http://proxy.invalid"}`)
	s.SetTrusted(true)
	want := config.Defaults()
	want.Retry.BaseDelay, want.Packages = 20, []config.Package{{Source: "npm:a"}}
	if !reflect.DeepEqual(s.Get(), want) {
		t.Errorf("got %+v", s.Get())
	}
	for _, part := range []string{"line 2: steeringMode: expected one of", "line 3: retry.maxRetries", "line 4: compaction.reserveTokens", "line 5: packages.0", "httpProxy: only the user's"} {
		if problems := fmt.Sprint(s.Problems()); !strings.Contains(problems, part) {
			t.Errorf("%s lacks %q", problems, part)
		}
	}
}

func TestMixedAndOlderForms(t *testing.T) {
	s := config.InMemory(`{"quietStartup": true, "fullscreenWheelScrollLines": 4, "httpIdleTimeoutMs": "disabled", "terminal": {"images": false},
		"queueMode": "all", "retry": {"maxDelayMs": 1500}, "skills": {"enableSkillCommands": false, "customDirectories": ["d"]}, "editorPaddingX": 9}`)
	got := s.Get()
	if got.QuietStartup != "true" || got.FullscreenWheelScrollLines.Int() != 4 || got.HTTPIdleTimeout != 0 || got.Terminal.Images != "false" ||
		got.SteeringMode != "all" || got.Retry.Provider.MaxRetryDelay.Duration() != 1500*time.Millisecond ||
		got.EnableSkillCommands || !slices.Equal(got.Skills, []string{"d"}) || got.EditorPaddingX != 3 || s.Problems() != nil {
		t.Errorf("got %+v, %v", got, s.Problems())
	}
	const packages = `["npm:a",{"source":"npm:b","skills":[]}]`
	if got := jsonx.Must(config.InMemory(`{"packages":` + packages + `}`).Get().Packages); string(got) != packages {
		t.Errorf("packages encode as %s", got)
	}
}

func TestDefaultTools(t *testing.T) {
	for _, test := range [][3]string{
		{`null`, `null`, "read bash edit write"},
		{`["-bash", "+grep"]`, `["+ls", "-grep"]`, "read edit write ls"},
		{`[]`, `["+grep"]`, "grep"},
		{`["+grep"]`, `["+ls", "read"]`, "read ls"},
		{`["read"]`, `[]`, ""},
	} {
		s := open(t, `{"defaultTools":`+test[0]+`}`, `{"defaultTools":`+test[1]+`}`)
		s.SetTrusted(true)
		if got := strings.Join(s.Get().DefaultTools, " "); got != test[2] {
			t.Errorf("%s then %s = %q, want %q", test[0], test[1], got, test[2])
		}
	}
}

func TestSetKeepsWhatOthersWroteMeanwhile(t *testing.T) {
	s := open(t, `{}`, ``)
	before := s.Get()
	testenv.WriteFiles(t, filepath.Dir(s.Path(config.User)), map[string]string{"settings.json": "{\n  // mine\n  \"unknown\": 1\n}\n"})
	if err := errors.Join(s.Set(config.User, "quietStartup", config.Choice("true")), s.Set(config.Run, "theme", "dark")); err != nil {
		t.Fatal(err)
	}
	if err := s.Set(config.User, "tuiMode", "huge"); err == nil {
		t.Error("an invalid value was saved")
	}
	saved, _ := os.ReadFile(s.Path(config.User))
	if want := "{\n  // mine\n  \"unknown\": 1,\n  \"quietStartup\": true\n}\n"; string(saved) != want {
		t.Errorf("saved %q", saved)
	}
	s.Reload()
	if got := s.Get(); got.QuietStartup != "true" || got.Theme != "dark" || before.QuietStartup != "false" {
		t.Errorf("got %+v", got)
	}
}

func TestTrust(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", root)
	t.Setenv("USERPROFILE", root)
	agent, parent := filepath.Join(root, "agent"), filepath.Join(root, "work")
	project := filepath.Join(parent, "app")
	testenv.WriteFiles(t, root, map[string]string{".agents/skills/own": "", "work/.agents/skills/a": "", "work/app/.pi/extensions/a.ts": "", "bare/.pi/notes": ""})
	var paths []string
	for _, protected := range slices.Concat(config.NeedsTrust(project), config.NeedsTrust(filepath.Join(root, "bare"))) {
		paths = append(paths, protected.Path)
	}
	if want := []string{filepath.Join(project, ".pi", "extensions"), filepath.Join(parent, ".agents", "skills")}; !slices.Equal(paths, want) {
		t.Errorf("NeedsTrust = %v", paths)
	}
	for _, decision := range []config.Decision{{Dir: project}, {Dir: parent, Trusted: true}, {Dir: project}} {
		err := config.SaveTrust(agent, project, decision)
		if got, readErr := config.SavedTrust(agent, project); got != decision || errors.Join(err, readErr) != nil {
			t.Errorf("got %v, %v, %v; want %v", got, err, readErr, decision)
		}
	}
	if got, _ := config.SavedTrust(agent, parent+"shop"); got != (config.Decision{}) {
		t.Errorf("a folder with a similar name got %v", got)
	}
	testenv.WriteFiles(t, agent, map[string]string{"trust.json": fmt.Sprintf(`{%q: true, %q: "false"}`, parent, project)})
	if got, err := config.SavedTrust(agent, project); got.Trusted || err == nil {
		t.Errorf("a mistyped refusal gave %v, %v", got, err)
	}
}

func BenchmarkOpen(b *testing.B) {
	dir := b.TempDir()
	testenv.WriteFiles(b, dir, map[string]string{"settings.json": `{"defaultProvider": "a", "defaultModel": "b", "retry": {"baseDelayMs": 20}}`})
	for b.Loop() {
		config.Open(dir, dir)
	}
}

func TestMisspeltNamesArePointedOutAndForeignOnesAreNot(t *testing.T) {
	s := open(t, `{"defaultProvder": "a", "compaction.enabled": false, "retry": {"max_retries": 1, "provider": {"maxRetries": 2}},
		"tau": {"permissiongate": {}}, "lastChangelogVersion": "1", "subagents": {"thema": 1}, "transport": "sse"}`, `{}`)
	want := []string{
		`line 1: defaultProvder: has no effect; did you mean "defaultProvider"?`,
		`line 1: compaction.enabled: has no effect; write it as "compaction": { "enabled": … }`,
		`line 1: retry.max_retries: has no effect; did you mean "maxRetries"?`,
		`line 2: tau.permissiongate: has no effect; did you mean "permissionGate"?`,
	}
	if !slices.EqualFunc(s.Problems(), want, func(got error, want string) bool { return strings.HasSuffix(got.Error(), want) }) {
		t.Errorf("got %q", s.Problems())
	}
}
