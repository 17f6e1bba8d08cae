package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/protocol"
)

const strayInterval = 10 * time.Second

// interruptedMessage is that of the error with which the embedded engine leaves a loop.
const interruptedMessage = "interrupted"

// framePosition matches the end of a line of either runtime's stack traces.
var framePosition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s+at (?:.*? \()?(?:async )?(.+?)(:\d+(?::\d+)?)\)?$`)
})

// A blame is the fault of one extension.
type blame struct {
	error
	path string
}

// ExtensionPath tells [harness.API.Report] whom to name.
func (b *blame) ExtensionPath() string { return b.path }

// A frame is a position in a file of the user's.
type frame struct{ file, position string }

// frames returns where in TypeScript an error was thrown, innermost first, without Tau's own code and Node's.
func (p *Process) frames(err error) (frames []frame) {
	thrown, ok := errors.AsType[*protocol.Error](err)
	if !ok {
		return nil
	}
	cache := p.bundler.Cache
	for _, match := range framePosition().FindAllStringSubmatch(cache.MapStack(thrown.Stack), -1) {
		if file := match[1]; filepath.IsAbs(file) && !cache.Holds(file) {
			frames = append(frames, frame{file, match[2]})
		}
	}
	return frames
}

// isBug reports whether the engine, rather than the code, is likely to have thrown err.
func isBug(err error) bool {
	thrown, ok := errors.AsType[*protocol.Error](err)
	return ok && slices.Contains([]string{"TypeError", "ReferenceError", "RangeError", "InternalError"}, thrown.Name)
}

// locate adds to what JavaScript threw the line that it came from, by preference not one of a dependency.
func (p *Process) locate(err error) error {
	frames := p.frames(err)
	if err != nil && err.Error() == interruptedMessage {
		err = errors.New("it was interrupted, because it kept computing")
	}
	if len(frames) == 0 {
		return err
	}
	at := frames[0]
	for _, f := range frames {
		if p.ownerOf(f.file) != "" {
			at = f
			break
		}
	}
	return fmt.Errorf("%w (at %s%s)", err, at.file, at.position)
}

// ownerOf returns the extension that a file is the entry of, or else lies beside or below.
func (p *Process) ownerOf(file string) (owner string) {
	for _, s := range p.plan.scripts {
		entry, _ := filepath.EvalSymlinks(s.source.Path)
		if file == entry {
			return s.source.Path
		}
		rest, below := strings.CutPrefix(file, filepath.Dir(entry)+string(filepath.Separator))
		if below && !strings.Contains(rest, "node_modules") && len(filepath.Dir(s.source.Path)) > len(filepath.Dir(owner)) {
			owner = s.source.Path
		}
	}
	return owner
}

// report tells the user of a fault. Without a path, it is that of the extension that ran last.
func (p *Process) report(path, event string, err error) {
	path = cmp.Or(path, p.running.last().Path, "<extensions>")
	p.explainFailure(path)
	p.api.For(harness.Source{Path: path}).Report(event, p.locate(err))
}

// reportStray reports what was thrown outside any handler, such as in a timer.
// An interval that fails at every tick is reported now and then.
func (p *Process) reportStray(thrown *protocol.Error) {
	if *thrown == p.lastStray && time.Since(p.lastStrayAt) < strayInterval {
		return
	}
	p.lastStray, p.lastStrayAt = *thrown, time.Now()
	p.report(p.thrower(thrown), "uncaught", thrown)
}

// thrower returns the extension that an error's stack points to, if any.
func (p *Process) thrower(err error) (path string) {
	for _, f := range p.frames(err) {
		path = cmp.Or(path, p.ownerOf(f.file))
	}
	return path
}

func inTerminal(session *harness.Session) bool { return session.Frontend().Mode == "tui" }

// warn tells the user something about the extensions as a whole.
func warn(session *harness.Session, message string) {
	if inTerminal(session) {
		session.Show(&harness.Notice{Message: message, Level: "warning"})
	} else {
		fmt.Fprintln(os.Stderr, message)
	}
}
