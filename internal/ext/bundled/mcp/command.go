package mcp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/browser"
	"github.com/tau/tau/internal/ext/mcpclient"
	"github.com/tau/tau/internal/workspace/auth"
)

// An action is something that /mcp does with one server.
type action struct {
	name, label string
	run         func(ctx context.Context) error
}

func (h *hub) command() harness.Command {
	return harness.Command{Name: "mcp", Description: "Show and manage MCP servers", ArgumentHint: "[ACTION SERVER]", Run: h.runCommand, Complete: h.complete}
}

func (h *hub) runCommand(ctx context.Context, arguments string) error {
	words := strings.Fields(arguments)
	switch {
	case len(h.list()) == 0:
		tell(h.session, "No MCP servers. Add one with tau mcp add, then use /reload.")
		return nil
	case len(words) == 0 && h.session.Frontend().Mode == "tui":
		return h.menu(ctx)
	case len(words) == 0:
		h.awaitAll(ctx)
		lines := []string{"MCP servers:"}
		for _, server := range h.list() {
			lines = append(lines, server.Details())
		}
		tell(h.session, strings.Join(lines, "\n"))
		return nil
	case len(words) != 2:
		return errors.New("use /mcp alone, or with an action and a server, as in /mcp reconnect NAME")
	}
	server, err := h.find(words[1])
	if err != nil {
		return err
	}
	var names []string
	for _, a := range h.actions(server) {
		if names = append(names, a.name); a.name == words[0] {
			return h.perform(ctx, server, a)
		}
	}
	return errors.New("the actions for this server are: " + strings.Join(names, ", "))
}

func (h *hub) complete(_ context.Context, prefix string) (completions []harness.Completion) {
	for _, server := range h.list() {
		for _, a := range h.actions(server) {
			if value := a.name + " " + server.Entry.Name; strings.HasPrefix(value, prefix) {
				completions = append(completions, harness.Completion{Value: value, Label: value, Description: a.label})
			}
		}
	}
	return completions
}

// menu lists the servers, with those that need attention first, and then one's actions.
func (h *hub) menu(ctx context.Context) error {
	troubled := func(s *mcpclient.Server) bool { return s.Status().Err != nil }
	servers := slices.Concat(
		slices.DeleteFunc(h.list(), func(s *mcpclient.Server) bool { return !troubled(s) }),
		slices.DeleteFunc(h.list(), troubled))
	server, ok := pick(ctx, h.session, "MCP servers", servers, (*mcpclient.Server).Summary)
	if !ok {
		return nil
	}
	if chosen, ok := pick(ctx, h.session, server.Summary(), h.actions(server), func(a action) string { return a.label }); ok {
		return h.perform(ctx, server, chosen)
	}
	return nil
}

func pick[T any](ctx context.Context, session *harness.Session, title string, items []T, label func(T) string) (picked T, ok bool) {
	labels := make([]string, len(items))
	for i, item := range items {
		labels[i] = label(item)
	}
	answer, ok := session.Ask(ctx, harness.Dialog{Kind: harness.DialogSelect, Title: title, Options: labels})
	if i := slices.Index(labels, answer); ok && i >= 0 {
		return items[i], true
	}
	return picked, false
}

// perform runs an action and shows how the server is doing afterwards.
func (h *hub) perform(ctx context.Context, server *mcpclient.Server, a action) error {
	if err := a.run(ctx); err != nil {
		return err
	}
	server, err := h.find(server.Entry.Name) // a changed entry has a new one
	if err != nil {
		return err
	}
	server.Wait(ctx)
	if slices.Contains([]mcpclient.Exposure{mcpclient.Direct, mcpclient.Deferred, mcpclient.Codemode}, mcpclient.Exposure(a.name)) {
		h.applyExposure(server)
	}
	tell(h.session, server.Details())
	return nil
}

// applyExposure overrides what searches have decided about a server's tools.
func (h *hub) applyExposure(server *mcpclient.Server) {
	names := map[bool][]string{}
	h.mu.Lock()
	for name, tool := range h.published[server.Entry.Name] {
		direct := tool.Exposure == harness.ExposeDirect
		names[direct] = append(names[direct], name)
	}
	h.mu.Unlock()
	h.search.choose(names[true], names[false])
}

func (h *hub) actions(server *mcpclient.Server) []action {
	actions := []action{{"show", "Show details and tools", func(context.Context) error { return nil }}}
	if server.Entry.On() {
		actions = append(actions, action{"reconnect", "Reconnect", func(context.Context) error { server.Reconnect(); return nil }})
	}
	if server.HasSignIn() {
		actions = append(actions,
			action{"login", "Sign in", func(ctx context.Context) error { return server.SignIn(ctx, dialogs{h.session}) }},
			action{"logout", "Sign out", server.SignOut})
	}
	if server.Entry.Scope == mcpclient.Extension {
		return actions
	}
	return append(actions, h.adjustments(server.Entry)...)
}

func (h *hub) adjustments(entry mcpclient.Entry) (actions []action) {
	add := func(name, label, file, member string, value any) {
		actions = append(actions, action{name, label, func(ctx context.Context) error {
			defer h.configure()
			return mcpclient.Adjust(ctx, file, entry.Name, member, value)
		}})
	}
	name, label := "enable", "Enable"
	if entry.On() {
		name, label = "disable", "Disable"
	}
	add(name, label, entry.Settings, "enabled", !entry.On())
	if h.session.Trusted() && entry.Settings == mcpclient.UserFile(h.session.AgentDir()) {
		add(name+"-here", label+" in this project", mcpclient.ProjectFile(h.session.Dir()), "enabled", !entry.On())
	}
	for _, choice := range []struct {
		exposure mcpclient.Exposure
		label    string
	}{
		{mcpclient.Deferred, "Let the model search for its tools"},
		{mcpclient.Codemode, "Let the model call its tools from scripts"},
		{mcpclient.Direct, "Give the model all its tools"},
		{mcpclient.Hidden, "Hide its tools"},
	} {
		if choice.exposure != entry.ExposureOf("") {
			add(string(choice.exposure), choice.label, entry.Settings, "exposure", choice.exposure)
		}
	}
	return actions
}

// tell reaches the user in print mode too, which shows warnings but no notices.
func tell(session *harness.Session, message string) {
	if session.Frontend().Ask == nil {
		session.Warn(message)
	} else {
		session.Show(&harness.Notice{Message: message})
	}
}

// dialogs is an [auth.UI] on a session's front end.
type dialogs struct{ session *harness.Session }

func (d dialogs) Show(notice auth.Notice) {
	tell(d.session, notice.Instructions+"\n"+notice.URL)
	if d.session.Frontend().Mode == "tui" {
		go func() { _ = browser.Open(notice.URL) }() // the address is on the screen
	}
}

func (d dialogs) Ask(ctx context.Context, prompt auth.Prompt) (string, error) {
	if d.session.Frontend().Ask == nil {
		<-ctx.Done() // only the browser can answer
	}
	if answer, ok := d.session.Ask(ctx, harness.Dialog{Kind: harness.DialogInput, Title: prompt.Message}); ok {
		return answer, nil
	}
	return "", errors.New("the sign-in was cancelled")
}
