package mask

import "io"

// A Writer masks a stream, in which a value may be split between writes.
type Writer struct {
	masker Masker
	out    io.Writer
	held   string // the end of the stream, while it could be the start of a value
}

// Writer returns a Writer to out. Call [Writer.Flush] after the last write.
func (m Masker) Writer(out io.Writer) *Writer { return &Writer{masker: m, out: out} }

func (w *Writer) Write(p []byte) (int, error) {
	if len(w.masker.secrets) == 0 {
		return w.out.Write(p)
	}
	text := w.masker.Text(w.held + string(p))
	ready := len(text) - w.masker.Unfinished(text)
	if w.held = text[ready:]; ready == 0 {
		return len(p), nil
	}
	_, err := io.WriteString(w.out, text[:ready])
	return len(p), err
}

// Flush writes what was held back and turned out to be no whole value.
func (w *Writer) Flush() (err error) {
	if w.held != "" {
		_, err = io.WriteString(w.out, w.held)
		w.held = ""
	}
	return err
}
