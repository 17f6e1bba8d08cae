package host

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
)

func TestACompilerTakesBuildAfterBuild(t *testing.T) {
	dir := t.TempDir()
	c, err := startCompiler()
	if err != nil {
		t.Fatal(err)
	}
	defer c.stop()
	var responses []string
	bundler := NewBundler()
	bundler.Delegate = func(request []byte) ([]byte, error) {
		response, err := c.build(request)
		responses = append(responses, fmt.Sprint(string(response), err))
		return response, err
	}
	for _, source := range []string{"export default (", "export default () => {};"} {
		testenv.WriteFiles(t, dir, map[string]string{"a.ts": source})
		_, _ = bundler.Build(filepath.Join(dir, "a.ts")) // The responses say how it went.
	}
	if len(responses) != 2 || !strings.Contains(responses[0], "a.ts:1") || !strings.Contains(responses[1], `"error":""`) {
		t.Errorf("want a syntax error and then a build, got %q", responses)
	}
}
