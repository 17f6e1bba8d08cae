package export

import (
	"bytes"
	"io"
	"runtime"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/export/markup"
	"github.com/tau/tau/session"
)

// batchSize is about how many entries one goroutine renders. It is small, since any may hold an image.
const batchSize = 16

// writeEntries renders batches of entries on every processor and writes them in
// order. No one step dominates: the time goes to JSON, Markdown and escaping.
func writeEntries(out io.Writer, renderer markup.Renderer, s *session.Session, entries []*session.Entry) (err error) {
	renderer.Omitted = session.Omitted(entries)
	var pending []chan rendered
	for len(entries) > 0 || len(pending) > 0 {
		if len(entries) > 0 && len(pending) < 2*runtime.GOMAXPROCS(0) {
			batch, done := firstBatch(entries), make(chan rendered, 1)
			crash.Go(func() { done <- render(renderer, s, batch) })
			entries, pending = entries[len(batch):], append(pending, done)
			continue
		}
		if next := <-pending[0]; err == nil {
			err = next.writeTo(out)
		}
		if pending = pending[1:]; err != nil {
			entries = nil // only wait for those under way, which read the session
		}
	}
	return err
}

// firstBatch ends before a message of the user or the model, so that results stay with their calls.
func firstBatch(entries []*session.Entry) []*session.Entry {
	end := min(batchSize, len(entries))
	for end < len(entries) && !isSpeech(entries[end]) {
		end++
	}
	return entries[:end]
}

func isSpeech(e *session.Entry) bool { return e.Role() == "user" || e.Role() == "assistant" }

type rendered struct {
	html []byte
	err  error
}

func render(renderer markup.Renderer, s *session.Session, batch []*session.Entry) rendered {
	var html bytes.Buffer
	for item := range renderer.Items(s, batch) {
		if err := item.Write(&html); err != nil {
			return rendered{err: err}
		}
	}
	return rendered{html: html.Bytes()}
}

func (r rendered) writeTo(out io.Writer) error {
	if r.err != nil {
		return r.err
	}
	_, err := out.Write(r.html)
	return err
}
