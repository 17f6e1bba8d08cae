package environ

import (
	"os"
	"slices"
	"testing"
)

func TestChangesReachOnlyWhatLiesAboveThem(t *testing.T) {
	t.Setenv("KEPT", "process")
	t.Setenv("GONE", "process")
	first, second := New(), New()
	above := first.With(map[string]string{"OWN": "above"})
	first.Set("OWN", "first")
	first.Set("LATE", "first")
	first.Set("A=B", "ignored")
	first.Unset("GONE")

	for env, want := range map[*Env][4]string{first: {"process", "", "first", "first"}, above: {"process", "", "above", "first"}, second: {"process", "process"}, nil: {"process", "process"}} {
		if got := [4]string{env.Get("KEPT"), env.Get("GONE"), env.Get("OWN"), env.Get("LATE")}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got, want := above.Apply([]string{"GONE=1", "OWN=1", "KEPT=1"}), []string{"KEPT=1", "LATE=first", "OWN=above"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if os.Getenv("LATE") != "" {
		t.Error("the process has a session's variable")
	}
}
