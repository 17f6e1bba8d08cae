package inspect

import (
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/conversation/outline"
	"github.com/tau/tau/session"
)

// past is a request that was sent, with its reply.
type past struct {
	outline.Outline
	reply *ai.AssistantMessage
}

// noteCache points at where the next request stops repeating the last one. If
// it repeats all of it, it explains the last one's cache miss, if it had one.
func (r *Report) noteCache(store *session.Session, next []ai.Message) {
	var outliner outline.Outliner
	requests := lastRequests(store, &outliner, 2)
	if len(requests) == 0 {
		return
	}
	last := requests[0]
	switch {
	case last.reply.Provider != r.Model.Provider || last.reply.Model != r.Model.ID:
		r.note("The last request went to %s/%s, whose cache this model does not share.", last.reply.Provider, last.reply.Model)
	case r.markBreak("This request differs from the last one, so the cache stops helping", last.Outline, outliner.Of(next)):
	case len(requests) < 2 || !missed(requests[1].reply.Usage, last.reply.Usage):
	case r.markBreak("The last request missed the cache. It first differed from the one before", requests[1].Outline, last.Outline):
	case requests[1].reply.Model != last.reply.Model:
		r.note("The last request missed the cache, because the one before went to %s.", requests[1].reply.Model)
	case requests[1].reply.Usage.CacheRead+requests[1].reply.Usage.CacheWrite > 0:
		r.note("The last request missed the cache although it repeated the one before: the provider had dropped its copy.")
	}
}

// missed reports whether less than half of a request came from the cache in the next.
func missed(earlier, later ai.Usage) bool {
	return 2*later.CacheRead < earlier.Input+earlier.CacheRead+earlier.CacheWrite
}

// lastRequests returns up to n answered requests of the branch, latest first.
func lastRequests(store *session.Session, outliner *outline.Outliner, n int) []past {
	var requests []past
	for entry := store.Leaf(); entry != nil && len(requests) < n; entry = entry.Parent() {
		if entry.Role() != "assistant" {
			continue
		}
		if reply, ok := entry.Message().(*ai.AssistantMessage); ok && !reply.Failed() {
			var shape outline.Shape
			outline.Read(entry.Parent(), outline.ShapeEntry, &shape)
			requests = append(requests, past{shape.Apply(outliner.Of(contextBefore(store, entry))), reply})
		}
	}
	return requests
}

func contextBefore(store *session.Session, reply *session.Entry) []ai.Message {
	current := store.Context()
	if i := slices.Index(current.Sources, reply); i >= current.Fresh {
		return current.Messages[:i]
	}
	// A compaction or an edit came since, so the context of that time has to be built again.
	earlier, err := store.Fork(reply.Parent().ID(), session.Options{})
	if err != nil {
		return nil
	}
	defer earlier.Close()
	return earlier.Context().Messages
}

// markBreak finds the first part in which later does not repeat earlier, in the order in which providers cache.
func (r *Report) markBreak(lead string, earlier, later outline.Outline) bool {
	for _, stretch := range []struct {
		what           string
		earlier, later []outline.Unit
		kinds          []Kind
	}{
		{"the tools", earlier.Tools, later.Tools, []Kind{Tool}},
		{"the system prompt", earlier.Prompt, later.Prompt, []Kind{File, Skill, Section}},
		{"the messages", earlier.Messages, later.Messages[:min(len(earlier.Messages), len(later.Messages))], []Kind{Message}},
	} {
		at := outline.FirstDifference(stretch.earlier, stretch.later)
		if at == len(stretch.earlier) && at == len(stretch.later) {
			continue
		}
		if part := r.partWith(stretch.kinds, stretch.later[at:]); part != nil {
			part.CacheBreak = true
			r.note("%s at the %s %s.", lead, part.Kind, part.Name)
		} else {
			r.note("%s in %s.", lead, stretch.what)
		}
		return true
	}
	return false
}

// partWith returns the part that holds the first of the units that is not blank.
func (r *Report) partWith(kinds []Kind, units []outline.Unit) *Part {
	i := slices.IndexFunc(units, func(u outline.Unit) bool { return u.Text == nil || strings.TrimSpace(u.Text()) != "" })
	if i < 0 || units[i].Text == nil {
		return nil
	}
	text := units[i].Text()
	for _, matches := range []func(part string) bool{
		func(part string) bool { return strings.Contains("\n"+part+"\n", "\n"+text+"\n") },
		func(part string) bool { return part != "" && strings.Contains(text, part) }, // an extension added to a line
	} {
		if at := slices.IndexFunc(r.Parts, func(p Part) bool { return slices.Contains(kinds, p.Kind) && matches(p.Text) }); at >= 0 {
			return &r.Parts[at]
		}
	}
	return nil
}
