package proc

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/tau/tau/internal/base/scratch"
)

// MaxSpill is the most output that is kept on disk for one command.
const MaxSpill = 256 << 20

// Output is a writer that keeps the end of its input in memory. Once the input
// passes a limit, all of it also goes to a file that only the user can read.
// Set the limits before the first write, and do not use it concurrently.
type Output struct {
	MaxLines, MaxBytes int
	// SpillDir is the folder for the file. Empty means Tau's scratch folder.
	SpillDir string
	// Terminal keeps the input as a terminal would leave it, and not byte for byte.
	Terminal bool

	screen   screen // holds the newest text, which counts only once it cannot be drawn over
	recent   []byte // more than MaxBytes of the end, if there is that much
	size     int
	newlines int
	spill    *os.File
	spillErr error
}

// Tail is the end of some output, within an [Output]'s limits.
type Tail struct {
	Text                   string
	Lines                  int // in Text
	TotalLines, TotalBytes int
	Truncated              bool
	// Partial reports that Text starts inside a line.
	Partial bool
	// Path names the file with the output, if there is one.
	Path string
	// PathError says why the file is missing or incomplete.
	PathError string
}

// Write never fails: a problem with the file is reported in [Tail].
func (o *Output) Write(p []byte) (int, error) {
	if o.Terminal {
		o.screen.draw(p, o.add)
	} else {
		o.add(p)
	}
	return len(p), nil
}

func (o *Output) add(p []byte) {
	earlier := len(o.recent)
	o.recent = append(o.recent, p...)
	o.size += len(p)
	o.newlines += bytes.Count(p, []byte{'\n'})
	if o.truncated() {
		o.save(earlier)
	}
	if keep := o.MaxBytes + 1; len(o.recent) > 4*keep {
		o.recent = append(o.recent[:0], o.recent[len(o.recent)-keep:]...)
	}
}

func (o *Output) truncated() bool { return o.size > o.MaxBytes || o.lines() > o.MaxLines }

func (o *Output) lines() int {
	if o.size > 0 && o.recent[len(o.recent)-1] != '\n' {
		return o.newlines + 1
	}
	return o.newlines
}

// save appends o.recent from an offset to the file, or all of it to a new file.
func (o *Output) save(from int) {
	if o.spill == nil && o.spillErr == nil {
		o.spill, o.spillErr = scratch.CreateIn(o.SpillDir, "tau-bash-*.log")
		from = 0
	}
	if o.spillErr != nil {
		return
	}
	excess := max(o.size-MaxSpill, 0)
	if _, o.spillErr = o.spill.Write(o.recent[from : len(o.recent)-excess]); o.spillErr == nil && excess > 0 {
		o.spillErr = fmt.Errorf("only the first %d MB were saved", MaxSpill>>20)
	}
}

// Close closes the file, which stays on disk.
func (o *Output) Close() error {
	if len(o.screen.text) > 0 {
		o.add(o.screen.text)
		o.screen = screen{}
	}
	if o.spill == nil {
		return nil
	}
	return o.spill.Close()
}

// Tail returns the end of what has been written so far. The file is complete only after Close.
func (o *Output) Tail() Tail {
	now, drawn := *o, o.screen.text
	now.recent = append(slices.Clip(o.recent), drawn...)
	now.size += len(drawn)
	now.newlines += bytes.Count(drawn, []byte{'\n'})
	return now.tail()
}

func (o *Output) tail() Tail {
	tail := Tail{Lines: o.lines(), TotalLines: o.lines(), TotalBytes: o.size, Truncated: o.truncated()}
	text := o.recent
	if tail.Truncated {
		text, tail.Partial = o.lastBytes()
		text = bytes.TrimSuffix(text, []byte{'\n'})
		tail.Lines = bytes.Count(text, []byte{'\n'}) + 1
		for ; tail.Lines > o.MaxLines; tail.Lines-- {
			text, tail.Partial = text[bytes.IndexByte(text, '\n')+1:], false
		}
	}
	tail.Text = string(bytes.ToValidUTF8(text, []byte("\uFFFD")))
	if o.spill != nil {
		tail.Path = o.spill.Name()
	}
	if o.spillErr != nil {
		tail.PathError = o.spillErr.Error()
	}
	return tail
}

// lastBytes returns the whole lines within MaxBytes of the end or, if those
// are blank, the end of the line before them too.
func (o *Output) lastBytes() (text []byte, partial bool) {
	if o.size <= o.MaxBytes {
		return o.recent, false
	}
	window := o.recent[len(o.recent)-o.MaxBytes-1:]
	if _, whole, _ := bytes.Cut(window, []byte{'\n'}); len(bytes.TrimSpace(whole)) > 0 {
		return whole, false
	}
	text = window[1:]
	for i := 1; i < utf8.UTFMax && len(text) > 0 && !utf8.RuneStart(text[0]); i++ {
		text = text[1:]
	}
	return text, window[0] != '\n'
}

// LastBytes is a writer that keeps enough of the end of a program's output for an error message.
type LastBytes []byte

func (l *LastBytes) Write(p []byte) (int, error) {
	const size = 2000
	all := append(*l, p...)
	*l = all[max(len(all)-size, 0):]
	return len(p), nil
}

func (l LastBytes) String() string { return string(bytes.TrimSpace(bytes.ToValidUTF8(l, nil))) }
