package host

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
)

// offerLoadout gives a tool the hooks with which its definition runs other tools. Their other half is ts/host/loadout.ts.
func (set *extensionSet) offerLoadout(g registration, tool *harness.Tool) {
	if g.Presents {
		tool.Present = func(ctx context.Context) (changes harness.Presentation) {
			set.consult(ctx, "prepareLoadout", g.with(nil), &changes)
			return changes
		}
	}
	if g.Redirects {
		tool.Redirect = func(ctx context.Context, name string) (advice string) {
			set.consult(ctx, "directCallError", g.with(name), &advice)
			return advice
		}
	}
}

// consult runs one of a tool's hooks. The run goes on without its answer if it fails.
func (set *extensionSet) consult(ctx context.Context, hook string, params invocation, result any) {
	l, err := set.link(ctx)
	if err != nil {
		return // the user has been told that the host is down
	}
	if err := l.invoke(ctx, hook, params, result); err != nil && ctx.Err() == nil {
		l.report(params.Path, hook, err)
	}
}

// reach is what a tool's reachesTools says of one call.
type reach struct {
	All   bool     `json:"all"`
	Words []string `json:"words"`
}

// includes reports whether a word holds the namespace's name, also as a script would spell it.
func (r reach) includes(namespace harness.Namespace) bool {
	plain := strings.NewReplacer("-", "_").Replace
	names := append([]string{namespace.Name}, namespace.Aliases...)
	return r.All || slices.ContainsFunc(r.Words, func(word string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(plain(word), plain(name)) })
	})
}

// awaitReached holds a call until the tools that it may reach are there, such as those of a server that is still starting.
func (set *extensionSet) awaitReached(ctx context.Context, g registration, args json.RawMessage) {
	var reached reach
	set.consult(ctx, "reachesTools", g.with(args), &reached)
	for _, namespace := range set.api.Session().Namespaces() {
		if reached.includes(namespace) {
			_ = namespace.Wait(ctx) // the tool finds out for itself what is missing
		}
	}
}
