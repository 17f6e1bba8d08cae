package main

import (
	"context"
	"os"
	"sync"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/builtin/remote"
	"github.com/tau/tau/internal/confine"
	"github.com/tau/tau/internal/jsonx"
)

// remoteVariable passes the target on, so that a Tau which an extension starts works in the same place.
const remoteVariable = "TAU_REMOTE"

// optionalRemote is builtin:remote, which loads if it is enabled, one of its flags is given, or it is inherited.
type optionalRemote struct {
	remote.Extension
	flags map[string]string
}

// inheritedRemote is read once, before a session of this process can set the variable.
var inheritedRemote = sync.OnceValue(func() string { return os.Getenv(remoteVariable) })

func wantsRemote(s *harness.Session, flags map[string]string) bool {
	return inheritedRemote() != "" || flags["ssh"] != "" || flags["docker"] != "" || backstage.Workspace(s).BuiltinEnabled("remote")
}

func (r *optionalRemote) Load(ctx context.Context, api *harness.API) error {
	space, inherited := backstage.Workspace(api.Session()), inheritedRemote()
	if !wantsRemote(api.Session(), r.flags) {
		os.Unsetenv(remoteVariable)
		return r.Close()
	}
	api = api.For(harness.Source{Path: "builtin:remote", Source: "builtin", Scope: "temporary", Origin: "top-level"})
	name, setting := "tau.remote", space.Settings.Raw("tau.remote")
	if inherited != "" {
		name, setting = remoteVariable, []byte(inherited)
	}
	r.Default = remote.Target{}
	if err := decodeSetting(setting, name, &r.Default); err != nil {
		return confine.Refuse(api, "remote", err)
	}
	err := r.Extension.Load(ctx, api)
	os.Setenv(remoteVariable, string(jsonx.Must(r.Target())))
	return err
}
