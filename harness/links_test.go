package harness_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheSDKLinksNoLargeLibraryUnasked(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(out), "tau/ai/provider\n") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for _, library := range []string{"github.com/aws/", "esbuild", "quickjs", "chroma", "goldmark"} {
		if strings.Contains(string(out), library) {
			t.Errorf("package harness links %s", library)
		}
	}
}
