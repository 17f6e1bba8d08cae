package term

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	// Bracketed paste, reports of the colour scheme and the focus, and the title stack,
	// then the kitty keyboard protocol with event types and alternate keys.
	modesOn  = "\x1b[?2004h\x1b[?2031h\x1b[?1004h\x1b[22;0t\x1b[>7u"
	modesOff = "\x1b[<u\x1b[23;0t\x1b[?1004l\x1b[?2031l\x1b[?2004l"

	modifyOtherKeysOn  = "\x1b[>4;2m"
	modifyOtherKeysOff = "\x1b[>4;0m"

	kittyQuery  = "\x1b[?u"
	statusQuery = "\x1b]7501;?\x1b\\"
	// Every terminal answers this, and in order. Its answer therefore ends a
	// round of queries, whichever of them the terminal knows.
	attributesQuery = "\x1b[c"

	// slowLink is the delay from which input is likely to be on its way when Tau stops.
	slowLink = 20 * time.Millisecond

	cursorQuery = "\x1b[6n"
	cursorWait  = 100 * time.Millisecond
)

// protocol negotiates with the terminal, and turns the other input into events.
type protocol struct {
	write  func(string)
	handle func(Event)
	// readEnded is closed when no more input will come.
	readEnded chan struct{}

	mu       sync.Mutex
	rounds   []time.Time   // when each round of queries that is not yet answered was sent
	heard    bool          // a round has been answered
	lag      time.Duration // how long the latest one took
	answered chan struct{} // non-nil once stopping; closed when no round is left
	colors   colorReplies
	// locating has a channel for each unanswered cursorQuery. At other times an answer would be the key F3.
	locating []chan<- int

	kitty, modifyOtherKeys bool
	wantsStatus            bool
	status                 string
}

func newProtocol(write func(string), handle func(Event)) *protocol {
	return &protocol{write: write, handle: handle, readEnded: make(chan struct{})}
}

func (p *protocol) start(status string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	queries := modesOn + kittyQuery
	switch p.status = status; os.Getenv("PI_PROGRAM_STATUS") {
	case "1":
		p.wantsStatus = true
		queries += status
	case "0":
	default:
		queries += unlessConsole(statusQuery)
	}
	p.ask(queries + colorQueries())
}

func (p *protocol) ask(queries string) {
	p.rounds = append(p.rounds, time.Now())
	p.write(queries + attributesQuery)
}

func colorQueries() string {
	var queries strings.Builder
	queries.WriteString("\x1b]10;?\a\x1b]11;?\a")
	for i := range 16 {
		fmt.Fprintf(&queries, "\x1b]4;%d;?\a", i)
	}
	return unlessConsole(queries.String())
}

// unlessConsole drops OSC queries on the Linux console, which would print them.
func unlessConsole(queries string) string {
	if os.Getenv("TERM") == "linux" {
		return ""
	}
	return queries
}

// stop undoes start. With absent, nobody is there to answer.
func (p *protocol) stop(absent bool) {
	p.mu.Lock()
	off := modesOff
	if p.modifyOtherKeys {
		off += modifyOtherKeysOff
	}
	if p.wantsStatus && p.status != "" {
		off += Status{State: "clear"}.sequence()
	}
	// The release of the key that quit may be on its way, or a report of the mouse or the cursor.
	// The answer to one more round comes after them all.
	if p.kitty || p.lag >= slowLink || len(p.locating) > 0 {
		p.ask(off)
	} else {
		p.write(off)
	}
	answered, wait := make(chan struct{}), p.lastAnswerWait()
	p.answered = answered
	p.mu.Unlock()
	if absent {
		return
	}
	select {
	case <-answered:
	case <-p.readEnded:
	case <-time.After(wait):
	}
}

// lastAnswerWait bounds how long stopping waits for answers that would otherwise
// be typed into the shell. A terminal that has never answered may never do so,
// and so its time counts from the first query.
func (p *protocol) lastAnswerWait() time.Duration {
	switch {
	case len(p.rounds) == 0:
		return 0
	case p.heard:
		return min(2*time.Second+2*p.lag, 5*time.Second)
	case Remote():
		return 3*time.Second - time.Since(p.rounds[0])
	}
	return time.Second - time.Since(p.rounds[0])
}

func (p *protocol) setStatus(sequence string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.status = sequence; p.wantsStatus {
		p.write(sequence)
	}
}

func (p *protocol) cursorRow() (row int, ok bool) {
	answer := make(chan int, 1)
	p.mu.Lock()
	p.locating = append(p.locating, answer)
	p.write(cursorQuery)
	p.mu.Unlock()
	select {
	case row = <-answer:
		return row, true
	case <-time.After(cursorWait):
		return 0, false
	}
}

// receiveCursor reports whether a sequence answers a cursorQuery.
func (p *protocol) receiveCursor(sequence string) bool {
	var row, column int
	if len(p.locating) == 0 {
		return false
	} else if _, err := fmt.Sscanf(sequence, "\x1b[%d;%dR", &row, &column); err != nil {
		return false
	}
	p.locating[0] <- row - 1
	p.locating = p.locating[1:]
	return true
}

// receive takes one sequence of input.
func (p *protocol) receive(sequence string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if report, ok := strings.CutPrefix(sequence, "\x1b[?"); ok {
		p.receiveReport(report)
	} else if p.receiveCursor(sequence) || p.answered != nil {
		return
	} else if body, ok := strings.CutPrefix(sequence, "\x1b]"); ok && body != "" {
		p.receiveOSC(strings.TrimRight(body, "\a\x1b\\"))
	} else if mouse, ok := parseMouse(sequence); ok {
		p.handle(mouse)
	} else if sequence == FocusGained || sequence == FocusLost {
		p.handle(Focus(sequence == FocusGained))
	} else if p.kitty && sequence == "\x1b\r" {
		// Alt+Enter has its own code now, so this is a user's mapping of Shift+Enter.
		p.handle(Key("\x1b[13;2u"))
	} else {
		p.handle(Key(sequence))
	}
}

func (p *protocol) receiveReport(report string) {
	switch {
	case strings.HasSuffix(report, "c") && len(p.rounds) > 0:
		p.endRound()
	case strings.HasSuffix(report, "u"):
		p.kitty = report != "0u"
	case strings.HasPrefix(report, "997;") && p.answered == nil: // The colour scheme changed.
		p.ask(colorQueries())
	}
}

func (p *protocol) receiveOSC(body string) {
	if strings.HasPrefix(body, "7501;?") {
		p.wantsStatus = true
		p.write(p.status)
		return
	}
	p.colors.add(body)
}

func (p *protocol) endRound() {
	p.heard, p.lag, p.rounds = true, time.Since(p.rounds[0]), p.rounds[1:]
	if p.answered != nil {
		if len(p.rounds) == 0 {
			close(p.answered)
		}
		return
	}
	if !p.kitty && !p.modifyOtherKeys {
		p.modifyOtherKeys = true
		p.write(modifyOtherKeysOn)
	}
	if colors := p.colors.result(); colors.Foreground != nil || colors.Background != nil || colors.Palette != nil {
		p.handle(colors)
	}
	p.colors = colorReplies{}
}
