package app

import (
	"context"
	"io"
	"strings"

	"github.com/tau/tau/ai/provider"
	"github.com/tau/tau/ai/provider/bedrock"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/debuglog"
	"github.com/tau/tau/internal/audit/pin"
	"github.com/tau/tau/internal/conversation/backstage"
	"github.com/tau/tau/internal/ext/bundled"
	"github.com/tau/tau/internal/ext/bundled/codemode"
	"github.com/tau/tau/internal/ext/bundled/mcp"
	"github.com/tau/tau/internal/ext/bundled/nestedcontext"
	"github.com/tau/tau/internal/ext/bundled/permissiongate"
	"github.com/tau/tau/internal/ext/bundled/until"
	"github.com/tau/tau/internal/ext/host"
	"github.com/tau/tau/internal/workspace/install"
)

// New returns a session with every extension that the tau command links. It is not started yet.
func New(options Options) (*Session, error) {
	// An extension that fails to load does not stop an interactive session, so the sandbox is tried here.
	if err := options.CheckSandbox(); err != nil {
		return nil, err
	}
	s := new(Session)
	s.host = host.New(host.Options{WorkspaceOf: WorkspaceOf, Bundled: bundled.Sources, Attach: func(p *host.Process) {
		if s.serve != nil {
			s.serve(p.Conn)
		}
	}})
	inner := options.Options
	inner.Env, inner.Extensions = options.environment(), options.extensions(s.host)
	inner.Protocols = []provider.Protocol{bedrock.Protocol()}
	var err error
	if s.Session, err = harness.New(inner); err != nil {
		return nil, err
	}
	backstage.Of(s.Session).SetPurpose(options.Purpose)
	return s, nil
}

// extensions returns new extensions for one session, in the order in which they load.
func (o Options) extensions(host *host.Host) (list []harness.Extension) {
	if debuglog.Wanted() {
		list = append(list, &debuglog.Follower{WorkspaceOf: WorkspaceOf})
	}
	// Packages come first, since they hold extensions.
	list = append(list, harness.ExtensionFunc(fetchPackages))
	list = append(list, o.Extensions...)
	// Isolation comes before any code that may build variants of the built-in tools.
	list = append(list, o.isolation(), host)
	// It comes before mcp, which switches its tool on.
	list = append(list, switchable{name: codemode.Name, Extension: harness.ExtensionFunc(codemode.Load)})
	if !o.NoMCP {
		list = append(list, switchable{name: "mcp", Extension: &mcp.Extension{Servers: o.MCPServers}})
	}
	nested := nestedcontext.Extension{NoFiles: o.Resources.NoContextFiles, NoSkills: o.Resources.NoSkills}
	list = append(list, switchable{name: nestedcontext.Name, Extension: nested})
	// The gate comes after every extension that may rewrite a command.
	list = append(list, switchable{name: permissiongate.Name, Extension: harness.ExtensionFunc(permissiongate.Load)})
	finishLine := until.New(o.Flags[until.Name])
	list = append(list, switchable{name: until.Name, Extension: finishLine, inUse: finishLine.HasCommand})
	if o.Purpose == ToRun { // The commands that only look report drift themselves, if at all.
		list = append(list, harness.ExtensionFunc(watchLock))
	}
	return list
}

// switchable makes a Go extension into builtin:NAME, which the settings turn on and off.
// The extension itself knows nothing of that, and has only what any other has.
type switchable struct {
	harness.Extension
	name string
	// inUse, if set, can turn the extension on whatever the settings say.
	inUse func() bool
}

func (b switchable) Load(ctx context.Context, api *harness.API) error {
	if !WorkspaceOf(api.Session()).BuiltinEnabled(b.name) && (b.inUse == nil || !b.inUse()) {
		return b.Close()
	}
	return b.Extension.Load(ctx, api.For(bundledSource(b.name)))
}

func (b switchable) Close() error {
	if closer, ok := b.Extension.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

func bundledSource(name string) harness.Source {
	return harness.Source{Path: "builtin:" + name, Source: "builtin", Scope: "temporary", Origin: "top-level"}
}

// watchLock warns, at the start and after a reload, if the set-up has drifted from the project's lock.
func watchLock(_ context.Context, api *harness.API) error {
	if s, reason := api.Session(), api.Reason(); reason == "startup" || reason == "reload" {
		harness.On(api, func(context.Context, *harness.Ready) error {
			if warning := pin.Warning(s, WorkspaceOf(s)); warning != "" {
				s.Warn(warning)
			}
			return nil
		})
	}
	return nil
}

// fetchPackages fetches missing packages at each load, once the project's trust is known.
func fetchPackages(ctx context.Context, api *harness.API) error {
	s := api.Session()
	progress := &progressNotices{session: s}
	problems := install.Ensure(ctx, WorkspaceOf(s).ResourceOptions(), progress)
	for _, problem := range problems {
		s.Show(&harness.Notice{Message: problem.String(), Level: "warning"})
	}
	if progress.began {
		WorkspaceOf(s).LoadResources()
	}
	return nil
}

// progressNotices shows each line of progress to the user.
type progressNotices struct {
	session *harness.Session
	began   bool
}

func (p *progressNotices) Write(line []byte) (int, error) {
	p.began = true
	p.session.Show(&harness.Notice{Message: strings.TrimSpace(string(line))})
	return len(line), nil
}
