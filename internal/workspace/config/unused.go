package config

import (
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/jsonfile"
)

// unusedSettings are those of Pi that have no effect in Tau.
const unusedSettings = `transport websockets websocketConnectTimeoutMs retry.provider.maxRetries
	notices.compactionCosts notices.reasoningDrops markdown.mermaid markdown.showLinkUrls terminal.clearOnShrink
	selfUpdateCommand collapseChangelog enableAnalytics warnings.anthropicExtraUsage`

// unused returns the settings in doc that ask for something that Tau does not do.
func unused(doc *jsonfile.Doc) (keys []string) {
	// A user who turns such a feature off, or leaves the choice open, gets what they asked for.
	idle := []string{"", "false", "0", `"off"`, `"auto"`, `"sse"`, `"disabled"`, "{}"}
	for key := range strings.FieldsSeq(unusedSettings) {
		if !slices.Contains(idle, string(doc.JSON(strings.Split(key, ".")...))) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Unused returns the dotted keys of Pi's settings that a scope sets, and that have no effect in Tau.
func (s *Store) Unused(scope Scope) []string { return s.state.Load().layers[scope].unused }
