package codemode

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
)

// maxNoted is how many calls a result lists.
const maxNoted = 256

// calls are a script's calls of tools.
type calls struct {
	session *harness.Session
	parent  agent.Call
	running sync.WaitGroup

	mu      sync.Mutex
	count   int
	noted   []notedCall
	ongoing []*turn
}

// notedCall is one entry in the details of a result, as Pi has them.
type notedCall struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Args       string `json:"args"`
	Status     string `json:"status"`
	DurationMs int64  `json:"durationMs"`
	Error      string `json:"error,omitempty"`
}

// prepare returns the work of one call. A call takes its turn at once if its tool is there, so that calls keep the script's order.
func (c *calls) prepare(ctx context.Context, name string, arguments []byte) func() (any, error) {
	if found, err := newDirectory(c.session).resolve(name); err == nil {
		turn := c.takeTurn(found, arguments)
		return func() (any, error) { return c.call(ctx, turn, arguments) }
	}
	return func() (any, error) {
		err := awaitNamespaces(ctx, c.session, func(n harness.Namespace) bool { return ownsName(n, name) })
		found, absent := newDirectory(c.session).resolve(name)
		if absent != nil {
			return nil, errors.Join(absent, err)
		}
		return c.call(ctx, c.takeTurn(found, arguments), arguments)
	}
}

// A turn is a call's place among the others. Without it, two edits of one file in a Promise.all would undo each other.
type turn struct {
	tool     tool
	resource string
	after    []chan struct{}
	done     chan struct{}
}

func (t *turn) conflicts(other *turn) bool {
	a, b := t.tool, other.tool
	if a.Resource == nil || b.Resource == nil || a.ReadOnly && b.ReadOnly {
		return a.Sequential || b.Sequential
	}
	return a.Sequential || b.Sequential || strings.HasPrefix(t.resource, other.resource) || strings.HasPrefix(other.resource, t.resource)
}

func (c *calls) takeTurn(of tool, arguments []byte) *turn {
	t := &turn{tool: of, done: make(chan struct{})}
	if of.Resource != nil {
		t.resource = of.Resource(arguments)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, earlier := range c.ongoing {
		if t.conflicts(earlier) {
			t.after = append(t.after, earlier.done)
		}
	}
	c.ongoing = append(c.ongoing, t)
	return t
}

func (c *calls) endTurn(t *turn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ongoing = slices.DeleteFunc(c.ongoing, func(other *turn) bool { return other == t })
	close(t.done)
}

func (c *calls) call(ctx context.Context, t *turn, arguments []byte) (any, error) {
	defer c.endTurn(t)
	for _, earlier := range t.after {
		<-earlier // it ends soon after ctx does
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	id, finish := c.note(t.tool.Name, arguments)
	c.showProgress()
	result := c.session.CallTool(ctx, c.parent.ID, ai.ToolCall{ID: id, Name: t.tool.Name, Arguments: arguments}, nil)
	finish(result)
	c.showProgress()
	switch {
	case result.StructuredContent != nil && t.tool.output() != nil:
		return result.StructuredContent, nil
	case result.IsError:
		return nil, errors.New(result.Content.Text())
	}
	return result.Content.Text(), nil
}

func (c *calls) note(name string, arguments []byte) (id string, finish func(agent.Result)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count++
	id, index, began := fmt.Sprintf("%s/%d", c.parent.ID, c.count), c.count-1, time.Now()
	if index >= maxNoted {
		return id, func(agent.Result) {}
	}
	c.noted = append(c.noted, notedCall{ID: id, Name: name, Args: fmt.Sprintf("%.200s", arguments), Status: "running"})
	return id, func(result agent.Result) {
		c.mu.Lock()
		defer c.mu.Unlock()
		noted := &c.noted[index]
		if noted.Status, noted.DurationMs = "ok", time.Since(began).Milliseconds(); result.IsError {
			noted.Status, noted.Error = "error", fmt.Sprintf("%.500s", result.Content.Text())
		}
	}
}

// showProgress reports the latest calls, for as long as they are noted.
func (c *calls) showProgress() {
	const most = 5
	c.mu.Lock()
	latest, noted := slices.Clone(c.noted[max(len(c.noted)-most, 0):]), c.count <= maxNoted
	c.mu.Unlock()
	if noted {
		c.parent.Update(agent.Result{Content: ai.Contents{}, Details: jsonx.Must(map[string][]notedCall{"calls": latest})})
	}
}

// details and summary are for when no call is running.
func (c *calls) details() map[string][]notedCall { return map[string][]notedCall{"calls": c.noted} }

func (c *calls) summary() string {
	const most = 20
	if c.count == 0 {
		return "It called no tool."
	}
	var listed []string
	for _, call := range c.noted[:min(len(c.noted), most)] {
		listed = append(listed, fmt.Sprintf("%s (%s)", call.Name, call.Status))
	}
	if c.count > most {
		listed = append(listed, fmt.Sprintf("and %d more", c.count-most))
	}
	return "These calls were made, and are not undone: " + strings.Join(listed, ", ")
}
