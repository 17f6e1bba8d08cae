package harness

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/tools"
)

// registry holds what one load of the extensions registered.
//
// A reload or a move makes a new registry and never empties the old one. An
// extension that registers something late, through the API of an earlier load,
// thus changes a registry that nobody reads, and cannot disturb the current one.
//
// The session holds a new registry before the extensions have filled it, so input
// waits until filled is closed. Otherwise a /command that is typed during a reload
// would not be found, and would go to the model as text.
//
// A list of handlers is replaced rather than changed, and is called without mu. A
// handler may therefore add and remove handlers, which counts from the next event on.
type registry struct {
	reason     string
	tools      *toolSet
	commands   list[Command]
	shortcuts  list[Shortcut]
	flags      list[Flag]
	namespaces list[*Namespace]
	builtIn    builtInTools
	missing    missingExtensions
	// refused hears of each call that a missing extension stops. It is set by fill.
	refused func(error)

	filled  chan struct{} // closed by release
	release func()
	started atomic.Bool // extensions have been told of the start, so they are owed a shutdown

	mu       sync.Mutex
	handlers map[string][]*registeredHandler
}

func newRegistry(reason string) *registry {
	r := &registry{reason: reason, tools: new(toolSet), filled: make(chan struct{})}
	r.release = sync.OnceFunc(func() { close(r.filled) })
	return r
}

// next returns the registry for the load after this one.
func (r *registry) next(reason string) *registry {
	next := newRegistry(reason)
	next.missing.inherit(&r.missing)
	return next
}

// sdkPath is the source of what has no file.
const sdkPath = "<sdk>"

// fill registers Tau's own tools, the program's, and what the extensions add.
func (r *registry) fill(ctx context.Context, s *Session) {
	r.refused = s.loader.reportRefusal
	r.tools.configure(s.options.Select, s.settings().DefaultTools, ai.CurrentSystem(s.history.Messages()).ToolsAdded)
	r.builtIn.install(r.tools, func(options *tools.Options) { *options = s.defaultToolOptions() })
	api := &API{session: s, registry: r, source: Source{Path: sdkPath, Source: "sdk", Scope: "temporary", Origin: "top-level"}}
	for _, tool := range s.options.Tools {
		api.RegisterTool(Tool{Tool: tool})
	}
	for _, extension := range s.options.Extensions {
		if err := protect(func() error { return extension.Load(ctx, api) }); err != nil {
			api.Report("load", err)
		}
	}
	// This comes last, because an extension may have fetched a package that was missing.
	for _, missing := range s.workspace().MissingExtensions() {
		api.noteMissing(missing.Path, missing.Message)
	}
}

func (r *registry) shutDown(ctx context.Context, event *hook.SessionShutdown) {
	if r.started.Swap(false) {
		r.notify(ctx, event)
	}
}

type registeredHandler struct {
	api    *API
	handle func(context.Context, Event) error
}

func (r *registry) addHandler(eventType string, handler *registeredHandler) (remove func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.handlers == nil {
		r.handlers = map[string][]*registeredHandler{}
	}
	r.handlers[eventType] = append(slices.Clip(r.handlers[eventType]), handler)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.handlers[eventType] = without(r.handlers[eventType], handler)
	}
}

func (r *registry) handlersOf(event Event) []*registeredHandler {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.handlers[event.Type()]
}

// wants reports whether any handler takes events like this one, which may be
// nil. It saves building events that are costly.
func (r *registry) wants(event Event) bool { return len(r.handlersOf(event)) > 0 }

// dispatch runs an event's handlers and reports their faults. If the event is a gate,
// the first fault ends it and is returned, so that the gate stays shut. So is a missing extension.
func (r *registry) dispatch(ctx context.Context, event Event) error {
	if !isGate(event) {
		return r.runHandlers(ctx, event)
	}
	if err := r.refuseIfMissing(); err != nil {
		return err
	}
	if err := r.runHandlers(ctx, event); err != nil {
		return err
	}
	// A handler may have waited for extensions to restart, and one of them may not have.
	return r.refuseIfMissing()
}

func (r *registry) runHandlers(ctx context.Context, event Event) error {
	for _, handler := range r.handlersOf(event) {
		err := protect(func() error { return handler.handle(ctx, event) })
		if err != nil && ctx.Err() == nil {
			handler.api.Report(event.Type(), err)
		}
		if err != nil && isGate(event) {
			return err
		}
		if decider, ok := event.(interface{ Decided() bool }); ok && decider.Decided() {
			break
		}
	}
	return nil
}

// notify is dispatch for the events that are not gates.
func (r *registry) notify(ctx context.Context, event Event) { _ = r.dispatch(ctx, event) }

func isGate(event Event) bool {
	switch event.(type) {
	case *hook.ToolCall, *hook.UserBash:
		return true
	}
	return false
}

// protect turns a panic in an extension's code into an error.
func protect(call func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v", fault)
		}
	}()
	return call()
}

// list is a slice that is safe for concurrent use.
type list[T any] struct {
	mu    sync.Mutex
	items []T
}

// put replaces the first item that is the same, or else appends.
func (l *list[T]) put(item T, same func(T) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.items, same); i >= 0 {
		l.items[i] = item
	} else {
		l.items = append(l.items, item)
	}
}

func (l *list[T]) push(item T) { l.put(item, func(T) bool { return false }) }

func (l *list[T]) all() []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.items)
}

func (l *list[T]) drain() []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	items := l.items
	l.items = nil
	return items
}
