package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/interactive/look"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/text"
)

// A section is a titled list of labels and their values.
type section struct {
	title string
	rows  [][2]string
}

func (s *section) add(label, value string) {
	if label != "" && value != "" {
		s.rows = append(s.rows, [2]string{text.OneLine(label), text.OneLine(value)})
	}
}

// report shows sections in the transcript, with all their values in one column.
func (e *Env) report(sections ...*section) {
	labelWidth := 0
	for _, s := range sections {
		for _, row := range s.rows {
			labelWidth = max(labelWidth, text.Width(row[0])+2)
		}
	}
	draw := func(width int) (lines []string) {
		for _, s := range sections {
			if len(s.rows) == 0 {
				continue
			}
			if lines != nil {
				lines = append(lines, "")
			}
			lines = append(lines, text.Wrap(e.Look.Title(s.title), width)...)
			for _, row := range s.rows {
				label := text.Pad(row[0]+"  ", min(labelWidth, width/2))
				lines = append(lines, look.Hanging(e.Look.Muted(label), row[1], width)...)
			}
		}
		return lines
	}
	e.post(func() { e.Transcript.AddReport(draw) })
}

func (e *Env) sessionInfo(context.Context, string) error {
	store := e.Session.Store()
	stats := store.Stats()
	usage := stats.Usage
	about := &section{title: "Session"}
	about.add("Name", store.Name())
	about.add("File", cmp.Or(store.Path(), "not saved"))
	about.add("ID", store.Header().ID)
	about.add("Messages", fmt.Sprintf("%d from you, %d from the model", stats.UserMessages, stats.AssistantMessages))
	about.add("Tool calls", fmt.Sprint(stats.ToolCalls))

	tokens := &section{title: "Tokens"}
	line := func(label string, count int, cost float64) {
		tokens.add(label, fmt.Sprintf("%d (%s)", count, ai.Cost{Total: cost, Unknown: usage.Cost.Unknown}.Text(4)))
	}
	line("Input", usage.Input, usage.Cost.Input)
	line("Output", usage.Output, usage.Cost.Output)
	if usage.CacheRead+usage.CacheWrite > 0 {
		line("Cache read", usage.CacheRead, usage.Cost.CacheRead)
		line("Cache write", usage.CacheWrite, usage.Cost.CacheWrite)
	}
	line("Total", usage.Input+usage.Output+usage.CacheRead+usage.CacheWrite, usage.Cost.Total)
	tokens.add("Cache warming", backstage.Of(e.Session).CacheWarming())
	e.report(about, tokens)
	return nil
}

func (e *Env) hotkeys(context.Context, string) error {
	editing, scrolling, general := &section{title: "Editor"}, &section{title: "Fullscreen"}, &section{title: "Keys"}
	for _, action := range keys.Actions() {
		bound := strings.Join(e.Look.Keys.Keys(action.ID), ", ")
		switch group, _, _ := strings.Cut(strings.TrimPrefix(action.ID, "tui."), "."); {
		case group == "editor", group == "input":
			editing.add(bound, action.Description)
		case group == "altScreen":
			scrolling.add(bound, action.Description)
		case group == "app" && !strings.Contains(action.Description, ": "): // a picker shows its own keys
			general.add(bound, action.Description)
		}
	}
	extensions := &section{title: "Extensions"}
	for _, shortcut := range e.Session.Shortcuts() {
		extensions.add(shortcut.Key, cmp.Or(shortcut.Description, shortcut.Source.Path))
	}
	e.report(editing, scrolling, general, extensions)
	return nil
}
