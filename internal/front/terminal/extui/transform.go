package extui

import "slices"

// document is what extensions' Markdown transformers are given.
type document struct {
	Source    string `json:"source"`
	Kind      string `json:"messageType"`
	Streaming bool   `json:"isStreaming"`
	Width     int    `json:"availableWidth"`
}

// A transformation follows one document of the transcript. It has at most one
// request under way, so a stream's deltas never pile up in the host.
type transformation struct {
	*bridge
	changed       func()
	wanted, asked document
	waiting       bool
	result        *string
}

// markdown returns what transforms documents of a kind, or nil if nothing does.
// Its answers may be stale, in which case changed is called later.
func (r *renderers) markdown(kind string, changed func()) func(source string, streaming bool, width int) string {
	if !slices.Contains(r.offer.Transforms, kind) {
		return nil
	}
	t := &transformation{bridge: r.bridge, changed: changed}
	return func(source string, streaming bool, width int) string {
		t.wanted = document{source, kind, streaming, width}
		if t.ask(); t.result == nil {
			return source
		}
		return *t.result
	}
}

func (t *transformation) ask() {
	if t.waiting || t.asked == t.wanted {
		return
	}
	request := t.wanted
	t.waiting, t.asked = true, request
	go func() {
		var result string
		if t.conn.Call(t.conn.Context(), "draw.transform", request, &result) != nil {
			result = request.Source
		}
		t.screen.Post(func() {
			t.waiting, t.result = false, &result
			t.changed()
			t.ask()
		})
	}()
}
