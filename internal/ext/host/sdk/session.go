package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/ai/provider"
	"github.com/tau/tau/ai/provider/bedrock"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/bundled/codemode"
	"github.com/tau/tau/internal/ext/bundled/mcp"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/config"
)

// sessionOptions are those of createAgentSession, with names in place of objects.
type sessionOptions struct {
	place
	// Owner is JavaScript's object, with the methods "load" and "event".
	Owner    string            `json:"owner"`
	Log      string            `json:"log"`
	Settings string            `json:"settings"`
	Models   string            `json:"models"`
	Model    *ai.Model         `json:"model"`
	Thinking ai.ThinkingLevel  `json:"thinkingLevel"`
	Tools    *[]string         `json:"tools"`
	Exclude  []string          `json:"excludeTools"`
	NoTools  string            `json:"noTools"`
	Flags    map[string]string `json:"flags"`
	Bundled  []string          `json:"bundled"`
}

func (o sessionOptions) selection() harness.ToolSelection {
	selection := harness.ToolSelection{Except: o.Exclude, NoBuiltIn: o.NoTools == "builtin", None: o.NoTools == "all"}
	if o.Tools != nil {
		selection.Only, selection.None = *o.Tools, len(*o.Tools) == 0
	}
	return selection
}

// bundled returns the extensions in Go that the program has asked for. Codemode comes first, since mcp switches its tool on.
func (o sessionOptions) bundled() (list []harness.Extension) {
	if slices.Contains(o.Bundled, codemode.Name) {
		list = append(list, harness.ExtensionFunc(codemode.Load))
	}
	if slices.Contains(o.Bundled, "mcp") {
		list = append(list, new(mcp.Extension))
	}
	return list
}

// session is what an AgentSession needs besides the object that its extensions use.
type session struct {
	*harness.Session
	workspaceOf func(*harness.Session) *workspace.Workspace
	conn        *protocol.Conn
	owner       string
	steps       piapi.StepEncoder
	release     func()
}

// openSession returns the name of a session that waits for its method "start".
func (s *Server) openSession(_ context.Context, o sessionOptions) (name string, err error) {
	settings := find[config.Store](s, o.Settings)
	models, inherited, err := s.models(o.Models)
	if err != nil || settings == nil {
		return "", errForeign
	}
	options := harness.Options{
		Dir: o.Dir, AgentDir: o.AgentDir, Trust: new(settings.Trusted()), Resources: harness.Resources(nothingToFind()),
		FixedModel: o.Model, Thinking: o.Thinking, Select: o.selection(), Flags: o.Flags, Env: s.Env,
		Extensions: append([]harness.Extension{s.Extension(o.Owner + ".load")}, o.bundled()...), Protocols: []provider.Protocol{bedrock.Protocol()},
	}
	if inherited {
		options.Provider = s.Parent // it also knows the protocols that its extensions serve
	} else if metered := s.metered(models); metered != ai.Provider(models) {
		options.Provider = metered
	}
	if o.Log != "" {
		if options.Store, err = s.Logs.Claim(o.Log); err != nil {
			return "", err
		}
	}
	live, err := harness.New(options)
	if err != nil {
		return "", err
	}
	adopt(s.WorkspaceOf(live), settings, models)
	opened := &session{Session: live, workspaceOf: s.WorkspaceOf, conn: s.Conn, owner: o.Owner}
	live.Subscribe(opened.forward)
	name, opened.release = s.hold(opened, opened.methods())
	return name, nil
}

// adopt gives the workspace of a session that has not started the program's own parts.
func adopt(space *workspace.Workspace, settings *config.Store, models *workspace.Workspace) {
	space.Settings, space.Catalog, space.Auth = settings, models.Catalog, models.Auth
}

func (s *session) methods() protocol.Object {
	return protocol.Object{ // protocol: <sdkSession>
		"start":        protocol.Action(func(ctx context.Context, _ struct{}) error { return s.Start(ctx, harness.Frontend{}) }),
		"close":        protocol.Action(s.close),
		"useResources": protocol.Setter(func(r resources) { s.workspaceOf(s.Session).UseResources(r.set()) }),
		"submit":       protocol.Func(s.submit),
		"wait":         protocol.Action(func(ctx context.Context, _ struct{}) error { return s.Wait(ctx) }),
		"running":      protocol.Getter(s.Running),
		"compacting":   protocol.Getter(s.Compacting),
		"queued":       protocol.Getter(s.Queued),
		"clearQueue":   protocol.Getter(s.ClearQueue),
		"abortRetry":   protocol.Setter(func(struct{}) { s.AbortRetry() }),
		"setScope":     protocol.Setter(s.setScope),
		"cycleModel":   protocol.Func(func(ctx context.Context, step int) (bool, error) { return s.CycleModel(ctx, step), nil }),
		"bash":         protocol.Func(s.bash),
	}
}

func (s *session) close(ctx context.Context, _ struct{}) error {
	ctx, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	defer s.release()
	return s.Close(ctx)
}

// forward passes on the events that Pi has, and those that report a fault.
func (s *session) forward(event harness.Event) {
	switch event.(type) {
	case harness.Display, *harness.Reset, *harness.Ready, *harness.ModelChange:
		return
	case *agent.TurnEnd:
		return // it goes as an extension's event, which the run waits for
	}
	s.conn.Notify(s.owner+".event", encodeEvent(event, &s.steps))
}

// encodeEvent sends a growing reply as steps. See ../ts/sdk/events.ts.
func encodeEvent(event agent.Event, steps *piapi.StepEncoder) json.RawMessage {
	if update, ok := event.(*agent.MessageUpdate); ok {
		return jsonx.Must(map[string]any{"type": event.Type(), "step": steps.Encode(update.Event)})
	}
	data, err := harness.MarshalEvent(event)
	if err != nil {
		return jsonx.Must(map[string]any{"type": event.Type(), "error": err.Error()})
	}
	return data
}

type input struct {
	Content  ai.Contents      `json:"content"`
	Delivery harness.Delivery `json:"streamingBehavior"`
	Hold     bool             `json:"hold"`
	Literal  bool             `json:"literal"`
	Source   string           `json:"source"`
}

func (s *session) submit(ctx context.Context, in input) (harness.Disposition, error) {
	disposition, err := s.Submit(ctx, harness.Input{
		Text: in.Content.Text(), Images: in.Content.Images(), Delivery: in.Delivery, Hold: in.Hold, Literal: in.Literal, Source: in.Source,
	})
	if errors.Is(err, harness.ErrBusy) {
		return "", errors.New(`the agent is busy; pass streamingBehavior "steer" or "followUp" to queue the message`)
	}
	return disposition, err
}

func (s *session) setScope(models []scopedModel) {
	scope := make([]catalog.Match, len(models))
	for i, m := range models {
		scope[i] = catalog.Match{Model: m.Model, Thinking: m.Thinking}
	}
	s.SetScope(scope)
}

type command struct {
	Command  string `json:"command"`
	Hidden   bool   `json:"excludeFromContext"`
	Observer string `json:"observer"`
}

func (s *session) bash(ctx context.Context, c command) (*ai.BashMessage, error) {
	return s.Bash(ctx, c.Command, c.Hidden, func(text string) { s.conn.Notify(c.Observer+".output", text) })
}
