package session

import (
	"bytes"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Stats are totals over all branches, including what was compacted or edited away.
type Stats struct {
	Messages          int // of any role
	UserMessages      int
	AssistantMessages int
	ToolCalls         int
	ToolResults       int
	// Usage adds up replies, summaries, tools' own requests and [Usage] entries.
	Usage ai.Usage
}

// Stats returns the totals. The first call reads the file; later ones look only at new entries.
func (s *Session) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	var buffer []byte
	for _, e := range s.entries[s.counted:] {
		s.stats.count(e, &buffer)
	}
	s.counted = len(s.entries)
	return s.stats
}

func (t *Stats) count(e *Entry, buffer *[]byte) {
	if e.kind == TypeMessage {
		t.Messages++
	}
	switch {
	case e.role == "user":
		t.UserMessages++
	case e.role == "assistant":
		t.AssistantMessages++
		t.countSpending(e, buffer)
	case e.role == "toolResult":
		t.ToolResults++
		t.countSpending(e, buffer)
	case e.kind == TypeUsage || e.kind == TypeCompaction || e.kind == TypeBranchSummary:
		t.countSpending(e, buffer)
	}
}

// countSpending decodes only usage and the types of blocks, which allocates no text.
func (t *Stats) countSpending(e *Entry, buffer *[]byte) {
	line, err := e.read(buffer)
	if err != nil || (e.role != "assistant" && !bytes.Contains(line, []byte(`"usage"`))) {
		return
	}
	var wire struct {
		Usage   ai.Usage `json:"usage"`
		Message struct {
			Usage   ai.Usage `json:"usage"`
			Content []struct {
				Type string `json:"type"`
			} `json:"content"`
		} `json:"message"`
	}
	if jsonx.Unmarshal(line, &wire) != nil {
		if mended, ok := mendValues(line); !ok || jsonx.Unmarshal(mended, &wire) != nil {
			return // a damaged line counts for nothing
		}
	}
	t.Usage = t.Usage.Add(wire.Usage).Add(wire.Message.Usage)
	for _, block := range wire.Message.Content {
		if block.Type == "toolCall" {
			t.ToolCalls++
		}
	}
}
