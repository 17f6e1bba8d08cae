package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/base/jsonx"
)

// request holds the members of every command. Each handler reads its own.
type request struct {
	envelope
	Message            string           `json:"message"`
	Images             []ai.Image       `json:"images"`
	StreamingBehavior  harness.Delivery `json:"streamingBehavior"`
	Provider           string           `json:"provider"`
	ModelID            string           `json:"modelId"`
	Level              ai.ThinkingLevel `json:"level"`
	Mode               string           `json:"mode"`
	Enabled            *bool            `json:"enabled"`
	CustomInstructions string           `json:"customInstructions"`
	Command            string           `json:"command"`
	ExcludeFromContext bool             `json:"excludeFromContext"`
	ParentSession      string           `json:"parentSession"`
	SessionPath        string           `json:"sessionPath"`
	OutputPath         string           `json:"outputPath"`
	EntryID            string           `json:"entryId"`
	Since              *string          `json:"since"`
	Name               string           `json:"name"`

	// respond sends the response. Only its first call counts, so a handler can answer early.
	respond func(data any, err error)
}

type envelope struct {
	ID   json.RawMessage `json:"id"`
	Type string          `json:"type"`
}

type response struct {
	ID      json.RawMessage `json:"id,omitzero"`
	Type    string          `json:"type"`
	Command string          `json:"command"`
	Success bool            `json:"success"`
	Data    any             `json:"data,omitzero"`
	Error   string          `json:"error,omitempty"`
}

// object is a response's data.
type object map[string]any

// A handler returns the data of a command's response: nil for none, null for JSON's.
type handler func(s *server, ctx context.Context, c *request) (any, error)

func null() any { return json.RawMessage("null") }

var handlers = sync.OnceValue(func() map[string]handler {
	return map[string]handler{
		"prompt":      (*server).prompt,
		"steer":       (*server).steer,
		"follow_up":   (*server).followUp,
		"abort":       (*server).abort,
		"abort_retry": (*server).abortRetry,
		"clear_queue": (*server).clearQueue,
		"bash":        (*server).bash,
		"abort_bash":  (*server).abortBash,
		"compact":     (*server).compact,

		"set_model":                     (*server).setModel,
		"cycle_model":                   (*server).cycleModel,
		"get_available_models":          (*server).models,
		"set_thinking_level":            (*server).setThinking,
		"cycle_thinking_level":          (*server).cycleThinking,
		"get_available_thinking_levels": (*server).thinkingLevels,
		"set_steering_mode":             setQueueMode("steeringMode"),
		"set_follow_up_mode":            setQueueMode("followUpMode"),
		"set_auto_compaction":           setSwitch("compaction.enabled"),
		"set_auto_retry":                setSwitch("retry.enabled"),

		"new_session":      (*server).newSession,
		"switch_session":   (*server).switchSession,
		"fork":             (*server).fork,
		"clone":            (*server).clone,
		"set_session_name": (*server).setName,
		"export_html":      (*server).exportHTML,

		"get_state":               (*server).state,
		"get_messages":            (*server).messages,
		"get_session_stats":       (*server).stats,
		"get_fork_messages":       (*server).forkMessages,
		"get_entries":             (*server).entries,
		"get_tree":                (*server).tree,
		"get_last_assistant_text": (*server).lastText,
		"get_commands":            (*server).commands,
	}
})

func (s *server) handle(ctx context.Context, line []byte) {
	c := new(request)
	malformed := jsonx.Unmarshal(line, c)
	if malformed != nil && jsonx.Unmarshal(line, &c.envelope) != nil {
		s.out.Write(parseFailure(malformed))
		return
	}
	var once sync.Once
	c.respond = func(data any, err error) {
		once.Do(func() { s.respond(c.envelope, data, err) })
	}
	switch handle, known := handlers()[c.Type]; {
	case !known:
		c.respond(nil, fmt.Errorf("Unknown command: %s", c.Type)) //nolint:staticcheck // clients match Pi's text
	case malformed != nil:
		c.respond(nil, malformed)
	default:
		c.respond(handle(s, ctx, c))
	}
}

func (s *server) respond(to envelope, data any, err error) {
	r := response{ID: to.ID, Type: "response", Command: to.Type, Success: err == nil}
	if err != nil {
		r.Error = err.Error()
	} else if tree, deep := data.(deepData); deep {
		s.out.WriteLine(tree.within(r))
		return
	} else {
		r.Data = data
	}
	s.out.Write(r)
}

// do runs an action of the table. A client gives every argument, so the action has no one to ask.
func (s *server) do(ctx context.Context, name, argument string) (command.Result, error) {
	action, _ := command.Find(name)
	return action.Run(command.Env{Session: s.session}, ctx, argument)
}

// cancellable is the response to a move that an extension can veto.
func cancellable(_ command.Result, err error) (any, error) {
	if errors.Is(err, harness.ErrCancelled) {
		return object{"cancelled": true}, nil
	}
	return object{"cancelled": false}, err
}
