package app

import (
	"context"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/isolate/confine"
	"github.com/tau/tau/internal/isolate/remote"
)

// remoteVariable passes the target on, so that a Tau which an extension starts works in the same place.
const remoteVariable = "TAU_REMOTE"

// optionalRemote is builtin:remote, which loads if it is enabled, one of its flags is given, or it is inherited.
type optionalRemote struct {
	remote.Extension
	flags     map[string]string
	inherited string // the target of a parent agent, as JSON
}

func (r *optionalRemote) wanted(s *harness.Session) bool {
	return r.inherited != "" || r.flags["ssh"] != "" || r.flags["docker"] != "" || WorkspaceOf(s).BuiltinEnabled("remote")
}

func (r *optionalRemote) Load(ctx context.Context, api *harness.API) error {
	s := api.Session()
	if !r.wanted(s) {
		s.Env().Unset(remoteVariable)
		return r.Close()
	}
	api = api.For(bundledSource("remote"))
	name, setting := "tau.remote", s.Setting("tau.remote")
	if r.inherited != "" {
		name, setting = remoteVariable, []byte(r.inherited)
	}
	r.Default = remote.Target{}
	if err := decodeSetting(setting, name, &r.Default); err != nil {
		return confine.Refuse(api, "remote", err)
	}
	err := r.Extension.Load(ctx, api)
	s.Env().Set(remoteVariable, string(jsonx.Must(r.Target())))
	return err
}
