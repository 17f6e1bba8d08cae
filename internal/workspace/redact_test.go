package workspace

import (
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
)

func TestRedact(t *testing.T) {
	t.Setenv("DEPLOY_PASSWORD", "in-a-variable")
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"auth.json": `{"xai": {"type": "oauth", "access": "access-token"}}`})
	w, err := Open(Options{Dir: t.TempDir(), AgentDir: dir})
	if err != nil {
		t.Fatal(err)
	}
	got := w.Redact(`access-token, in-a-variable, Bearer abc "https://me:pw@host/path?key=1" and https://host/a@1`)
	if want := `[redacted], [redacted], Bearer [redacted] "https://host/path?[redacted]" and https://host/a@1`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
