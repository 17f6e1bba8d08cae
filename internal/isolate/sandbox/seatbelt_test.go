package sandbox

import (
	"slices"
	"strings"
	"testing"
)

func TestSeatbeltProfileKeepsPathsOutAndRulesInOrder(t *testing.T) {
	const project = `/work/a") (allow default`
	args := seatbelt{temp: "/private/t"}.wrap([]rule{{path: project, access: writable}, {path: project + "/.pi"}})
	profile := args[slices.Index(args, "-p")+1]
	allow, deny := strings.Index(profile, `file-write* (subpath (param "P1")`), strings.Index(profile, `(deny file-write* (subpath (param "P2")`)
	if !slices.Contains(args, "P1="+project) || strings.Contains(profile, "/work") || allow < 0 || deny < allow || strings.Contains(profile, "allow network") {
		t.Errorf("got %q", args)
	}
}
