package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
)

func TestTheImageAndJobsAreValid(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(read(t, "headless.md"), -1)
	if len(blocks) != 2 {
		t.Fatalf("headless.md has %d job files, and this test knows two", len(blocks))
	}
	saved := func(text string) string {
		path := filepath.Join(t.TempDir(), "job.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for _, check := range [][]string{
		{"dockerfile-utils", "lint", "../Dockerfile"},
		{"actionlint", saved(blocks[0][1])},
		{"kubernetes-validate", "--strict", saved(blocks[1][1])},
	} {
		t.Run(check[0], func(t *testing.T) {
			if out, err := exec.CommandContext(t.Context(), testenv.Need(t, check[0]), check[1:]...).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}
