package command

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/tui/text"
)

// A Section is a titled list of labels and their values.
type Section struct {
	Title string
	Rows  [][2]string
}

// Add adds a row, unless half of it is empty.
func (s *Section) Add(label, value string) {
	if label != "" && value != "" {
		s.Rows = append(s.Rows, [2]string{text.OneLine(label), text.OneLine(value)})
	}
}

func (e Env) describe(context.Context, string) (Result, error) {
	store := e.Session.Store()
	stats := store.Stats()
	usage := stats.Usage
	about := Section{Title: "Session"}
	about.Add("Name", store.Name())
	about.Add("File", cmp.Or(store.Path(), store.Source(), "not saved"))
	about.Add("ID", store.Header().ID)
	about.Add("Messages", fmt.Sprintf("%d from you, %d from the model", stats.UserMessages, stats.AssistantMessages))
	about.Add("Tool calls", fmt.Sprint(stats.ToolCalls))

	tokens := Section{Title: "Tokens"}
	line := func(label string, count int, cost float64) {
		tokens.Add(label, fmt.Sprintf("%d (%s)", count, ai.Cost{Total: cost, Unknown: usage.Cost.Unknown}.Text(4)))
	}
	line("Input", usage.Input, usage.Cost.Input)
	line("Output", usage.Output, usage.Cost.Output)
	if usage.CacheRead+usage.CacheWrite > 0 {
		line("Cache read", usage.CacheRead, usage.Cost.CacheRead)
		line("Cache write", usage.CacheWrite, usage.Cost.CacheWrite)
	}
	line("Total", usage.Input+usage.Output+usage.CacheRead+usage.CacheWrite, usage.Cost.Total)
	tokens.Add("Cache warming", e.Session.CacheWarming())
	return Result{Report: []Section{about, tokens}}, nil
}
