package headless

import (
	"bufio"
	"fmt"
	"io"
	"sync"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
)

// Records writes JSON lines. It is safe for concurrent use.
type Records struct {
	mu     sync.Mutex
	out    *bufio.Writer
	err    error
	failed func()
}

// NewRecords returns a writer that calls failed once, when nobody reads any more.
func NewRecords(out io.Writer, failed func()) *Records {
	return &Records{out: bufio.NewWriterSize(out, 32<<10), failed: failed}
}

// Write writes one record.
func (r *Records) Write(record any) { r.encoded(jsonx.Marshal(record)) }

// WriteEvent writes one event.
func (r *Records) WriteEvent(event harness.Event) { r.encoded(harness.MarshalEvent(event)) }

func (r *Records) encoded(data []byte, err error) {
	if err != nil {
		data = jsonx.Must(map[string]string{"type": "error", "error": fmt.Sprintf("a record could not be encoded: %v", err)})
	}
	r.WriteLine(data)
}

// WriteLine writes one record that is already encoded.
func (r *Records) WriteLine(data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		return
	}
	// A bufio.Writer keeps its first error for Flush.
	_, _ = r.out.Write(data)
	_ = r.out.WriteByte('\n')
	if r.err = r.out.Flush(); r.err != nil {
		r.failed()
	}
}

// Err returns why writing stopped, if it did.
func (r *Records) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

// InProtocol reports whether an event is one of those that JSON and RPC mode both write.
func InProtocol(event harness.Event) bool {
	switch event.(type) {
	case harness.Display, *harness.Warning, *harness.ExtensionError, *harness.ModelChange, *harness.Reset, *harness.Ready:
		return false
	}
	return true
}
