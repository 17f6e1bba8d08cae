package web

import (
	"cmp"
	"context"
	"errors"
	"net"
	"strings"
	"sync"

	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/config"
)

// account is a provider that is set up.
type account struct {
	ID, Name string
	auth.Status
	Server *serverState // nil unless the user runs it
}

type serverState struct{ Address, Variable, Problem string }

// accountsOf asks the user's own servers whether they are up, all at once.
func accountsOf(ctx context.Context, space *workspace.Workspace) (accounts []*account) {
	var checks sync.WaitGroup
	defer checks.Wait()
	for _, provider := range space.Catalog.Providers() {
		a := &account{ID: provider.ID, Name: cmp.Or(provider.Name, provider.ID), Status: space.Auth.Status(provider.ID)}
		if !a.Ready {
			continue
		}
		accounts = append(accounts, a)
		checks.Go(func() {
			if own, ok := space.Auth.CheckServer(ctx, a.ID); ok {
				if a.Server = (&serverState{Address: withoutLogin(own.Address), Variable: own.Variable}); own.Problem != nil {
					a.Server.Problem = whyDown(own.Problem)
				}
			}
		})
	}
	return accounts
}

func whyDown(err error) string {
	if errors.As(err, new(*net.OpError)) || errors.Is(err, context.DeadlineExceeded) {
		return "Nothing answers there."
	}
	return sentence(withoutLogin(err.Error()))
}

func (s *Server) login(c call, scratch *app.Session) error {
	kind, provider, _ := strings.Cut(c.field("method"), " ")
	_, err := command.Env{Session: scratch, UI: &s.dialogs}.SignIn(c.ctx(), auth.Method{Provider: provider, Type: kind})
	if err == nil {
		s.pool.ReloadProviders(scratch.Model())
	}
	return err
}

func logout(c call, scratch *app.Session) error {
	builtin, _ := command.Find("logout")
	_, err := builtin.Run(command.Env{Session: scratch}, c.ctx(), c.field("provider"))
	return err
}

// forgetServer also clears a default model of that server's, on which every new session would fail.
func forgetServer(c call, scratch *app.Session) error {
	space, provider := scratch.Workspace(), c.field("provider")
	if err := space.Auth.RemoveServer(c.ctx(), provider); err != nil || space.Settings.Scoped(config.User).DefaultProvider != provider {
		return err
	}
	return errors.Join(space.Settings.Set(config.User, "defaultProvider", nil), space.Settings.Set(config.User, "defaultModel", nil))
}
