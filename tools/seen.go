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

// lastUse returns when a read, edit or write of the file last succeeded in the history.
func (s *Set) lastUse(file string) (at time.Time, found bool) {
	if s.opts.History == nil {
		return at, false
	}
	resourceOf := s.Read().Resource
	finished := map[string]int64{}
	for _, message := range slices.Backward(s.opts.History()) {
		switch message := message.(type) {
		case *ai.ToolResultMessage:
			if !message.IsError && slices.Contains([]string{"read", "edit", "write"}, message.ToolName) {
				finished[message.ToolCallID] = message.Timestamp
			}
		case *ai.AssistantMessage:
			for _, call := range slices.Backward(message.Content.ToolCalls()) {
				if millis, ok := finished[call.ID]; ok && resourceOf(call.Arguments) == file {
					return time.UnixMilli(millis + 1), true // the timestamp was rounded down
				}
			}
			clear(finished) // some servers reuse ids
		}
	}
	return at, false
}
