package tools

import (
	"context"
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
	last sync.Map // a file's identity to its sighting
}

type sighting struct {
	sum   uint64 // the hash of the file's content
	whole bool   // the conversation holds all of that content, and not just a page or an edit
}

func (s *seenFiles) newHash() *maphash.Hash {
	var hash maphash.Hash
	hash.SetSeed(s.seed)
	return &hash
}

func (s *seenFiles) sum(content []byte) uint64 { return maphash.Bytes(s.seed, content) }

func (s *seenFiles) record(file string, sum uint64, whole bool) {
	s.last.Store(file, sighting{sum, whole})
}

// whole reports whether the model has seen all of the content that sum stands for.
func (s *seenFiles) whole(file string, sum uint64) bool {
	last, _ := s.last.Load(file)
	return last == sighting{sum, true}
}

// changedUnseen reports whether a file has changed since the model last saw it.
func (s *Set) changedUnseen(ctx context.Context, path, file string, sum uint64) bool {
	if last, known := s.seen.last.Load(file); known {
		return last.(sighting).sum != sum
	}
	used, found := s.earlierUses()[file]
	if !found {
		return false
	}
	info, err := s.opts.Files.Stat(ctx, path)
	return err == nil && info.ModTime().After(used)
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
