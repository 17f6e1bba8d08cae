package harness

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// skipCommand is how the user goes on without the extensions that did not load.
// It is a command and not a question, so that neither a stray Enter nor a client
// that confirms everything can open the gate, and no run waits for an answer.
const skipCommand = "skip-broken"

// skippedVariable lists the ids of the faults that the user has accepted, for the agents that
// this one starts. They load the same extensions, and have no user to enter the command.
const skippedVariable = "TAU_SKIPPED_FAULTS"

// A loadFault is why an extension is not running.
type loadFault struct{ path, reason string }

func (f loadFault) id() string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.path+"\x00"+f.reason)))
}

// missingExtensions are those that should be running and are not. Nobody can know
// whether one of them is a gate, so they all count as gates that block everything.
type missingExtensions struct {
	mu     sync.Mutex
	faults []loadFault
	// skipped are the faults that the user has accepted.
	skipped []loadFault
}

// inherit keeps the user's choices for the faults of the load before this one.
// A fault that has changed since, or was mended and came back, needs a new choice.
func (m *missingExtensions) inherit(before *missingExtensions) {
	before.mu.Lock()
	defer before.mu.Unlock()
	m.skipped = slices.DeleteFunc(slices.Clone(before.skipped), func(f loadFault) bool { return !slices.Contains(before.faults, f) })
}

func (m *missingExtensions) add(fault loadFault) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.faults = append(m.faults, fault)
}

// skip accepts the faults so far, and returns their ids.
func (m *missingExtensions) skip() (ids []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.skipped = slices.Clone(m.faults)
	for _, fault := range m.skipped {
		ids = append(ids, fault.id())
	}
	return ids
}

// check returns why no tool or command may run, or nil.
func (m *missingExtensions) check() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	var paths []string
	for _, fault := range m.faults {
		if !slices.Contains(m.skipped, fault) && !slices.Contains(paths, fault.path) {
			paths = append(paths, fault.path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return fmt.Errorf("%s did not load. No tool runs until the user mends that and enters /reload, or enters /%s to go on as it is", strings.Join(paths, " and "), skipCommand)
}

// noteMissing shuts the gates for an extension that did not load, and offers the way past it.
// It does neither, and reports false, if the user of a parent agent has accepted this very fault.
func (a *API) noteMissing(path, reason string) (counts bool) {
	if path == sdkPath {
		path = "an extension"
	}
	fault := loadFault{path, reason}
	// The options have the environment as it was at the start, without what this session's own user accepted.
	if slices.Contains(strings.Fields(a.session.options.Env.Get(skippedVariable)), fault.id()) {
		return false
	}
	a.registry.missing.add(fault)
	a.For(Source{Path: "builtin:" + skipCommand, Source: "builtin", Scope: "temporary", Origin: "top-level"}).RegisterCommand(Command{
		Name: skipCommand, Description: "Let tools run without the extensions that did not load",
		Run: func(context.Context, string) error {
			a.session.Env().Set(skippedVariable, strings.Join(a.registry.missing.skip(), " "))
			a.session.Warn("Tools now run without the extensions that did not load.")
			return nil
		},
	})
	return true
}

func (r *registry) refuseIfMissing() error {
	err := r.missing.check()
	if err != nil {
		r.refused(err)
	}
	return err
}

// reportRefusal lets a run that nobody watches end as a failure.
func (l *loader) reportRefusal(err error) {
	if l.session.Frontend().Ask == nil {
		l.session.bus.publish(&ExtensionError{Path: "<extensions>", Event: "load", Error: err.Error()})
	}
}

// warnOfMissing tells a user who can act on it that the gates are shut.
func (l *loader) warnOfMissing() {
	s := l.session
	if s.registry().missing.check() != nil && s.Frontend().Ask != nil {
		s.Warn("Tools are off, because an extension did not load and may be one that checks them. Mend it and enter /reload, or enter /" + skipCommand + " to go on without it.")
	}
}
