// Package browser opens web addresses on the user's desktop.
package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/tau/tau/internal/base/proc"
)

// Open shows an http or https address in the user's browser. It may not return until the browser exits.
func Open(url string) error {
	if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		return fmt.Errorf("%q is not a web address", url)
	}
	var command *exec.Cmd
	switch {
	case runtime.GOOS == "darwin":
		command = exec.Command("open", url)
	case runtime.GOOS == "windows":
		command = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("BROWSER") == "":
		return errors.New("there is no desktop to open a browser on")
	default:
		command = exec.Command("xdg-open", url)
	}
	proc.Detach(command)
	return command.Run()
}
