package tools

import (
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"github.com/tau/tau/ai"
)

// seenFiles remembers what each file held when the model last read or changed
// it. Times of modification would not do: they are coarse, and change without the content.
type seenFiles struct {
	seed maphash.Seed
	sums sync.Map // a file's identity to the hash of its content
}

func (s *seenFiles) newHash() *maphash.Hash {
	var hash maphash.Hash
	hash.SetSeed(s.seed)
	return &hash
}

func (s *seenFiles) sum(content []byte) uint64 { return maphash.Bytes(s.seed, content) }

func (s *seenFiles) record(file string, sum uint64) { s.sums.Store(file, sum) }

// differs reports whether the model knows the file with other content than sum stands for.
func (s *seenFiles) differs(file string, sum uint64) (differs, known bool) {
	last, known := s.sums.Load(file)
	return known && last != sum, known
}

// lastUses returns when a read, edit or write of each file last succeeded in the history.
func (s *Set) lastUses() map[string]time.Time {
	if s.opts.History == nil {
		return nil
	}
	resourceOf := s.Read().Resource
	uses, calls := map[string]time.Time{}, map[string]ai.ToolCall{}
	for _, message := range s.opts.History() {
		switch message := message.(type) {
		case *ai.AssistantMessage:
			clear(calls)
			for _, call := range message.Content.ToolCalls() {
				calls[call.ID] = call
			}
		case *ai.ToolResultMessage:
			if call := calls[message.ToolCallID]; !message.IsError && slices.Contains([]string{"read", "edit", "write"}, call.Name) {
				uses[resourceOf(call.Arguments)] = time.UnixMilli(message.Timestamp + 1) // it was rounded down
			}
		}
	}
	return uses
}
