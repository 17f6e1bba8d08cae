package list_test

import (
	"strings"
	"testing"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/list"
)

func TestSelectScrollsWrapsAndPicks(t *testing.T) {
	var picked string
	s := list.Select{Cursor: list.Cursor{Visible: 2}, OnSelect: func(item list.Item) { picked = item.Value }}
	s.SetItems([]list.Item{{Value: "a"}, {Value: "b", Label: "\x1b]2;x\abee", Description: "an insect\nthat hums"}, {Value: "c"}})
	s.HandleInput("\x1b[A")
	if got, want := strings.Join(s.Render(22), "\n"), "  bee  an insect that…\n→ c\n  (3/3)"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if s.HandleInput("\r"); picked != "c" {
		t.Errorf("Enter picked %q", picked)
	}
	if s.HandleMouse(tui.Mouse{Action: tui.Click, Button: "left"}); picked != "b" {
		t.Errorf("a click picked %q", picked)
	}
}

func TestSettingsFilterAndCycle(t *testing.T) {
	var changes []string
	s := list.Settings{Search: &editor.Input{}, OnChange: func(id, value string) { changes = append(changes, id+"="+value) }}
	s.SetItems([]*list.Setting{
		{ID: "a", Label: "Alpha", Value: "on", Values: []string{"on", "off"}},
		{ID: "z", Label: "Zulu", Value: "2", Values: []string{"1", "2"}},
	})
	for _, key := range []string{" ", "z", "\r", "q", "\r"} {
		s.HandleInput(key)
	}
	if got := strings.Join(changes, " "); got != "a=off z=1" {
		t.Errorf("changes are %q", got)
	}
}
