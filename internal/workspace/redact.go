package workspace

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/internal/toolkit/mask"
)

const redacted = "[redacted]"

// Whatever stands in these places of a text is likely to be a secret.
var (
	addressLogin = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/\s]+@`) })
	queryOrToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s?"]+\?|\bBearer )[^\s"]+`) })
)

// Redact makes text fit for a bug report. It removes more than the masks in tool
// results do, since nobody needs to work with what is left: short credentials too,
// every variable that is named like a secret, and the parts of addresses that may hold one.
func (w *Workspace) Redact(text string) string {
	var variables mask.Known
	for _, variable := range w.Env.All() {
		name, value, _ := strings.Cut(variable, "=")
		variables.AddIfSecret(name, value)
	}
	secrets := slices.AppendSeq(slices.Collect(maps.Keys(w.Credentials())), maps.Keys(variables.All()))
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) }) // one may contain another
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, redacted)
	}
	text = addressLogin().ReplaceAllString(text, "://")
	return queryOrToken().ReplaceAllString(text, "${1}"+redacted)
}
