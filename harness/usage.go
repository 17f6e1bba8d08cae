package harness

import (
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/conversation/compact"
)

// ContextUsage is how full the model's window is.
type ContextUsage struct {
	Tokens, Window int
	// Unconfirmed says that the context was compacted and no reply has measured it since.
	Unconfirmed bool
}

// MarshalJSON encodes the usage as Pi does, with null for what is unconfirmed.
func (u ContextUsage) MarshalJSON() ([]byte, error) {
	wire := map[string]any{"tokens": nil, "percent": nil, "contextWindow": u.Window}
	if !u.Unconfirmed && u.Window > 0 {
		wire["tokens"], wire["percent"] = u.Tokens, 100*float64(u.Tokens)/float64(u.Window)
	}
	return jsonx.Marshal(wire)
}

// ContextUsage returns how full the window is. Window is zero without a model.
func (s *Session) ContextUsage() ContextUsage {
	current := s.Store().Context()
	tokens, measured := compact.ContextTokens(current)
	usage := ContextUsage{Tokens: tokens}
	usage.Unconfirmed = !measured && slices.ContainsFunc(current.Messages, func(m ai.Message) bool { return m.Role() == "compactionSummary" })
	if model := s.Model(); model != nil {
		usage.Window = model.ContextWindow
	}
	return usage
}

func (s *Session) contextTokens() int { return s.ContextUsage().Tokens }
