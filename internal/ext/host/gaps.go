package host

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/tau/tau/internal/ext/protocol"
)

// gapLog remembers what extensions have tried that the embedded runtime lacks.
//
// Much of what is tried at the start is only a probe: undici compiles WebAssembly as it is
// imported, and then may never be called. A warning at every start would teach the user to
// ignore them all. So such a gap is held back until its extension fails, or meets it again in use.
type gapLog struct {
	mu   sync.Mutex
	told map[string]bool     // by message
	held map[string][]string // messages, by the extension's path
}

func (g *gapLog) wasTold(message string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.told[message]
}

// noteGap takes an error that JavaScript has made, whether or not the extension catches it.
func (p *Process) noteGap(thrown *protocol.Error) {
	if p.gaps.wasTold(thrown.Message) {
		return // finding the thrower reads source maps, and a loop may meet the gap often
	}
	running := p.running.last()
	path := cmp.Or(p.thrower(thrown), running.Path, "An extension")
	if !slices.Contains([]string{"load", "session_start", "resources_discover"}, running.Trigger) {
		p.tellOfGap(path, thrown.Message)
		return
	}
	p.gaps.mu.Lock()
	defer p.gaps.mu.Unlock()
	if p.gaps.held == nil {
		p.gaps.held = map[string][]string{}
	}
	if !slices.Contains(p.gaps.held[path], thrown.Message) {
		p.gaps.held[path] = append(p.gaps.held[path], thrown.Message)
	}
}

// reportUncaughtGap tells of a gap that an extension's own code has met and not caught, even at the start.
// A library's is left to noteGap, because undici leaves the promise of its probe unhandled.
func (p *Process) reportUncaughtGap(thrown *protocol.Error) {
	if frames := p.frames(thrown); len(frames) > 0 && p.ownerOf(frames[0].file) == "" {
		return
	}
	p.tellOfGap(cmp.Or(p.thrower(thrown), p.running.last().Path, "An extension"), thrown.Message)
}

// explainFailure tells of the gaps that were held back for an extension, since they may be why it has failed.
func (p *Process) explainFailure(path string) {
	p.gaps.mu.Lock()
	held := p.gaps.held[path]
	delete(p.gaps.held, path)
	p.gaps.mu.Unlock()
	for _, message := range held {
		p.tellOfGap(path, message)
	}
}

func (p *Process) tellOfGap(path, message string) {
	p.gaps.mu.Lock()
	told := p.gaps.told[message]
	if p.gaps.told == nil {
		p.gaps.told = map[string]bool{}
	}
	p.gaps.told[message] = true
	p.gaps.mu.Unlock()
	if !told {
		p.api.Session().Warn(fmt.Sprintf("%s: %s", path, message))
	}
}
