// Package remote is the bundled extension that runs the built-in tools and the
// user's ! commands somewhere else, through ssh, docker exec or a like command.
// The conversation and the credentials stay on this machine.
package remote

import (
	"context"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/isolate/confine"
	"github.com/tau/tau/tools"
)

// Extension is the extension. Set its fields before it is loaded.
type Extension struct {
	// Default is the target unless a flag names another.
	Default Target

	target  Target
	machine *machine
}

// Target returns where the tools run, once Load has succeeded.
func (e *Extension) Target() Target { return e.target }

// Load implements [harness.Extension]. If it fails, so does every tool.
func (e *Extension) Load(ctx context.Context, api *harness.API) error {
	target := e.Default
	ssh, _ := api.RegisterFlag(harness.Flag{Name: "ssh", Description: "Run tools on [USER@]HOST[:FOLDER]"})
	docker, _ := api.RegisterFlag(harness.Flag{Name: "docker", Description: "Run tools in CONTAINER[:FOLDER]"})
	if ssh != "" || docker != "" {
		target = Target{SSH: ssh, Docker: docker, SSHOptions: target.SSHOptions}
	}
	if err := e.reach(ctx, target); err != nil {
		return confine.Refuse(api, "remote", err)
	}

	m := e.machine
	files := &files{Files: m.files}
	files.local.Store(&[]string{m.private})
	confine.Tools(api, "remote", func(options *tools.Options) {
		options.Home = m.home
		options.Dir, options.Files, options.Shell, options.OutputDir = m.dir, files, m, m.private
	})
	harness.On(api, func(context.Context, *hook.SessionStart) error {
		api.Session().Show(&harness.Status{Key: "remote", Text: "remote " + m.name + ":" + m.dir})
		return nil
	})
	harness.On(api, func(_ context.Context, event *hook.BeforeRun) error {
		event.Prompt.Dir = m.dir
		local := []string{m.private}
		for _, skill := range event.Prompt.Skills {
			local = append(local, skill.Path)
			if filepath.Base(skill.Path) == "SKILL.md" {
				local = append(local, skill.Dir)
			}
		}
		files.local.Store(&local)
		return nil
	})
	return nil
}

func (e *Extension) reach(ctx context.Context, target Target) (err error) {
	if e.machine == nil || !reflect.DeepEqual(target, e.target) {
		e.Close()
		e.target = target
		e.machine, err = connect(ctx, target)
	}
	return err
}

// Close implements [io.Closer].
func (e *Extension) Close() error {
	if e.machine != nil {
		e.machine.close()
		e.machine = nil
	}
	return nil
}

// files are the other side's, but the model can also read the local ones that
// it is told of: skills, and the full output of commands.
type files struct {
	tools.Files
	local atomic.Pointer[[]string]
}

func (f *files) Open(ctx context.Context, path string) (io.ReadCloser, error) {
	isLocal := slices.ContainsFunc(*f.local.Load(), func(local string) bool {
		return strings.HasPrefix(path+"/", local+"/")
	})
	if isLocal {
		return tools.LocalFiles{}.Open(ctx, path)
	}
	return f.Files.Open(ctx, path)
}
