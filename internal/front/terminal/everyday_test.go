//go:build unix

package terminal

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/command"
)

func TestOtherAgentsCommandsPointToOurs(t *testing.T) {
	r := newRig(t)
	r.extend(func(api *harness.API) {
		api.RegisterCommand(harness.Command{Name: "status", Run: func(context.Context, string) error {
			api.Session().Warn("the extension's own")
			return nil
		}})
	})
	r.start().submit("/status").see("the extension's own")
	for typed, ours := range map[string]string{"/clear": "/new begins", "/exit": "/quit leaves", "/cost": "/session shows"} {
		r.typing(typed).press(enter).see("Tau has no " + typed + ". " + ours)
	}
	if len(r.model.Requests()) > 0 {
		t.Error("one went to the model")
	}
}

func TestTheTourNamesOnlyCommandsThatExist(t *testing.T) {
	r := newRig(t)
	r.height = 100
	r.start().submit("/help").see("Good to know")
	for word := range strings.FieldsSeq(r.screen()) {
		if name, _, ok := command.Parse(strings.TrimRight(word, ",;")); ok {
			if _, found := command.Find(name); !found {
				t.Errorf("there is no %s", word)
			}
		}
	}
}

func TestADeclinedOfferKeepsWhatWasTyped(t *testing.T) {
	r := newRig(t).start().submit("/plan a long task").see("Turn on plan-mode?").press("\x1b").gone("Turn on").see("/plan a long task")
	if r.session.Workspace().BuiltinEnabled("plan-mode") {
		t.Error("it is on")
	}
}

// fakeGH puts a gh on the PATH that runs a script in the project.
func (r *rig) fakeGH(script string) {
	r.write("bin/gh", "#!/bin/sh\ncd '"+r.dir+"'\n"+script+"\n")
	if err := os.Chmod(filepath.Join(r.dir, "bin", "gh"), 0o700); err != nil {
		r.Fatal(err)
	}
	r.Setenv("PATH", filepath.Join(r.dir, "bin")+":"+os.Getenv("PATH"))
}

func TestShareUploadsOnlyAfterAYes(t *testing.T) {
	const key = "sk-made+up-0123456789abcdefghij"
	r := newRig(t, aitest.Say("noted"))
	r.fakeGH(`echo "$@" > arguments; cp "$4" uploaded; echo "- Creating gist" >&2; echo https://gist.example/me/abc123`)
	r.write("../.pi/agent/auth.json", `{"mock": {"type": "api_key", "key": "`+key+`"}}`)
	t.Setenv("PI_SHARE_VIEWER_URL", "https://viewer.example/")
	r.start().turn("my key is "+key, "noted").submit("/share").see("> my key is").see("session.html").press(enter).gone("Do not upload")
	if r.read("arguments") != "" {
		t.Fatal("gh ran")
	}
	r.submit("/share").see("Do not upload").press("\x1b[B", enter).see("https://viewer.example/#abc123")
	page, arguments := r.read("uploaded"), strings.Fields(r.read("arguments"))
	if !strings.Contains(page, "noted") || strings.Contains(page, "0123456789abcdefghij") {
		t.Errorf("uploaded:\n%s", page)
	}
	if _, err := os.Stat(arguments[3]); err == nil || strings.Join(arguments[:3], " ") != "gist create --public=false" {
		t.Errorf("the page is still there, or gh got %q", arguments)
	}
}

func TestShareSaysWhyItFailed(t *testing.T) {
	r := newRig(t)
	r.fakeGH(`echo "please run: gh auth login" >&2; exit 4`)
	r.start().submit("/share").see("nothing to share")
	r.turn("hi", "done").submit("/share").see("Do not upload").press("\x1b[B", enter).see("gh auth login")
	r.settings(`"sessionShareDestination": "radius"`)
	r.submit("/reload").see("Reloaded").submit("/share").see("shares only as a GitHub gist")
}
