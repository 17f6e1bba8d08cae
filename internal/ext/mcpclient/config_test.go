package mcpclient_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/ext/mcpclient"
)

func load(t *testing.T, user, project string, trusted bool) *mcpclient.Set {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"agent/mcp.json": `{"mcpServers": {` + user + `}}`, ".pi/mcp.json": `{"mcpServers": {` + project + `}}`})
	return mcpclient.Load(filepath.Join(dir, "agent"), dir, trusted)
}

func TestLayers(t *testing.T) {
	for trusted, want := range map[bool][]string{
		false: {"a-1 one true", "b two true", "c added true"},
		true:  {"a-1 one false", "b three true", "c added true"},
	} {
		set := load(t, `"a-1": {"command": "one"}, "b": {"command": "two", "enabled": true}`, `"a-1": {"enabled": false, "args": ["x"]}, "b": {"command": "three"}`, trusted)
		set.Register("ext.ts", "a_1", []byte(`{"command": "loses"}`))
		set.Register("ext.ts", "c", []byte(`{"command": "added"}`))
		var got []string
		for _, e := range set.Entries {
			got = append(got, fmt.Sprint(e.Name, " ", e.Command, strings.Join(e.Args, ""), " ", e.On()))
		}
		if !slices.Equal(got, want) || set.Problems != nil {
			t.Errorf("trusted %v: got %q, %v", trusted, got, set.Problems)
		}
	}
}

func TestAFaultyServerIsLeftOutAlone(t *testing.T) {
	for entry, want := range map[string]string{
		`"x": {"command": "a", "enabled": "false"}`:             "mcpServers.x.enabled: expected true or false",
		`"x": {"command": "a", "args": ["--port", 80]}`:         "mcpServers.x.args.1: expected text",
		`"x": {"type": "sse", "url": "https://a"}`:              "SSE transport is not supported",
		`"x": {"command": "a", "url": "https://a"}`:             `either "command" or "url"`,
		`"x": {"url": "example.com/mcp"}`:                       "must start with https://",
		`"x y": {"command": "a"}`:                               "only letters, digits",
		`"good_one": {"command": "a"}`:                          "same names as those of good-one",
		`"x": {"command": "a", "toolExposure": {"*": "never"}}`: "an exposure must be",
		`"x": {"url": "https://a", "auth": {"provider": "p"}}`:  `only the user's own mcp.json can set "auth"`,
	} {
		set := load(t, "", `"good-one": {"command": "a"},`+"\n"+entry, true)
		if problems := fmt.Sprint(set.Problems); len(set.Entries) != 1 || !strings.Contains(problems, want) || !strings.Contains(problems, "mcp.json: line 2") {
			t.Errorf("%s: got %d entries, %s", entry, len(set.Entries), problems)
		}
	}
}

func TestExposure(t *testing.T) {
	entry := load(t, `"s": {"command": "a", "exposure": "hidden", "toolExposure": {"get_*": "deferred", "*_a*t": "direct", "get_secret": "hidden"}}`, "", false).Entries[0]
	for tool, want := range map[string]mcpclient.Exposure{
		"get_account": mcpclient.Deferred, "set_account": mcpclient.Direct, "get_secret": mcpclient.Hidden, "set_accounts": mcpclient.Hidden, "": mcpclient.Hidden,
	} {
		if got := entry.ExposureOf(tool); got != want {
			t.Errorf("%q: got %s, want %s", tool, got, want)
		}
	}
	if !entry.Exposes(mcpclient.Direct) || !entry.Exposes(mcpclient.Deferred) {
		t.Error("the patterns do not count")
	}
}
