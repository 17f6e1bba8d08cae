package host

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tau/tau/docs"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/ext/protocol"
)

// WithoutLauncher drops a first argument that is the script of Pi's command. Extensions start the agent again as
// `process.execPath script`, and on the embedded runtime execPath is Tau, which would take the path for a prompt.
func WithoutLauncher(argv []string) []string {
	for _, script := range []string{launcherFile, bundledLauncher} {
		if len(argv) > 0 && strings.HasSuffix(filepath.ToSlash(filepath.Clean(argv[0])), script) {
			return argv[1:]
		}
	}
	return argv
}

// installationObject tells extensions where the program is, and the folders that stand in for those of Pi's installation.
func installationObject(bundler *bundle.Bundler) protocol.Object {
	return protocol.Object{ // protocol: host
		"program": protocol.Func(func(context.Context, protocol.None) (string, error) { return os.Executable() }),
		"packageDir": protocol.Func(func(context.Context, protocol.None) (string, error) {
			self, err := os.Executable()
			if err != nil {
				return "", err
			}
			launcher, err := nodeLauncher(bundler, self)
			return filepath.Dir(filepath.Dir(launcher)), err
		}),
		"docsDir": protocol.Func(func(context.Context, protocol.None) (string, error) {
			return bundler.Cache.DeriveDir(manual, []byte("manual"))
		}),
	}
}

// manual returns the pages of the manual by name, and a README.md that lists them.
func manual() (map[string][]byte, error) {
	names, err := fs.Glob(docs.Pages, "*.md")
	files, index := map[string][]byte{}, []byte("# Tau's manual\n\n")
	for _, name := range names {
		files[name], _ = docs.Pages.ReadFile(name) // It is embedded, and has just been listed.
		index = fmt.Appendf(index, "- [%s](%[1]s)\n", name)
	}
	if files["README.md"] == nil {
		files["README.md"] = index
	}
	return files, err
}

// relaunchEnv returns base and the variables with which an extension that starts `pi` gets the program at self.
func relaunchEnv(base *environ.Env, cache *bundle.Cache, self string) []string {
	env := base.All()
	if base.Get("PI_SUBAGENT_PI_BINARY") == "" {
		env = append(env, "PI_SUBAGENT_PI_BINARY="+self)
	}
	sum := sha256.Sum256([]byte(self))
	dir, err := cache.Store(fmt.Sprintf("bin-pi-tau-%x", sum[:8]), func(dir string) error {
		for _, name := range []string{"pi", "tau"} { // tau is for the commands of an extension's own bash tool
			if err := linkAs(name, dir, self); err != nil && !os.IsExist(err) {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return env // extensions that start no agent do not miss it
	}
	return append(env, "PATH="+dir+string(os.PathListSeparator)+base.Get("PATH"))
}

func linkAs(name, dir, self string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if runtime.GOOS == "windows" { // where links take a privilege
		return os.WriteFile(filepath.Join(dir, name+".cmd"), fmt.Appendf(nil, "@\"%s\" %%*\r\n", self), 0o700)
	}
	return os.Symlink(self, filepath.Join(dir, name))
}
