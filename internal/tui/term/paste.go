package term

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// burst recognises a paste that comes without markers, as it does from tmux's
// paste-buffer and from older terminals, and gives it markers.
//
// The sign of a paste is a line break with text right behind it. Text with Enter
// right behind it is no such sign, because fast typists and scripts send that.
// So when a read ends in text and Enter, both wait a moment for a next line.
// A key that arrives alone never waits, unless a paste is under way.
type burst struct {
	emit func(sequence string)
	// gap is how long a line waits for the next one.
	gap time.Duration

	held    []string // characters that have not been passed on
	pasting bool     // held has text after a line break
	added   int      // how many of them the current read brought
	entered bool     // the last of them is an Enter that arrived alone
}

// pasteGaps is how many gaps of silence end a paste. It is generous, because
// the line breaks of a paste that is cut in two may count as Enter.
const pasteGaps = 4

func lineGap() time.Duration {
	if Remote() {
		return 80 * time.Millisecond
	}
	return 20 * time.Millisecond
}

// add takes the next sequence of a read.
func (b *burst) add(sequence string) {
	if !isText(sequence) {
		b.release()
		b.emit(decodePaste(sequence))
		return
	}
	b.pasting = b.pasting || b.endsInBreak() && !isBreak(sequence)
	b.held, b.entered = append(b.held, sequence), false
	b.added++
}

// endRead passes on what is surely typed. It returns how long the rest waits
// for more input before release is due, or 0 if nothing is held.
func (b *burst) endRead() time.Duration {
	b.entered = b.added == 1 && b.endsInBreak()
	b.added = 0
	switch {
	case b.pasting && !b.entered:
		return pasteGaps * b.gap
	case len(b.held) > 1 && b.endsInBreak():
		return b.gap
	}
	b.release()
	return 0
}

// release passes on all that is held, as a paste or as keys.
func (b *burst) release() {
	keys := b.held
	if b.pasting {
		end := len(keys)
		if b.entered {
			end--
		}
		b.emit(pasteStart + strings.Join(keys[:end], "") + pasteEnd)
		keys = keys[end:]
	}
	for _, key := range keys {
		b.emit(key)
	}
	*b = burst{emit: b.emit, gap: b.gap}
}

func (b *burst) endsInBreak() bool { return len(b.held) > 0 && isBreak(b.held[len(b.held)-1]) }

func isBreak(sequence string) bool { return sequence == "\r" || sequence == "\n" }

// isText reports whether a sequence can be part of pasted text. A copied log may have colours, which no key sends.
func isText(sequence string) bool {
	if style, ok := strings.CutPrefix(sequence, "\x1b["); ok {
		return strings.TrimLeft(style, "0123456789;:") == "m"
	}
	return sequence[0] >= ' ' && sequence[0] != 0x7f || sequence == "\t" || isBreak(sequence)
}

// encodedKey matches a key in kitty's form, and in that of xterm's modifyOtherKeys.
var encodedKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[(?:(\d+)(?:;(\d+))?u|27;(\d+);(\d+)~)`)
})

// decodePaste restores the characters of a paste that were encoded as keys.
// In a popup, tmux sends a pasted newline as Ctrl+J. Any other sequence stays as it is.
func decodePaste(sequence string) string {
	if !strings.HasPrefix(sequence, pasteStart) {
		return sequence
	}
	return encodedKey().ReplaceAllStringFunc(sequence, func(key string) string {
		parts := encodedKey().FindStringSubmatch(key)
		code, err := strconv.ParseInt(parts[1]+parts[4], 10, 32)
		modifiers := parts[2] + parts[3]
		const control = "5"
		if modifiers == control && code >= '@' && code <= 'z' {
			code &= 0x1f
		}
		if character := string(rune(code)); err == nil && isText(character) {
			return character
		}
		return key
	})
}
