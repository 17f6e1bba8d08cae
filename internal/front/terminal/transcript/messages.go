package transcript

import (
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/internal/workspace/resource"
	"github.com/tau/tau/session"
)

// message returns the view of a message that is complete in itself, as replies and tools' results are not.
func (s *scene) message(message ai.Message) tui.Component {
	switch m := message.(type) {
	case *ai.UserMessage:
		return s.replaceable(m, m.Content.Images(), s.user(m))
	case *ai.BashMessage:
		command := &Command{scene: s}
		command.Finish(m)
		return command
	case *ai.CustomMessage:
		if m.Display {
			return s.replaceable(m, m.Content.Images(), s.custom(m))
		}
	case *ai.BranchSummaryMessage:
		return s.replaceable(m, nil, s.summary("branch", "What happened on the branch that you left", m.Summary))
	case *ai.CompactionSummaryMessage:
		return s.replaceable(m, nil, s.summary("compaction", "A summary took the place of "+look.Tokens(m.TokensBefore)+" tokens", m.Summary))
	}
	return tui.Spacer(0)
}

// user shows a prompt as it was typed, not as Markdown, since that is how the model gets it.
func (s *scene) user(m *ai.UserMessage) tui.Component {
	typed := m.Content.Text()
	skill, isSkill := resource.ParseSkillBlock(typed)
	if isSkill {
		typed = skill.Request
	}
	prompt := &block{}
	transform := s.transform("user", prompt.Invalidate)
	prompt.draw = func(width int) []string {
		lines := s.Panel(width, theme.UserMessageBg, theme.Accent, func(width int) []string {
			if strings.TrimSpace(typed) == "" {
				return nil
			}
			if document := transform(typed, false, width); document != typed {
				return s.Markdown(document, 0, s.Style(theme.UserMessageText)).Render(width)
			}
			return text.Wrap(s.Fg(theme.UserMessageText, text.Sanitize(typed)), width)
		})
		return append(lines, s.pictures(m.Content.Images(), width)...)
	}
	if !isSkill {
		return prompt
	}
	return tui.Stack(s.summary("skill", skill.Name, skill.Content), prompt)
}

func (s *scene) label(kind string) string {
	return theme.Bold(s.Fg(theme.CustomMessageLabel, "["+text.OneLine(kind)+"]"))
}

// summary shows one line, and a document under it when expanded.
func (s *scene) summary(kind, headline, document string) tui.Component {
	style := s.Style(theme.CustomMessageText)
	b := &foldingBlock{}
	transform := s.transform("summary", b.Invalidate)
	b.draw = func(width int) []string {
		return s.Panel(width, theme.CustomMessageBg, theme.CustomMessageLabel, func(width int) []string {
			head := s.label(kind) + " " + style(text.OneLine(headline))
			if !b.fold.state(s.Expanded) {
				return text.Wrap(head+" "+s.More("more"), width)
			}
			body := s.Markdown(transform(document, false, width), 0, style)
			return append(text.Wrap(head, width), look.Spaced(body.Render(width))...)
		})
	}
	return b
}

func (s *scene) isExpanded() bool { return s.Expanded }

func (s *scene) custom(m *ai.CustomMessage) tui.Component {
	if s.renderers.Message != nil {
		if view := s.renderers.Message(m, s.isExpanded); view != nil {
			return spaced{view}
		}
	}
	b := &block{}
	transform := s.transform("custom", b.Invalidate)
	b.draw = func(width int) []string {
		lines := s.Panel(width, theme.CustomMessageBg, theme.CustomMessageLabel, func(width int) []string {
			document := s.Markdown(transform(m.Content.Text(), false, width), 0, s.Style(theme.CustomMessageText))
			return append(text.Wrap(s.label(m.CustomType), width), look.Spaced(document.Render(width))...)
		})
		return append(lines, s.pictures(m.Content.Images(), width)...)
	}
	return b
}

// entry shows an extension's state, if the extension wants it shown.
func (s *scene) entry(entry *session.Entry) tui.Component {
	if s.renderers.Entry != nil {
		if view := s.renderers.Entry(entry, s.isExpanded); view != nil {
			return spaced{view}
		}
	}
	return tui.Spacer(0)
}

// spaced puts an empty line above an extension's component.
type spaced struct{ tui.Component }

func (s spaced) Render(width int) []string { return look.Spaced(s.Component.Render(width)) }

func (s spaced) HandleMouse(m tui.Mouse) bool {
	m.Y, m.Height = m.Y-1, m.Height-1
	return m.Y >= 0 && tui.SendMouse(s.Component, m)
}
