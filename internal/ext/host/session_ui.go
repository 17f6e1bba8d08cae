package host

import (
	"context"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/protocol"
)

func (s *sessionObject) uiMethods() protocol.Object {
	return protocol.Object{ // protocol: <session>
		"dialog":     protocol.Func(s.dialog),
		"notice":     show[*harness.Notice](s),
		"status":     show[*harness.Status](s),
		"widget":     show[*harness.Widget](s),
		"title":      show[*harness.Title](s),
		"editorText": show[*harness.EditorText](s),
	}
}

func show[D harness.Display](s *sessionObject) protocol.Typed[D, protocol.None] {
	return protocol.Setter(func(display D) { s.Show(display) })
}

type dialog struct {
	Kind        harness.DialogKind `json:"kind"`
	Title       string             `json:"title"`
	Message     string             `json:"message"`
	Options     []string           `json:"options"`
	Placeholder string             `json:"placeholder"`
	Prefill     string             `json:"prefill"`
	TimeoutMs   float64            `json:"timeout"`
}

// dialog returns nil for one that was dismissed or denied. An abort of the run that it holds up dismisses it.
func (s *sessionObject) dialog(ctx context.Context, d dialog) (*string, error) {
	ctx, dismiss := context.WithCancel(ctx)
	defer dismiss()
	if run := s.RunContext(); run != nil && run.Err() == nil {
		defer context.AfterFunc(run, func() {
			if s.aborted(run) {
				dismiss()
			}
		})()
	}
	answer, ok := s.Ask(ctx, harness.Dialog{
		Kind: d.Kind, Title: d.Title, Message: d.Message, Options: d.Options, Placeholder: d.Placeholder, Prefill: d.Prefill,
		Timeout: time.Duration(d.TimeoutMs * float64(time.Millisecond)),
	})
	if !ok {
		return nil, nil
	}
	return &answer, nil
}
