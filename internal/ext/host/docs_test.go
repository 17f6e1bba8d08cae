package host_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/docs"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/host"
)

func TestTheGuidesExamplesWork(t *testing.T) {
	t.Parallel()
	guide, err := docs.Pages.ReadFile("extensions.md")
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, "embedded", bash("git push"), aitest.Call("headings", map[string]string{"path": "page.md"}))
	for i, example := range regexp.MustCompile("(?s)```ts\n(.*?)```").FindAllSubmatch(guide, -1) {
		w.write(fmt.Sprintf("agent/extensions/example%d.ts", i), string(example[1]))
	}
	w.write("page.md", "# One\ntext\n## Two\n")
	w.answer = func(harness.Dialog) (string, bool) { return "", false }
	w.start().prompt("go")
	equal(t, w.toolResults(), "The user does not want this pushed.", "# One\n## Two")
	contains(t, w.sent(), "Write British English.")
	w.expect("/note a", "a")
	w.expect("/note b", "a, b")
	equal(t, w.faults())
}

func TestTheStarterWorksAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded", aitest.Call("my-ext_count", map[string]string{"text": "a b c"}))
	root := filepath.Join(w.dir, "agent", "extensions")
	if _, err := host.DefaultStarter("my-ext").Write(root, "my-ext"); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"my-ext", "../out", "", "a b"} {
		if _, err := host.DefaultStarter(name).Write(root, name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
	w.start().prompt("go")
	equal(t, w.toolResults(), "3")
	w.expect("/my-ext", "1 tool calls so far")
}

func TestTheTypesArePrinted(t *testing.T) {
	var types strings.Builder
	if err := host.WriteTypes(&types); err != nil {
		t.Fatal(err)
	}
	contains(t, types.String(), "interface ExtensionAPI", "tool_call:", "truncateHead")
}
