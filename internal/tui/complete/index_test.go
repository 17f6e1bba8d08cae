package complete

import (
	"fmt"
	"testing"

	"github.com/tau/tau/internal/tui/fuzzy"
)

func rank(query string, paths []string) []string {
	best := ranking{query: fuzzy.NewQuery(query)}
	for _, name := range paths {
		best.offer(name)
	}
	return best.paths
}

func manyPaths(n int) []string {
	paths := make([]string, n)
	for i := range paths {
		paths[i] = fmt.Sprintf("packages/server%d/src/handlers/Request%d.ts", i/100, i)
	}
	return paths
}

func TestAFilesOwnNameRanksAboveItsFolders(t *testing.T) {
	found := rank("server", append(manyPaths(1000), "cmd/app/server.go", "server/"))
	if len(found) != maxPaths || found[0] != "server/" || found[1] != "cmd/app/server.go" {
		t.Errorf("found %d, the first being %q", len(found), found[:3])
	}
}

func BenchmarkRank(b *testing.B) {
	paths := manyPaths(500_000)
	for b.Loop() {
		rank("req4242", paths)
	}
}
