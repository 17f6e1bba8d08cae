package session_test

import (
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

// large returns a file of 100 MB and 20,000 entries that is compacted near its end.
func large(b *testing.B) string {
	s := create(b, b.TempDir())
	text := strings.Repeat("A line of \"text\".\n", 230)
	for range 10_000 {
		say(s, text)
		must(s.AppendMessage(&ai.AssistantMessage{Content: ai.TextContents(text), Provider: "p", Model: "m"}))
	}
	must(s.Append(&session.Compaction{Summary: "gist", FirstKeptEntryID: s.Entries()[19_980].ID()}))
	check(b, s.Close())
	return s.Path()
}

func BenchmarkLarge(b *testing.B) {
	path := large(b)
	for name, use := range map[string]func(*session.Session){
		"Context": func(s *session.Session) { s.Context() },
		"Stats":   func(s *session.Session) { s.Stats() },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				s := must(session.Open(path))
				use(s)
				s.Close()
			}
		})
	}
}

func BenchmarkList20000(b *testing.B) {
	dir := b.TempDir()
	for range 20_000 {
		s := must(session.New(session.Options{Dir: dir}))
		for range 6 {
			say(s, strings.Repeat("word ", 200))
		}
		s.Close()
	}
	b.ReportAllocs()
	for b.Loop() {
		must(session.List(b.Context(), dir))
	}
}

func BenchmarkAppend(b *testing.B) {
	s := create(b, b.TempDir())
	b.ReportAllocs()
	for b.Loop() {
		say(s, "a short message")
		s.Context()
	}
}
