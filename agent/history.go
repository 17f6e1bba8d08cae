package agent

import (
	"slices"
	"sync"

	"github.com/tau/tau/ai"
)

// History is the conversation that an agent continues. It must be safe for concurrent use.
type History interface {
	// Messages returns the conversation. The caller does not change the slice.
	Messages() []ai.Message
	// Append stores a message.
	Append(message ai.Message)
	// Replace puts replacement in the place of a message that was appended.
	Replace(stored, replacement ai.Message)
}

// Memory is a [History] that is kept nowhere else. The zero value is empty.
type Memory struct {
	mu       sync.Mutex
	messages []ai.Message
}

// Messages implements [History].
func (m *Memory) Messages() []ai.Message {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.messages)
}

// Append implements [History].
func (m *Memory) Append(message ai.Message) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.messages = append(m.messages, message)
}

// Replace implements [History].
func (m *Memory) Replace(stored, replacement ai.Message) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.Index(m.messages, stored); i >= 0 {
		m.messages[i] = replacement
	}
}
