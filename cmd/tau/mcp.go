package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/mcpclient"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace"
)

const mcpUsage = `
Usage:
  tau mcp add NAME [-l] [--env KEY=VALUE]... [--cwd FOLDER] -- COMMAND [ARGUMENT]...
  tau mcp add NAME [-l] --url URL [--header KEY=VALUE]... [--bearer-token-env-var NAME]
  tau mcp remove NAME [-l]
  tau mcp list [--json]
  tau mcp login NAME [-l] [--timeout SECONDS]
  tau mcp logout NAME [-l]

-l, --local means the project's .pi/mcp.json in place of your own.
add also takes --exposure codemode|deferred|direct|hidden and --description TEXT, and with --url
--oauth-client-id, --oauth-client-secret, --oauth-client-name, --oauth-callback-port and
--oauth-client-registration. list connects to each server, and exits with 1 if one fails.`

func mcpCommands() []command {
	return []command{{name: "mcp", summary: "Add, remove and check MCP servers", usage: mcpUsage, run: runMCP}}
}

// mcpCommand is one run of tau mcp.
type mcpCommand struct {
	*workspace.Workspace
	local bool
}

func runMCP(ctx context.Context, args []string) error {
	space, err := openWorkspaceAloud()
	if err != nil {
		return err
	}
	defer space.Auth.Close()
	c := &mcpCommand{Workspace: space}
	verbs := map[string]func(context.Context, []string) error{"add": c.add, "remove": c.remove, "list": c.list, "login": c.login, "logout": c.logout}
	if len(args) == 0 || verbs[args[0]] == nil {
		return errors.New("tau mcp needs one of add, remove, list, login and logout; see tau mcp --help")
	}
	return verbs[args[0]](ctx, args[1:])
}

func (c *mcpCommand) localFlag() flag { return flag{long: "local", short: "l", set: on(&c.local)} }

// name parses the arguments of a command that takes one server.
func (c *mcpCommand) name(args []string, flags ...flag) (string, error) {
	words, err := parseOptions(args, append(flags, c.localFlag())...)
	if err == nil && len(words) != 1 {
		err = errors.New("name one server; see tau mcp --help")
	}
	if err != nil {
		return "", err
	}
	return words[0], nil
}

func (c *mcpCommand) file() (string, mcpclient.Scope) {
	if c.local {
		return mcpclient.ProjectFile(c.Dir), mcpclient.Project
	}
	return mcpclient.UserFile(c.AgentDir), mcpclient.User
}

func (c *mcpCommand) remove(ctx context.Context, args []string) error {
	name, err := c.name(args)
	if err != nil {
		return err
	}
	path, _ := c.file()
	if err := mcpclient.Remove(ctx, path, name); err != nil {
		return err
	}
	fmt.Printf("Removed %s from %s.\n", name, path)
	return nil
}

func (c *mcpCommand) load() *mcpclient.Set {
	if len(c.Undecided()) > 0 {
		_ = c.Decide(c.Settings.Get().DefaultProjectTrust == "always", false) // nothing is saved, so nothing can fail
	}
	if _, err := os.Stat(mcpclient.ProjectFile(c.Dir)); err == nil && !c.Settings.Trusted() {
		headless.Warn(os.Stderr, "this project is not trusted, so .pi/mcp.json is ignored; run tau here and use /trust")
	}
	return mcpclient.Load(c.AgentDir, c.Dir, c.Settings.Trusted())
}

func (c *mcpCommand) connect(entry mcpclient.Entry) *mcpclient.Server {
	return mcpclient.Open(entry, mcpclient.Options{Dir: c.Dir, AgentDir: c.AgentDir, Withheld: c.KeyVariables, APIKey: c.APIKey})
}

// listedServer has the members of Pi's `mcp list --json`.
type listedServer struct {
	Name      string             `json:"name"`
	Scope     mcpclient.Scope    `json:"scope"`
	Source    string             `json:"source"`
	Enabled   bool               `json:"enabled"`
	Exposure  mcpclient.Exposure `json:"exposure"`
	Transport string             `json:"transport"`
	State     mcpclient.State    `json:"state"`
	Tools     []string           `json:"tools"`
	Resources bool               `json:"resources,omitzero"`
	Error     string             `json:"error,omitempty"`
}

func listServer(entry mcpclient.Entry, status mcpclient.Status) listedServer {
	listed := listedServer{
		Name: entry.Name, Scope: entry.Scope, Source: entry.Source, Enabled: entry.On(), Exposure: entry.ExposureOf(""),
		Transport: entry.Address(), State: status.State, Resources: status.Resources,
	}
	for _, tool := range status.Tools {
		listed.Tools = append(listed.Tools, tool.Name)
	}
	if status.Err != nil {
		listed.Error = status.Err.Error()
	}
	return listed
}

func (c *mcpCommand) list(ctx context.Context, args []string) error {
	var asJSON bool
	if words, err := parseOptions(args, flag{long: "json", set: on(&asJSON)}); err != nil || len(words) > 0 {
		return errors.New("tau mcp list takes only --json")
	}
	var report struct {
		Servers []listedServer `json:"servers"`
		Errors  []string       `json:"errors"`
	}
	set := c.load()
	for _, problem := range set.Problems {
		report.Errors = append(report.Errors, problem.Error())
		headless.Warn(os.Stderr, problem.Error())
	}
	servers := make([]*mcpclient.Server, len(set.Entries))
	for i, entry := range set.Entries {
		servers[i] = c.connect(entry)
		defer servers[i].Close()
	}
	for _, server := range servers {
		if report.Servers = append(report.Servers, listServer(server.Entry, server.Wait(ctx))); !asJSON {
			fmt.Println(text.Sanitize(server.Details()))
		}
	}
	if asJSON {
		fmt.Printf("%s\n", jsonx.Must(report))
	} else if len(servers) == 0 {
		fmt.Println("No MCP servers. Add one with tau mcp add.")
	}
	if report.Errors != nil || slices.ContainsFunc(report.Servers, func(s listedServer) bool { return s.Enabled && s.State != mcpclient.Connected }) {
		return exitCode(1)
	}
	return nil
}

func (c *mcpCommand) find(name string) (mcpclient.Entry, error) {
	set := c.load()
	for _, entry := range set.Entries {
		if entry.Name == name && (!c.local || entry.Scope == mcpclient.Project) {
			return entry, nil
		}
	}
	return mcpclient.Entry{}, errors.Join(append(set.Problems, fmt.Errorf("there is no MCP server %q", name))...)
}

func (c *mcpCommand) login(ctx context.Context, args []string) error {
	timeout := "300"
	name, err := c.name(args, flag{long: "timeout", value: "SECONDS", set: into(&timeout)})
	if err != nil {
		return err
	}
	seconds, err := strconv.ParseUint(timeout, 10, 32)
	if err != nil {
		return fmt.Errorf("--timeout takes a number of seconds, not %q", timeout)
	}
	entry, err := c.find(name)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, fmt.Errorf("no sign-in within %d seconds", seconds))
	defer cancel()
	server := c.connect(entry)
	defer server.Close()
	if err := server.SignIn(ctx, newTerminalUI(true)); err != nil {
		return err
	}
	status := server.Wait(ctx)
	fmt.Println("Signed in.", server.Summary())
	return status.Err
}

func (c *mcpCommand) logout(ctx context.Context, args []string) error {
	name, err := c.name(args)
	if err != nil {
		return err
	}
	entry, err := c.find(name)
	if err != nil {
		return err
	}
	entry.Enabled = new(false) // signing out needs no connection
	server := c.connect(entry)
	defer server.Close()
	if err := server.SignOut(ctx); err != nil {
		return err
	}
	fmt.Printf("Signed out of %s.\n", name)
	return nil
}
