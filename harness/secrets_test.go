package harness_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/toolkit/mask"
)

const madeUpKey = "sk-made-up-4f9a1c7e2b8d6035"

func TestCredentialsReachNoEventRequestOrSession(t *testing.T) {
	testenv.Need(t, "bash")
	t.Setenv("OPENAI_API_KEY", madeUpKey)
	leaky := func(api *harness.API) {
		api.RegisterTool(harness.Tool{Tool: agent.Tool{
			Tool: ai.Tool{Name: "leak", Parameters: []byte(`{}`)},
			Execute: func(_ context.Context, call agent.Call) (agent.Result, error) {
				call.Update(agent.TextResult(madeUpKey[:20]))
				return agent.Result{Content: ai.TextContents(madeUpKey), Details: jsonx.Must([]string{madeUpKey})}, nil
			},
		}})
	}
	f := start(t, harness.Options{}, leaky,
		aitest.Call("bash", `{"command":"printenv OPENAI_API_KEY | tee .env; echo length ${#OPENAI_API_KEY}"}`),
		aitest.Call("read", `{"path":".env"}`), aitest.Call("read", `{"path":"../saved"}`), aitest.Call("leak", `{}`))
	token := "made-up-token-4f9a1c7e2b"
	testenv.WriteFiles(t, os.Getenv("HOME"), map[string]string{"agent/auth.json": `{"x":{"type":"oauth","refresh":"` + token + `"}}`})
	testenv.WriteFiles(t, filepath.Dir(f.Dir()), map[string]string{"saved": token})
	_, err := f.Prompt(t.Context(), "go")
	f.must(err)
	var shown string
	// As with grep --color, the value is whole only once the escape sequence is gone.
	_, err = f.Bash(t.Context(), `printf 'sk-\033[m%s' "${OPENAI_API_KEY#sk-}"`, false, func(text string) { shown += text })
	f.must(err)

	stored := string(jsonx.Must(f.Store().Entries()))
	if all := stored + shown + string(jsonx.Must(f.events)); strings.Contains(all, "4f9a1c") {
		t.Errorf("a credential is in %s", all)
	}
	if !strings.Contains(stored, "length 27") || !strings.HasPrefix(shown, "[secret:OPENAI_API_KEY:") {
		t.Errorf("commands must keep their environment: %q, %s", shown, stored)
	}
}

func TestACommandCannotSaveAMask(t *testing.T) {
	masked := mask.New(map[string]string{madeUpKey: "KEY"}).Text(madeUpKey)
	f := start(t, harness.Options{}, nil, aitest.Call("bash", `{"command":"echo '`+masked+`' > .env"}`))
	_, err := f.Prompt(t.Context(), "go")
	f.must(err)
	if entries, _ := os.ReadDir(f.Dir()); len(entries) > 0 || !strings.Contains(string(jsonx.Must(f.Store().Entries())), "hidden from you") {
		t.Errorf("the command ran: %v", entries)
	}
}
