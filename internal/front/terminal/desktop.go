package terminal

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/tau/tau/internal/base/browser"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/toolkit/picture"
	"github.com/tau/tau/internal/tui/screen"
	"github.com/tau/tau/internal/tui/term/clipboard"
)

// desktop reaches the user's other programs: the clipboard and the browser.
type desktop struct {
	*common
	terminal Terminal
}

func (d desktop) copy(text string) {
	d.background(func(ctx context.Context) error {
		send := func(sequence string) { d.screen.Post(func() { d.terminal.Write(sequence) }) }
		if err := clipboard.Write(ctx, text, send); err != nil {
			return fmt.Errorf("could not copy: %w", err)
		}
		d.screen.Post(func() { d.confirm("Copied to the clipboard.") })
		return nil
	})
}

func (d desktop) confirm(message string) {
	if d.screen.Mode() == screen.Fullscreen {
		d.screen.Flash(message) // a line in the transcript would move the selection
	} else {
		d.transcript.Status(message)
	}
}

// paste puts the clipboard into the editor. An image is saved, and its path stands for it.
func (d desktop) paste(c *composer) {
	limits := picture.Limits{KeepSize: !d.look.Settings.Images.AutoResize}
	d.background(func(ctx context.Context) error {
		data := clipboard.ReadPNG(ctx)
		if data == nil {
			text, err := clipboard.ReadText(ctx)
			d.screen.Post(func() { c.editor.Paste(text) })
			return err
		}
		image, _, err := picture.Prepare(data, limits)
		if err != nil {
			return fmt.Errorf("the image on the clipboard: %w", err)
		}
		path, err := scratch.Save("tau-image-*.png", data)
		if err == nil {
			d.screen.Post(func() {
				c.images = append(c.images, pastedImage{path, image})
				c.editor.Paste(path + " ")
			})
		}
		return err
	})
}

// open shows a web address in the browser. Where there is none, the address on the screen has to do.
func (d desktop) open(url string) {
	crash.Go(func() { _ = browser.Open(url) })
}

// editExternally lets the user change text in their own editor. If that fails, the text stays as it was.
func (s *common) editExternally(text string) string {
	path, err := scratch.Save("tau-prompt-*.md", []byte(text))
	if err != nil {
		s.report(err)
		return text
	}
	defer os.Remove(path)
	command := editorCommand(s.look.Settings.ExternalEditor, path)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = s.look.Dir, os.Stdin, os.Stdout, os.Stderr
	if err := s.screen.HandOver(command.Run); err != nil {
		s.report(fmt.Errorf("the editor failed, so the text is unchanged: %w. Set $EDITOR or externalEditor to use another", err))
		return text
	}
	edited, err := textfile.Read(path)
	if s.report(err); err != nil {
		return text
	}
	return strings.TrimSuffix(edited, "\n")
}

// editorCommand treats the editor as git does: as a piece of shell script, which may hold arguments.
func editorCommand(configured, path string) *exec.Cmd {
	editor := strings.TrimSpace(cmp.Or(configured, os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if runtime.GOOS == "windows" {
		words := strings.Fields(cmp.Or(editor, "notepad"))
		return exec.Command(words[0], append(words[1:], path)...)
	}
	return exec.Command("sh", "-c", cmp.Or(editor, "nano")+` "$@"`, "sh", path)
}
