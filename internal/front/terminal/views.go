package terminal

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/audit/inspect"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/front/terminal/picker"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/text"
)

// views are the terminal's answers to the commands that the table leaves to a front end.
// Like the others, they run in the background.
func (u *ui) views() map[string]func(ctx context.Context, argument string) error {
	return map[string]func(context.Context, string) error{
		"context": u.showContext, "settings": u.showSettings, "hotkeys": u.showKeys, "copy": u.copyAnswer,
		"detach": u.attachment.detach,
		"quit":   func(context.Context, string) error { u.screen.Post(u.screen.Quit); return nil },
	}
}

// showContext shows the next request, as it would be with the message that was typed after the command.
func (u *ui) showContext(ctx context.Context, message string) error {
	for selected := -1; ; { // After a drop, it shows what is left.
		report, err := inspect.Next(ctx, u.session.Session, u.session.Workspace().Resources(), harness.Input{Text: message})
		if err != nil {
			return err
		}
		dropped, ok := dialog.Ask(ctx, u.dialogs, func(done dialog.Done[int]) dialog.Dialog {
			return picker.Context(u.look, report, selected, done)
		})
		if !ok {
			return nil
		}
		if err := u.show(command.Result{Message: "Dropped a message from the context."}, inspect.Drop(ctx, u.session.Session, report.Parts[dropped])); err != nil {
			return err
		}
		selected = dropped
	}
}

func (u *ui) showSettings(ctx context.Context, _ string) error {
	dialog.Ask(ctx, u.dialogs, func(done dialog.Done[struct{}]) dialog.Dialog {
		themes := u.display.themes
		return picker.Settings(u.look, picker.SettingsSource{Set: u.display.set, Themes: themes.List(), Preview: themes.Preview}, done)
	})
	return nil
}

func (u *ui) copyAnswer(context.Context, string) error {
	answer, ok := command.LastAnswer(u.session)
	if !ok {
		return errors.New("there is no answer to copy yet")
	}
	u.desktop.copy(answer)
	return nil
}

func (u *ui) showKeys(context.Context, string) error {
	editing, scrolling, general := command.Section{Title: "Editor"}, command.Section{Title: "Fullscreen"}, command.Section{Title: "Keys"}
	for _, action := range keys.Actions() {
		bound := strings.Join(u.look.Keys.Keys(action.ID), ", ")
		switch group, _, _ := strings.Cut(strings.TrimPrefix(action.ID, "tui."), "."); {
		case group == "editor", group == "input":
			editing.Add(bound, action.Description)
		case group == "altScreen":
			scrolling.Add(bound, action.Description)
		case group == "app" && !strings.Contains(action.Description, ": "): // A picker shows its own keys.
			general.Add(bound, action.Description)
		}
	}
	extensions := command.Section{Title: "Extensions"}
	for _, shortcut := range u.session.Shortcuts() {
		extensions.Add(shortcut.Key, cmp.Or(shortcut.Description, shortcut.Source.Path))
	}
	return u.show(command.Result{Report: []command.Section{editing, scrolling, general, extensions}}, nil)
}

// drawReport puts the values of all the sections in one column.
func drawReport(l *look.Look, sections []command.Section, width int) (lines []string) {
	labelWidth := 0
	for _, s := range sections {
		for _, row := range s.Rows {
			labelWidth = max(labelWidth, text.Width(row[0])+2)
		}
	}
	for _, s := range sections {
		if len(s.Rows) == 0 {
			continue
		}
		if lines != nil {
			lines = append(lines, "")
		}
		lines = append(lines, text.Wrap(l.Title(s.Title), width)...)
		for _, row := range s.Rows {
			label := text.Pad(row[0]+"  ", min(labelWidth, width/2))
			lines = append(lines, look.Hanging(l.Muted(label), row[1], width)...)
		}
	}
	return lines
}
