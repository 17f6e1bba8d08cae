package app_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
)

func TestSessionsMadeAtOnceKeepTheirEnvironmentsApart(t *testing.T) {
	t.Setenv("TAU_SANDBOX", "")
	t.Setenv("TAU_REMOTE", "")
	t.Setenv("PI_OFFLINE", "")
	shared := app.Options{Offline: true, Options: harness.Options{AgentDir: t.TempDir(), Ephemeral: true}}
	models := `{"providers":{"lab":{"baseUrl":"http://127.0.0.1:1","api":"openai-completions","apiKey":"$PROJECT","models":[{"id":"m"}]}}}`
	if err := os.WriteFile(filepath.Join(shared.AgentDir, "models.json"), []byte(models), 0o600); err != nil {
		t.Fatal(err)
	}
	names := []string{"a", "b", "c"}
	sessions := make([]*app.Session, len(names))
	var starting sync.WaitGroup
	for i, name := range names {
		options := shared
		options.Dir = t.TempDir()
		options.Extensions = []harness.Extension{harness.ExtensionFunc(func(_ context.Context, api *harness.API) error {
			api.Session().Env().Set("PROJECT", name)
			return nil
		})}
		starting.Go(func() {
			s, err := app.New(options)
			if err == nil {
				sessions[i], err = s, s.Start(t.Context(), harness.Frontend{})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	if starting.Wait(); t.Failed() {
		return
	}
	for i, s := range sessions {
		defer s.Close(t.Context())
		ran, err := s.Bash(t.Context(), `echo "$PROJECT $AI_AGENT $PI_OFFLINE"`, false, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := strings.TrimSpace(ran.Output), names[i]+" pi 1"; got != want {
			t.Errorf("the command printed %q, want %q", got, want)
		}
		if key, err := s.APIKey(t.Context(), "lab"); key != names[i] {
			t.Errorf("the key is %q (%v), want %q", key, err, names[i])
		}
	}
	if leaked := os.Getenv("PROJECT") + os.Getenv("PI_OFFLINE"); leaked != "" {
		t.Errorf("the process has a session's variables: %q", leaked)
	}
}
