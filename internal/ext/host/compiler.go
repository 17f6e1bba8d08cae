package host

import (
	"bytes"
	"os"
	"os/exec"

	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

// compileArgument follows [ChildCommand] for a process that does one build and ends.
const compileArgument = "compile"

// newDelegatingBundler returns a bundler that compiles in other processes. A first start then
// holds up no frame and no key, and the compiler's memory goes back to the system with its process.
func newDelegatingBundler() *bundle.Bundler {
	bundler := NewBundler()
	bundler.Delegate = func(request []byte) ([]byte, error) {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		cmd := exec.Command(self, ChildCommand, compileArgument)
		cmd.Stdin = bytes.NewReader(request)
		endWithParent(cmd)
		return cmd.Output()
	}
	return bundler
}
