package editor

import (
	"slices"
	"strings"
)

// history is the earlier prompts, and the place of a walk through them.
type history struct {
	entries []string // the newest is last
	back    int      // how far from the end the walk is; 0 is not walking
	draft   Draft    // what the walk began from
}

func (h *history) add(entry string) {
	if entry = strings.TrimSpace(entry); entry != "" {
		h.entries = append(slices.DeleteFunc(h.entries, func(e string) bool { return e == entry }), entry)
	}
	h.back = 0
}

// walk goes one entry back (1) or forward (-1). The cursor lands on the edge
// from which the same key walks on.
func (h *history) walk(b *buffer, step int) {
	back := h.back + step
	if back < 0 || back > len(h.entries) {
		return
	}
	if h.back == 0 {
		h.draft = b.Draft
	}
	if h.back = back; back == 0 {
		b.set(h.draft)
		return
	}
	entry := Draft{Text: normalize(h.entries[len(h.entries)-back])}
	if step < 0 {
		entry.Cursor = len(entry.Text)
	}
	b.set(entry)
}
