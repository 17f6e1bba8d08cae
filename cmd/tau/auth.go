package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/base/typo"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/auth"
)

const authUsage = `
Usage:
  tau auth login PROVIDER [--api-key] [--no-browser]
  tau auth logout PROVIDER
  tau auth check TARGET [--json] [--credentials] [--no-refresh]
  tau auth print-api-key TARGET
  tau auth print-bearer-token TARGET [--min-expiry 30m]

TARGET is --provider PROVIDER, --model MODEL, or both.

login signs in with an account where the provider has one, and otherwise, or with
--api-key, asks for a key. What is piped in is a key, unless --no-browser is given.
The provider openai-compatible adds a server by its address. check prints ready,
not_ready or invalid, and exits with 0, 1 or 2. The print commands and --credentials
write a secret to standard output.`

func authCommands() []command {
	return []command{{name: "auth", summary: "Sign in and out, and check credentials", usage: authUsage, run: runAuth}}
}

// authCommand is one run of tau auth.
type authCommand struct {
	*workspace.Workspace
	provider, model, minExpiry                      string
	apiKey, noBrowser, json, credentials, noRefresh bool
}

func runAuth(ctx context.Context, args []string) (err error) {
	c := new(authCommand)
	if len(args) == 0 {
		return errors.New("name what to do, such as login; see tau auth --help")
	}
	run, err := c.parse(args[0], args[1:])
	if err != nil {
		return err
	}
	if c.Workspace, err = openWorkspaceAloud(); err != nil {
		return err
	}
	defer c.Auth.Close()
	return run(ctx)
}

// openWorkspaceAloud opens the current folder for a command without a session, and reports faulty files.
func openWorkspaceAloud() (*workspace.Workspace, error) {
	space, err := workspace.Open(workspace.Options{})
	if err == nil {
		space.Auth.OnNotice(func(message string) { headless.Warn(os.Stderr, message) })
		for _, problem := range space.Problems() {
			headless.Warn(os.Stderr, problem)
		}
	}
	return space, err
}

func (c *authCommand) parse(name string, args []string) (run func(context.Context) error, err error) {
	flags := []flag{{long: "provider", value: "PROVIDER", set: into(&c.provider)}, {long: "model", value: "MODEL", set: into(&c.model)}}
	switch name {
	case "login":
		run, flags = c.login, []flag{{long: "api-key", set: on(&c.apiKey)}, {long: "no-browser", set: on(&c.noBrowser)}}
	case "logout":
		run, flags = c.logout, nil
	case "check":
		run = c.check
		flags = append(flags, flag{long: "json", set: on(&c.json)}, flag{long: "credentials", set: on(&c.credentials)}, flag{long: "no-refresh", set: on(&c.noRefresh)})
	case "print-api-key":
		run = c.printKey
	case "print-bearer-token":
		run, flags = c.printToken, append(flags, flag{long: "min-expiry", value: "DURATION", set: into(&c.minExpiry)})
	default:
		return nil, fmt.Errorf("unknown command %q; tau auth --help lists them", name)
	}
	words, err := parseOptions(args, flags...)
	if len(words) == 1 && c.provider == "" {
		c.provider, words = words[0], nil
	}
	if err == nil && (len(words) > 0 || c.provider+c.model == "") {
		// The words are not quoted: one of them may be a key.
		err = fmt.Errorf("tau auth %s needs one provider; see tau auth --help", name)
	}
	return run, err
}

func (c *authCommand) login(ctx context.Context) error {
	method, err := c.method()
	if err != nil {
		return err
	}
	connection, err := c.Auth.Connect(ctx, c.provider, method.Type, newTerminalUI(!c.noBrowser))
	switch {
	case err != nil:
		return err
	case connection.Model != "":
		fmt.Printf("Added to models.json. Use it with: tau --model %s\n", text.OneLine(proc.Quote(connection.Provider+"/"+connection.Model)))
	default:
		fmt.Printf("Signed in to %s.\n", c.provider)
	}
	return nil
}

// method prefers an account, unless a key was asked for or is being piped in.
func (c *authCommand) method() (auth.Method, error) {
	methods := slices.DeleteFunc(c.Auth.Methods(), func(m auth.Method) bool {
		return m.Provider != c.provider || c.apiKey && m.Type != auth.TypeAPIKey
	})
	if len(methods) == 0 {
		ids := []string{auth.NewServer}
		for _, provider := range c.Catalog.Providers() {
			ids = append(ids, provider.ID)
		}
		return auth.Method{}, fmt.Errorf("there is no such sign-in for %q%s; tau docs providers lists the providers", c.provider, typo.Hint(c.provider, ids))
	}
	wanted := auth.TypeOAuth
	if input, err := os.Stdin.Stat(); err == nil && input.Mode()&os.ModeCharDevice == 0 && !c.noBrowser {
		wanted = auth.TypeAPIKey
	}
	return methods[max(0, slices.IndexFunc(methods, func(m auth.Method) bool { return m.Type == wanted && !m.LacksClientID }))], nil
}

func (c *authCommand) logout(ctx context.Context) error {
	if _, saved := c.Auth.Saved(c.provider); !saved {
		fmt.Printf("Nothing is stored for %s.\n", c.provider)
		return nil
	}
	if err := c.Auth.Logout(ctx, c.provider); err != nil {
		return err
	}
	fmt.Printf("Signed out of %s.\n", c.provider)
	return nil
}

// target returns the model whose credentials are meant. For a provider alone it has no id.
func (c *authCommand) target() (*ai.Model, error) {
	if c.model == "" {
		return &ai.Model{Provider: c.provider}, nil
	}
	match, err := c.Catalog.Resolve(c.provider, c.model, c.Auth.Has)
	return match.Model, err
}

// checkResult has the members of Pi's `auth check --json`.
type checkResult struct {
	Status      string `json:"status"`
	Provider    string `json:"provider"`
	Reason      string `json:"reason,omitempty"`
	AuthType    string `json:"authType,omitempty"`
	Credentials string `json:"credentials,omitempty"`
}

func (c *authCommand) check(ctx context.Context) error {
	result, cause := c.examine(ctx)
	if cause != nil {
		headless.Warn(os.Stderr, cause.Error())
	}
	if !c.credentials {
		result.Credentials = ""
	}
	switch {
	case c.json:
		fmt.Printf("%s\n", jsonx.Must(result))
	case result.Credentials != "":
		fmt.Println(result.Credentials)
	default:
		fmt.Println(result.Status)
	}
	if status := slices.Index([]string{"ready", "not_ready", "invalid"}, result.Status); status > 0 {
		return exitCode(status)
	}
	return nil
}

func (c *authCommand) examine(ctx context.Context) (checkResult, error) {
	model, err := c.target()
	if err != nil {
		return checkResult{Status: "invalid", Provider: c.provider, Reason: "invalid_state"}, err
	}
	notReady := func(reason string) checkResult {
		return checkResult{Status: "not_ready", Provider: model.Provider, Reason: reason}
	}
	status := c.Auth.Status(model.Provider)
	saved, _ := c.Auth.Saved(model.Provider)
	switch _, known := c.Catalog.Provider(model.Provider); {
	case !known:
		return notReady("provider_not_found"), nil
	case !status.Ready && status.OAuth:
		return notReady("credential_not_available"), errors.New(c.Auth.Missing(model.Provider))
	case !status.Ready && c.Auth.Problem() != nil:
		return checkResult{Status: "invalid", Provider: model.Provider, Reason: "invalid_state"}, nil
	case !status.Ready:
		return notReady("credentials_not_configured"), nil
	}
	result := checkResult{Status: "ready", Provider: model.Provider, AuthType: auth.TypeAPIKey}
	if status.OAuth {
		if result.AuthType, result.Credentials = auth.TypeOAuth, saved.Access; c.noRefresh {
			return result, nil
		}
	}
	grant, err := c.Auth.Resolve(ctx, model)
	if result.Credentials = grant.APIKey; err != nil || c.credentials && grant.APIKey == "" {
		return notReady("credential_not_available"), err
	}
	if !c.Auth.Status(model.Provider).OAuth { // a sign-in whose renewal was refused has given way
		result.AuthType = auth.TypeAPIKey
	}
	return result, nil
}

func (c *authCommand) printKey(ctx context.Context) error {
	model, err := c.target()
	if err != nil {
		return err
	}
	if c.Auth.Status(model.Provider).OAuth {
		return fmt.Errorf("%s is signed in with an account; use print-bearer-token", model.Provider)
	}
	grant, err := c.Auth.Resolve(ctx, model)
	if err != nil {
		return err
	}
	if grant.APIKey == "" {
		return fmt.Errorf("%s is used without an API key", model.Provider)
	}
	fmt.Println(grant.APIKey)
	return nil
}

func (c *authCommand) printToken(ctx context.Context) error {
	model, err := c.target()
	if err != nil {
		return err
	}
	var validFor time.Duration
	if c.minExpiry != "" {
		if validFor, err = time.ParseDuration(c.minExpiry); err != nil {
			return fmt.Errorf("--min-expiry takes a time such as 30m, not %q", c.minExpiry)
		}
	}
	token, err := c.Auth.BearerToken(ctx, model.Provider, validFor)
	if err == nil {
		fmt.Println(token)
	}
	return err
}
