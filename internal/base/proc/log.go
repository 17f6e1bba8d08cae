package proc

import (
	"bytes"
	"os"
	"sync"
	"time"

	"github.com/tau/tau/internal/base/scratch"
)

const (
	// A log that passes maxLog is cut to its last keptLog bytes.
	maxLog  = 8 << 20
	keptLog = 2 << 20
	// logDelay is how long output can take to reach the file.
	logDelay = 50 * time.Millisecond

	droppedNote = "[Earlier output was dropped.]\n"
)

// A Log is a private file of bounded size with the output of a command that
// goes on for long, as a terminal would leave it. It is safe for concurrent use.
//
// The file is the text that has scrolled off the screen, and then a copy of the
// screen, which is written anew shortly after each change. Errors in writing
// are ignored: a full disk must not stop the command.
type Log struct {
	mu       sync.Mutex
	file     *os.File
	screen   screen
	scrolled int64       // the size of the file's first part
	read     int64       // where [Log.Unread] goes on
	due      *time.Timer // set while the file lags behind the screen
}

// NewLog makes a log in dir, or with "" in the scratch folder, that starts with text which has been read already.
func NewLog(dir, text string) (*Log, error) {
	file, err := scratch.CreateIn(dir, "job-*.log")
	if err != nil {
		return nil, err
	}
	l := &Log{file: file}
	l.screen.draw([]byte(text), l.scroll)
	l.Unread(0)
	return l, nil
}

// Path returns the file's path.
func (l *Log) Path() string { return l.file.Name() }

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.screen.draw(p, l.scroll)
	if l.due == nil {
		l.due = time.AfterFunc(logDelay, l.Flush)
	}
	return len(p), nil
}

func (l *Log) scroll(text []byte) {
	n, _ := l.file.WriteAt(text, l.scrolled)
	if l.scrolled += int64(n); l.scrolled <= maxLog {
		return
	}
	kept := append([]byte(droppedNote), lastLines(l.file, 0, l.scrolled, keptLog)...)
	n, _ = l.file.WriteAt(kept, 0)
	l.read = max(l.read-(l.scrolled-int64(n)), 0)
	l.scrolled = int64(n)
	_ = l.file.Truncate(l.scrolled)
}

// Flush brings the file up to date.
func (l *Log) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flush()
}

func (l *Log) flush() (size int64) {
	if l.due != nil {
		l.due.Stop()
		l.due = nil
	}
	size = l.scrolled + int64(len(l.screen.text))
	_, _ = l.file.WriteAt(l.screen.text, l.scrolled)
	_ = l.file.Truncate(size)
	return size
}

// Unread returns the end of what has come since the last call, and whether that
// is all of it. A line that is not complete comes again the next time.
func (l *Log) Unread(limit int) (text string, whole bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	size := l.flush()
	from := min(l.read, size)
	l.read = l.scrolled + int64(l.screen.lineStart())
	return l.text(from, size, limit), size-from <= int64(limit)
}

// Last returns the last lines that fit in limit bytes.
func (l *Log) Last(limit int) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text(0, l.flush(), limit)
}

// text opens the file anew, so that a log can be read after [Log.Close].
func (l *Log) text(from, to int64, limit int) string {
	file, err := os.Open(l.Path())
	if err != nil {
		return ""
	}
	defer file.Close()
	return string(bytes.ToValidUTF8(lastLines(file, from, to, limit), []byte("\uFFFD")))
}

// Close ends the writing. The file stays on disk.
func (l *Log) Close() {
	l.Flush()
	l.file.Close()
}

// lastLines reads a part of a file or, if that is over the limit, the lines at its end.
func lastLines(file *os.File, from, to int64, limit int) []byte {
	data := make([]byte, min(to-from, int64(limit)))
	n, _ := file.ReadAt(data, to-int64(len(data)))
	if _, lines, _ := bytes.Cut(data[:n], []byte{'\n'}); to-from > int64(limit) && len(lines) > 0 {
		return lines
	}
	return data[:n]
}
