// Package clipboard reaches the system's clipboard through the programs that
// each platform has for it, and through the terminal where there are none.
package clipboard

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/tau/tau/internal/tui/term"
)

const (
	timeout = 5 * time.Second
	// maxTerminalBytes is about what terminals accept in one OSC 52 sequence.
	maxTerminalBytes = 75_000
)

var errNoProgram = errors.New("no clipboard program found: install wl-clipboard, xclip or xsel")

// A tool is one platform's commands. A nil command means that it cannot.
type tool struct {
	write, read, readPNG []string
	decodePNG            func(output []byte) []byte
}

// tools returns the candidates for this system, best first.
func tools() []tool {
	var found []tool
	switch {
	case runtime.GOOS == "darwin":
		return []tool{macOS()}
	case runtime.GOOS == "windows" || os.Getenv("WSL_DISTRO_NAME") != "":
		found = append(found, windows())
	case os.Getenv("TERMUX_VERSION") != "":
		found = append(found, tool{write: []string{"termux-clipboard-set"}, read: []string{"termux-clipboard-get"}})
	}
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		found = append(found, tool{
			write:   []string{"wl-copy"},
			read:    []string{"wl-paste", "--no-newline", "--type", "text"},
			readPNG: []string{"wl-paste", "--type", "image/png"},
		})
	}
	if os.Getenv("DISPLAY") != "" {
		found = append(found, tool{
			write:   []string{"xclip", "-selection", "clipboard"},
			read:    []string{"xclip", "-selection", "clipboard", "-out"},
			readPNG: []string{"xclip", "-selection", "clipboard", "-out", "-target", "image/png"},
		}, tool{
			write: []string{"xsel", "--clipboard", "--input"},
			read:  []string{"xsel", "--clipboard", "--output"},
		})
	}
	return found
}

// Write copies text. Over a remote connection, or where no program can do it,
// it hands send an OSC 52 sequence for the terminal. A nil send means no terminal.
func Write(ctx context.Context, text string, send func(sequence string)) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := errNoProgram
	for _, t := range tools() {
		// Output is not captured: X11 and Wayland tools leave a child that holds it open.
		cmd := exec.CommandContext(ctx, t.write[0], t.write[1:]...)
		cmd.Stdin = strings.NewReader(text)
		if err = cmd.Run(); err == nil {
			break
		}
	}
	if send == nil || err == nil && !term.Remote() {
		return err
	}
	if len(text) > maxTerminalBytes {
		return fmt.Errorf("%d bytes are too many to copy through the terminal (at most %d)", len(text), maxTerminalBytes)
	}
	send("\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(text)) + "\a")
	return nil
}

// ReadText returns the text on the clipboard.
func ReadText(ctx context.Context) (string, error) {
	err := errNoProgram
	for _, t := range tools() {
		var text []byte
		if text, err = output(ctx, t.read); err == nil {
			return string(text), nil
		}
	}
	return "", err
}

// ReadPNG returns the image on the clipboard, or nil if there is none.
func ReadPNG(ctx context.Context) []byte {
	for _, t := range tools() {
		if t.readPNG == nil {
			continue
		}
		// The programs fail alike for "no image" and for everything else.
		data, _ := output(ctx, t.readPNG)
		if t.decodePNG != nil {
			data = t.decodePNG(data)
		}
		if strings.HasPrefix(string(data[:min(len(data), 8)]), "\x89PNG") {
			return data
		}
	}
	return nil
}

func output(ctx context.Context, command []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return exec.CommandContext(ctx, command[0], command[1:]...).Output()
}
