package host

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/session"
)

// sessionObject is the Go behind `pi` and `ctx`; see ts/host/session.ts.
type sessionObject struct {
	*harness.Session
	name       string
	process    *Process
	api        *harness.API // for reports, which outlive a load
	deliveries queue        // messages on their way to the agent
	dryRun     dryRunCalls

	mu        sync.Mutex
	run       context.Context // the last that JavaScript asked about
	runID     int
	lent      *session.Session
	log       string // the handle on lent
	removeLog func()
}

func serveSession(p *Process, api *harness.API) *sessionObject {
	s := &sessionObject{Session: api.Session(), process: p, api: api}
	s.name, _ = p.Conn.Expose(s.stateMethods().With(s.uiMethods()).With(s.toolMethods()).With(s.messageMethods()).With(s.controlMethods()))
	return s
}

func (s *sessionObject) workspace() *workspace.Workspace { return s.process.workspaceOf(s.Session) }

func (s *sessionObject) stateMethods() protocol.Object {
	return protocol.Object{ // protocol: <session>
		"mode":               protocol.Getter(func() string { return cmp.Or(s.Frontend().Mode, "print") }),
		"cwd":                protocol.Getter(s.Dir),
		"isTrusted":          protocol.Getter(func() bool { return !s.workspace().Distrusted() }),
		"settings":           protocol.Getter(s.settings),
		"isIdle":             protocol.Getter(func() bool { return s.Idle() && s.deliveries.empty() }),
		"hasPendingMessages": protocol.Getter(func() bool { q := s.Queued(); return len(q.Steering)+len(q.FollowUp) > 0 }),
		"contextUsage":       protocol.Getter(s.contextUsage),
		"systemPrompt":       protocol.Getter(s.SystemPrompt),
		"promptOptions":      protocol.Getter(s.PromptOptions),
		"commands":           protocol.Getter(s.commands),
		"model":              protocol.Getter(s.Model),
		"scopedModels":       protocol.Getter(s.scopedModels),
		"setModel":           protocol.Func(s.setModel),
		"thinkingLevel":      protocol.Getter(s.Thinking),
		"setThinkingLevel":   protocol.Action(s.setThinking),
		"name":               protocol.Getter(func() string { return s.Store().Name() }),
		"setName":            protocol.Action(func(ctx context.Context, name string) error { s.SetName(s.dryRun.contextOr(ctx), name); return nil }),
		"append":             protocol.Action(s.appendDraft),
		"log":                protocol.Getter(s.lendLog),
		"run":                protocol.Getter(s.currentRun),
		"awaitAbort":         protocol.Func(s.awaitAbort),
		"report":             protocol.Setter(s.report),
	}
}

func (s *sessionObject) settings() json.RawMessage {
	if raw := s.workspace().Settings.Raw(""); raw != nil {
		return raw
	}
	return json.RawMessage("{}")
}

func (s *sessionObject) contextUsage() *harness.ContextUsage {
	if s.Model() == nil {
		return nil
	}
	return new(s.ContextUsage())
}

type commandInfo struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Kind        string         `json:"source"`
	Source      harness.Source `json:"sourceInfo"`
}

func (s *sessionObject) commands() (listed []commandInfo) {
	for _, c := range s.Commands() {
		listed = append(listed, commandInfo{c.Name, c.Description, c.Kind, c.Source})
	}
	return listed
}

type scopedModel struct {
	Model    *ai.Model        `json:"model"`
	Thinking ai.ThinkingLevel `json:"thinkingLevel,omitempty"`
}

func (s *sessionObject) scopedModels() (scope []scopedModel) {
	for _, match := range s.Scope() {
		scope = append(scope, scopedModel{match.Model, match.Thinking})
	}
	return scope
}

func (s *sessionObject) setModel(ctx context.Context, model ai.Model) (bool, error) {
	if !s.workspace().Auth.Has(model.Provider) {
		return false, nil
	}
	return true, s.SetModel(s.dryRun.contextOr(ctx), &model)
}

func (s *sessionObject) setThinking(ctx context.Context, level ai.ThinkingLevel) error {
	return s.SetThinking(s.dryRun.contextOr(ctx), level)
}

func (s *sessionObject) append(data session.Data) (*session.Entry, error) {
	return s.Append(s.dryRun.contextOr(context.Background()), data)
}

func (s *sessionObject) appendDraft(_ context.Context, draft json.RawMessage) error {
	data, err := piapi.DecodeData(draft)
	if err == nil {
		_, err = s.append(data)
	}
	return err
}

// lendLog returns a handle on the stored session, in place of the one on the session before it.
func (s *sessionObject) lendLog() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if store := s.Store(); store != s.lent {
		if s.removeLog != nil {
			s.removeLog()
		}
		s.lent = store
		s.log, s.removeLog = s.process.Logs.Lend(store, s.append)
	}
	return s.log
}

type runState struct {
	ID      int  `json:"id"` // 0 while there is no run
	Aborted bool `json:"aborted"`
}

func (s *sessionObject) currentRun() runState {
	run := s.RunContext()
	if run == nil {
		return runState{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if run != s.run {
		s.run = run
		s.runID++
	}
	return runState{s.runID, run.Err() != nil}
}

// awaitAbort waits for the end of a run, and reports whether that was an abort.
func (s *sessionObject) awaitAbort(ctx context.Context, id int) (bool, error) {
	s.mu.Lock()
	run, known := s.run, s.runID == id
	s.mu.Unlock()
	if !known {
		return false, nil
	}
	select {
	case <-run.Done():
		return s.aborted(run), nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// aborted tells the two ends of a run's context apart: an aborted run still has to settle.
func (s *sessionObject) aborted(run context.Context) bool { return s.RunContext() == run }

type fault struct {
	Path  string          `json:"path"`
	Event string          `json:"event"`
	Error *protocol.Error `json:"error"`
}

func (s *sessionObject) report(f fault) {
	s.api.For(harness.Source{Path: f.Path}).Report(f.Event, s.process.locate(f.Error))
}
