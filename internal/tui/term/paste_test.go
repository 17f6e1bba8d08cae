package term

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestPastesAndFastTypingAreToldApart(t *testing.T) {
	// A bar parts reads that follow each other at once, and "…" is a pause. Pastes come out in brackets.
	for sent, want := range map[string]string{
		"go\r":                     "go\r",
		"go|\r|on|\r":              "go\ron\r",
		"go\r|…|on\r":              "go\ron\r",
		"go\r\r":                   "go\r\r",
		"go\r\x1b[O":               "go\r\x1b[O",
		"a\rb":                     "[a\rb]",
		"a\r\n\tb\r\n":             "[a\r\n\tb\r\n]",
		"aa\r|\r|bb\r|cc\r":        "[aa\r\rbb\rcc\r]",
		"aa|\rbb":                  "aa[\rbb]",
		"a\rb|\r":                  "[a\rb]\r",
		"a\rb|…|\r":                "[a\rb]\r",
		"a\r\xc3|\xa9":             "[a\ré]",
		"a\rb\x03":                 "[a\rb]\x03",
		"a\x1b[0m\r\x1b[31mb":      "[a\x1b[0m\r\x1b[31mb]",
		"\x1b[200~a\rb\x1b[201~\r": "[a\rb]\r",
		"\x1b[106;5u":              "\x1b[106;5u",
		"\x1b[200~a\x1b[106;5ub\x1b[27;5;109~c\x1b[9ud\x1b[13;1u\x1b[201~": "[a\nb\rc\td\r]",
		"\x1b[200~\x1b[27u[201~\x1b[201~":                                  "[\x1b[27u[201~]",
	} {
		synctest.Test(t, func(t *testing.T) {
			var got string
			in := newInput(func(s string) { got += strings.NewReplacer(pasteStart, "[", pasteEnd, "]").Replace(s) })
			for read := range strings.SplitSeq(sent+"|…", "|") {
				if read == "…" {
					time.Sleep(time.Second)
				} else {
					in.write([]byte(read))
				}
				time.Sleep(time.Millisecond)
				synctest.Wait()
			}
			if got != want {
				t.Errorf("%q became %q, want %q", sent, got, want)
			}
		})
	}
}

func TestStoppingTakesTheAnswersOfASlowTerminal(t *testing.T) {
	t.Setenv("SSH_TTY", "/dev/pts/9")
	for _, lag := range []time.Duration{100 * time.Millisecond, 2 * time.Second} {
		for _, runFor := range []time.Duration{0, time.Minute} {
			synctest.Test(t, func(t *testing.T) {
				var p *protocol
				p = newProtocol(func(s string) {
					if strings.HasSuffix(s, attributesQuery) {
						time.AfterFunc(lag, func() { p.receive("\x1b[?62c") })
					}
				}, func(Event) {})
				p.start("")
				time.Sleep(runFor)
				p.stop(false)
				if len(p.rounds) > 0 {
					t.Errorf("with a lag of %v, after %v, an answer is left for the shell", lag, runFor)
				}
			})
		}
	}
}
