package inspect

import (
	"cmp"
	"html"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/compact"
	"github.com/tau/tau/internal/conversation/outline"
	"github.com/tau/tau/internal/workspace/resource"
	"github.com/tau/tau/session"
)

// unknownExtension stands for one that left no step, as those written in Go do not.
const unknownExtension = "an extension"

func estimate(text string) int { return compact.Tokens(&ai.SystemMessage{Content: text}) }

// promptParts lists Tau's own parts of the prompt, then what each extension added on the way to final.
func promptParts(s *harness.Session, resources *resource.Set, steps []hook.Step, final string) []Part {
	parts := ownPromptParts(s, resources)
	previous := s.PromptOptions().Text()
	for _, step := range append(slices.Clip(steps), hook.Step{By: unknownExtension, Prompt: final}) {
		if step.Prompt == "" || step.Prompt == previous {
			continue
		}
		for i := range parts {
			parts[i].revise(previous, step)
		}
		if added := addition(previous, step.Prompt); added != "" {
			parts = append(parts, addedPart(added, step.By))
		}
		previous = step.Prompt
	}
	for i := range parts {
		parts[i].Tokens = estimate(parts[i].Text)
	}
	return parts
}

// addedPart shows a context file that an extension added as a file, like those that Tau found.
func addedPart(text, by string) Part {
	part := Part{Kind: Section, Name: "prompt", Source: by, Change: "added by " + by, Text: text}
	if rest, isFile := strings.CutPrefix(text, `<file path="`); isFile {
		path, _, _ := strings.Cut(rest, `"`)
		part.Kind, part.Source = File, html.UnescapeString(path)
		part.Name = filepath.Base(part.Source)
	}
	return part
}

// revise keeps the lines of a part that a step left in the prompt.
func (p *Part) revise(previous string, step hook.Step) {
	lines := strings.Split(p.Text, "\n")
	kept := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return strings.Contains(previous, line) && !strings.Contains(step.Prompt, line)
	})
	if len(kept) == len(lines) {
		return
	}
	if p.Text, p.Change = strings.TrimSpace(strings.Join(kept, "\n")), "changed by "+step.By; p.Text == "" {
		p.Change = "removed by " + step.By
	}
}

func addition(previous, current string) string {
	if before, after, kept := strings.Cut(current, previous); kept {
		return strings.TrimSpace(before + after)
	}
	// One insertion is taken whole, with those of its lines that also stand elsewhere.
	shared := 0
	for shared < min(len(previous), len(current)) && previous[shared] == current[shared] {
		shared++
	}
	shared = strings.LastIndexByte(previous[:shared], '\n') + 1
	if inserted, ok := strings.CutSuffix(current[shared:], previous[shared:]); ok {
		return strings.TrimSpace(inserted)
	}
	old := strings.Split(previous, "\n")
	lines := slices.DeleteFunc(strings.Split(current, "\n"), func(line string) bool { return slices.Contains(old, line) })
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func ownPromptParts(s *harness.Session, resources *resource.Set) []Part {
	options := s.PromptOptions()
	var parts []Part
	for _, section := range options.Sections() {
		whole := Part{Kind: Section, Name: section.Name, Source: "Tau", Text: section.Text}
		var inner []Part
		switch section.Name {
		case "preamble":
			if options.Custom != "" {
				whole.Source = cmp.Or(resources.SystemPrompt.Path, "--system-prompt")
			}
		case "addendum":
			var paths []string
			for _, file := range resources.AppendSystemPrompt {
				paths = append(paths, cmp.Or(file.Path, "--append-system-prompt"))
			}
			whole.Source = list(paths)
		case "project_context":
			for _, file := range options.ContextFiles {
				inner = append(inner, Part{Kind: File, Name: filepath.Base(file.Path), Source: file.Path, Text: file.Text()})
			}
		case "skills":
			for _, skill := range options.Skills {
				if !skill.UserOnly {
					inner = append(inner, Part{Kind: Skill, Name: skill.Name, Source: skill.Path, Text: skill.Text()})
				}
			}
		}
		for _, part := range inner {
			whole.Text = strings.Replace(whole.Text, part.Text+"\n", "", 1)
		}
		parts = append(append(parts, whole), inner...)
	}
	return parts
}

func toolParts(s *harness.Session, declared []ai.Tool) []Part {
	registered := s.Tools()
	var parts []Part
	for _, tool := range declared {
		part := Part{Kind: Tool, Name: tool.Name, Source: unknownExtension, Text: outline.DescribeTool(tool)}
		if i := slices.IndexFunc(registered, func(t harness.Tool) bool { return t.Name == tool.Name }); i >= 0 {
			part.Source = registered[i].Source.Path
		}
		if part.Source == "builtin:"+tool.Name {
			part.Source = "Tau"
		}
		part.Tokens = estimate(part.Text)
		parts = append(parts, part)
	}
	return parts
}

// messageParts lists the messages that are sent, then the stored ones that extensions hold back.
func messageParts(stored session.Context, runSteps []hook.Step, draft *harness.Draft) []Part {
	entries := map[ai.Message]*session.Entry{}
	for i, message := range stored.Messages {
		entries[message] = stored.Sources[i]
	}
	// Messages come back from JavaScript as copies, so they are matched by their text.
	waiting := map[string][]*Part{}
	var own []*Part
	for _, message := range draft.Stored {
		if outline.Sent(message) {
			part := storedPart(message, entries[message], runSteps)
			waiting[part.Text], own = append(waiting[part.Text], &part), append(own, &part)
		}
	}
	steps := textsOf(draft.ContextSteps)
	var parts []Part
	for _, message := range draft.Messages {
		if !outline.Sent(message) {
			continue
		}
		part := messagePart(message)
		if same := waiting[part.Text]; len(same) > 0 {
			part, waiting[part.Text] = *same[0], same[1:]
		} else {
			part.Source = steps.first(part.Text, true)
			part.Change = "added by " + part.Source
		}
		parts = append(parts, part)
	}
	for _, part := range own {
		if slices.Contains(waiting[part.Text], part) {
			part.Change, part.Tokens = "removed by "+steps.first(part.Text, false), 0
			parts = append(parts, *part)
		}
	}
	return parts
}

func messagePart(message ai.Message) Part {
	text := outline.Describe(message)
	name := text
	if label := noteLabel(message); label != "" {
		name = "[" + label + "]" + strings.TrimPrefix(text, "[user]")
	}
	return Part{Kind: Message, Name: excerpt(name), Text: text, Tokens: compact.Tokens(message)}
}

// noteLabel says whose a message is that goes to the model in the user's role, though the user never wrote it.
func noteLabel(message ai.Message) string {
	switch message := message.(type) {
	case *ai.CustomMessage:
		if strings.HasPrefix(message.CustomType, "tau.") {
			return "Tau's note"
		}
		return "extension's note"
	case *ai.CompactionSummaryMessage, *ai.BranchSummaryMessage:
		return "summary"
	}
	return ""
}

func storedPart(message ai.Message, entry *session.Entry, runSteps []hook.Step) Part {
	part := messagePart(message)
	switch role := message.Role(); {
	case entry == nil && role == "user":
		part.Source = "this input"
	case entry == nil:
		part.Source = textsOf(runSteps).first(part.Text, true)
		part.Change = "added by " + part.Source
	case role == "user" || role == "assistant" || role == "toolResult" || role == "custom":
		part.Source, part.EntryID = "session", entry.ID()
	default:
		part.Source = "session (" + role + ")"
	}
	return part
}

// stepTexts holds the text of the messages after each extension's step.
type stepTexts []stepText

type stepText struct {
	by    string
	texts map[string]bool
}

func textsOf(steps []hook.Step) stepTexts {
	all := make(stepTexts, len(steps))
	for i, step := range steps {
		all[i] = stepText{by: step.By, texts: map[string]bool{}}
		for _, message := range step.Messages {
			all[i].texts[outline.Describe(message)] = true
		}
	}
	return all
}

// first returns the first extension after which a message was there, or was not.
func (steps stepTexts) first(text string, present bool) string {
	for _, step := range steps {
		if step.texts[text] == present {
			return step.by
		}
	}
	return unknownExtension
}

func excerpt(text string) string {
	const length = 48
	runes := []rune(strings.Join(strings.Fields(text[:min(len(text), 8*length)]), " "))
	if len(runes) > length {
		return string(runes[:length-1]) + "…"
	}
	return string(runes)
}
