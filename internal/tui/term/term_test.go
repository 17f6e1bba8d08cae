package term

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var sequences = []string{
	"a", "你", "\x1b[A", "\x1bOP", "\x1bx", "\x1b\x1b[A", "\x1b[97;5:3u", "\x1b[<0;10;2M", "\x1b[M !!", "\x1b[[A",
	"\x1b]11;rgb:00/00/00\x1b\\", "\x1b[200~one\r\x1b[Atwo\x1b[201~", "\x1b", "\x1b[13u", "\x1b]", "x", "\r",
}

func split(input string, chunk int) (got []string) {
	var s splitter
	emit := func(sequence string) { got = append(got, sequence) }
	for part := range slices.Chunk([]byte(input), chunk) {
		s.write(part, emit)
	}
	s.flush(emit)
	return got
}

func TestInputSplitsAlikeInAnyChunks(t *testing.T) {
	for chunk := 1; chunk < 40; chunk++ {
		if got := split(strings.Join(sequences, ""), chunk); !slices.Equal(got, sequences) {
			t.Fatalf("in chunks of %d: %q", chunk, got)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(strings.Join(sequences, ""), uint8(3))
	f.Fuzz(func(t *testing.T, input string, chunk uint8) {
		got := split(input, int(chunk)+1)
		if joined := strings.Join(got, ""); joined != input && joined != input+pasteEnd || slices.Contains(got, "") {
			t.Fatalf("%q became %q", input, got)
		}
		p := newProtocol(func(string) {}, func(Event) {})
		for _, sequence := range got {
			p.receive(sequence)
		}
	})
}

func TestALoneEscapeIsAKeyAndASlowSequenceIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []string
		in := newInput(func(s string) { got = append(got, s) })
		for _, part := range []string{"\x1b", "a", "\x1b[<0;1", ";1M"} {
			in.write([]byte(part))
			time.Sleep(200 * time.Millisecond)
			synctest.Wait()
		}
		if !slices.Equal(got, []string{"\x1b", "a", "\x1b[<0;1;1M"}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestRepliesBecomeEventsAndNeverKeys(t *testing.T) {
	t.Setenv("TERM", "xterm")
	for _, kitty := range []string{"", "\x1b[?7u"} {
		var sent string
		var events []Event
		p := newProtocol(func(s string) { sent += s }, func(e Event) { events = append(events, e) })
		p.start("")
		for _, sequence := range split(kitty+"\x1b]11;rgb:ffff/8080/0\a\x1b]4;1;rgb:f/0/0\ax\x1b[?62c\x1b[<20;3;4m", 5) {
			p.receive(sequence)
		}
		want := []Event{Key("x"), Colors{Background: &color.RGBA{255, 128, 0, 255}}, Mouse{X: 2, Y: 3, Release: true, Shift: true, Ctrl: true}}
		if !reflect.DeepEqual(events, want) || strings.Contains(sent, modifyOtherKeysOn) != (kitty == "") {
			t.Errorf("with %q: got %v and sent %q", kitty, events, sent)
		}
	}
}

func TestDetect(t *testing.T) {
	for env, want := range map[string]string{
		"TERM=xterm-256color":                                     "{ false false}",
		"TERM=xterm-kitty":                                        "{kitty true true}",
		"TERM_PROGRAM=iTerm.app PI_HYPERLINKS=0":                  "{iterm2 true false}",
		"TMUX=1 KITTY_WINDOW_ID=1 COLORTERM=truecolor":            "{ true false}",
		"TERM=screen COLORTERM=truecolor PI_IMAGE_PROTOCOL=kitty": "{kitty false false}",
	} {
		got := Detect(func(name string) string {
			_, value, _ := strings.Cut(" "+env, " "+name+"=")
			value, _, _ = strings.Cut(value, " ")
			return value
		})
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", env, got, want)
		}
	}
}

func TestProgressIsWrittenOnChangeAndEndsWithStop(t *testing.T) {
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	terminal := New(nil, out)
	for _, active := range []bool{false, true, true} {
		terminal.SetProgress(active)
	}
	terminal.Stop()
	if written, _ := os.ReadFile(out.Name()); string(written) != "\x1b]9;4;3\a\x1b]9;4;0\a" {
		t.Errorf("wrote %q", written)
	}
}
