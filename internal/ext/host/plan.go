package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/workspace/resource"
)

// A script is an extension that is ready to run.
type script struct {
	source harness.Source
	bundle.Bundle
}

// A plan is what a process is started for. Another plan takes another process.
type plan struct {
	scripts []script
	dir     string
	node    string // the path of Node, or "" for the embedded runtime
}

func (p *plan) equal(other *plan) bool {
	sameFile := func(a, b script) bool { return a.File == b.File }
	return p.dir == other.dir && p.node == other.node && slices.EqualFunc(p.scripts, other.scripts, sameFile)
}

// typeScript returns the extensions that are this package's to run. A bundled one may be written in Go instead.
func (h *Host) typeScript(all []resource.SourceInfo) []resource.SourceInfo {
	return slices.DeleteFunc(slices.Clone(all), func(source resource.SourceInfo) bool {
		name, bundled := source.Builtin()
		if !bundled || h.options.Bundled == nil {
			return bundled
		}
		_, err := fs.Stat(h.options.Bundled, name+".ts")
		return err != nil
	})
}

// plan builds the extensions and chooses their runtime. One that does not build is reported and left out.
func (h *Host) plan(api *harness.API, sources []resource.SourceInfo) (*plan, error) {
	session := api.Session()
	p := &plan{dir: session.Dir()}
	for _, source := range sources {
		if built, err := h.build(source); err != nil {
			api.For(harness.Source(source)).Report("load", err)
		} else {
			p.scripts = append(p.scripts, script{harness.Source(source), built})
		}
	}
	var err error
	p.node, err = chooseNode(session, h.options.WorkspaceOf(session).Settings.Get().Tau.ExtensionRuntime, p.scripts)
	return p, err
}

func (h *Host) build(source resource.SourceInfo) (bundle.Bundle, error) {
	name, bundled := source.Builtin()
	if !bundled {
		return h.bundler().Build(source.Path)
	}
	// The bundler reads files, so the extension and the modules in its folder are copied into the cache.
	modules, _ := fs.Glob(h.options.Bundled, name+"/*.ts") // the pattern is valid
	files := map[string][]byte{}
	var inputs [][]byte
	for _, file := range append(modules, name+".ts") {
		code, err := fs.ReadFile(h.options.Bundled, file)
		if err != nil {
			return bundle.Bundle{}, err
		}
		files[file], inputs = code, append(inputs, []byte(file), code)
	}
	dir, err := h.bundler().Cache.DeriveDir(func() (map[string][]byte, error) { return files, nil }, inputs...)
	if err != nil {
		return bundle.Bundle{}, err
	}
	return h.bundler().Build(filepath.Join(dir, name+".ts"))
}

const installNode = "install Node.js 22 or later, so that `node` is on PATH"

// chooseNode returns the path of Node if the scripts are to run on it, and tells the user why.
func chooseNode(session *harness.Session, setting string, scripts []script) (string, error) {
	needy := slices.DeleteFunc(slices.Clone(scripts), func(s script) bool { return len(s.NeedsNode) == 0 })
	if setting == "embedded" || setting != "node" && len(needy) == 0 {
		return "", nil
	}
	node, err := exec.LookPath("node")
	switch {
	case setting == "node" && err != nil:
		return "", errors.New(`tau.extensionRuntime is "node": ` + installNode)
	case err != nil:
		return "", nil // much of what code refers to never runs. If it does, warnOfGap says so.
	case setting != "node" && inTerminal(session):
		session.Show(&harness.Notice{Message: fmt.Sprintf("Extensions run on Node, because %s.", needy[0].need())})
	}
	return node, nil
}

func (s script) need() string {
	const most = 3
	names := s.NeedsNode
	if len(names) > most {
		names = append(names[:most:most], "more")
	}
	return fmt.Sprintf("%s refers to %s", s.source.Path, strings.Join(names, ", "))
}
