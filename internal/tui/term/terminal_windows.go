package term

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func enableEscapes(out *os.File) (undo func()) {
	console := windows.Handle(out.Fd())
	var mode uint32
	if windows.GetConsoleMode(console, &mode) != nil {
		return func() {}
	}
	_ = windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return func() { _ = windows.SetConsoleMode(console, mode) }
}

// watchSize polls, because a console that is read as a stream reports no resize.
func (t *Terminal) watchSize(changed func()) (stop func()) {
	done := make(chan struct{})
	width, height := t.Size()
	go func() {
		ticks := time.Tick(200 * time.Millisecond)
		for {
			select {
			case <-done:
				return
			case <-ticks:
			}
			if w, h := t.Size(); w != width || h != height {
				width, height = w, h
				changed()
			}
		}
	}()
	return func() { close(done) }
}

// CellAspect returns a cell's height over its width.
func (t *Terminal) CellAspect() float64 { return 2 }

// Suspend fails: Windows has no job control.
func Suspend() error { return errors.New("a program cannot be suspended on Windows") }
