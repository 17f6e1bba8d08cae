package host

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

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
