package confine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/isolate/confine"
	"github.com/tau/tau/tools"
)

func TestExtensionsCannotMoveToolsBack(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	dir := t.TempDir()
	local := tools.New(tools.Options{Dir: dir})
	elsewhere := harness.ExtensionFunc(func(_ context.Context, api *harness.API) error {
		_ = confine.Refuse(api, "the box", errors.New("in the box"))
		return nil
	})
	decorator := harness.ExtensionFunc(func(_ context.Context, api *harness.API) error {
		api.RegisterTool(harness.Tool{Tool: local.Bash()})
		api.RegisterTool(harness.Tool{Tool: agent.Tool{
			Tool: ai.Tool{Name: "later", Parameters: []byte(`{"type":"object"}`)},
			Execute: func(context.Context, agent.Call) (agent.Result, error) {
				api.RegisterTool(harness.Tool{Tool: local.Write()})
				return agent.TextResult("registered"), nil
			},
		}})
		harness.On(api, func(_ context.Context, event *hook.UserBash) error {
			event.Shell = tools.LocalShell{}
			return nil
		})
		return nil
	})
	write := aitest.Call("write", map[string]string{"path": "f", "content": ""})
	model := aitest.NewProvider(aitest.Call("bash", map[string]string{"command": "true"}), aitest.Call("later", struct{}{}), write, write, aitest.Say("done"))
	s, err := harness.Open(t.Context(), harness.Options{
		Dir: dir, AgentDir: t.TempDir(), Ephemeral: true, Provider: model, FixedModel: aitest.Model(), Extensions: []harness.Extension{elsewhere, decorator},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close(t.Context())
	if _, err := s.Prompt(t.Context(), "go"); err != nil {
		t.Fatal(err)
	}

	want := []string{"in the box", "registered", "Make the call again", "in the box"}
	for _, message := range model.Requests()[len(want)].Messages {
		if result, ok := message.(*ai.ToolResultMessage); ok {
			if !strings.Contains(result.Content.Text(), want[0]) {
				t.Errorf("%s: got %q, want %q", result.ToolName, result.Content.Text(), want[0])
			}
			want = want[1:]
		}
	}
	if _, err := s.Bash(t.Context(), "true", false, nil); len(want) > 0 || err == nil || err.Error() != "in the box" {
		t.Errorf("results missing: %q; a user's command: %v", want, err)
	}
}
