package terminal

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/tui/term"
)

// withClipboard gives the rig an xclip that pastes the project's file "clipboard" and copies to "copied".
func (r *rig) withClipboard() *rig {
	if runtime.GOOS != "linux" {
		r.Skip("only Linux reaches its clipboard through xclip")
	}
	r.write("bin/xclip", "#!/bin/sh\ncd ~/project\ncase \"$*\" in *-out*) cat clipboard ;; *) cat >copied ;; esac\n")
	if err := os.Chmod(filepath.Join(r.dir, "bin/xclip"), 0o700); err != nil {
		r.Fatal(err)
	}
	r.Setenv("PATH", filepath.Join(r.dir, "bin")+":"+os.Getenv("PATH"))
	r.Setenv("DISPLAY", ":0")
	r.Setenv("TMPDIR", r.home)
	return r
}

func TestCopyingTheLastAnswer(t *testing.T) {
	r := newRig(t, aitest.Think("hm", "the **answer**")).withClipboard().start()
	r.submit("/copy").see("no answer").turn("go", "the answer").press(ctrl('x')).see("Copied")
	if got := r.read("copied"); got != "the **answer**" {
		t.Errorf("copied %q", got)
	}
}

func TestAPastedImageIsSentAndDrawn(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 20))); err != nil {
		t.Fatal(err)
	}
	r := newRig(t).withClipboard()
	r.write("clipboard", picture.String())
	r.settings(`"terminal": {"images": "kitty"}`)
	r.start().press(ctrl('v')).see("png").turn("what is it?", "done")
	messages := r.session.Store().Context().Messages
	if images := messages[len(messages)-2].(*ai.UserMessage).Content.Images(); len(images) != 1 || !strings.Contains(r.output(), "\x1b_G") {
		t.Errorf("the prompt has %d images, or none was drawn", len(images))
	}
}

func TestAClickUnfoldsOneCall(t *testing.T) {
	r := newRig(t, aitest.Call("read", `{"path": "notes.txt"}`)).start().turn("go", "done")
	row := strings.Count(strings.Split(r.screen(), "read notes.txt")[0], "\n")
	r.send(term.Mouse{X: 3, Y: row}).send(term.Mouse{X: 3, Y: row, Release: true}).see("the old line")
}
