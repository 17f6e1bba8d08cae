package picker

import (
	"path/filepath"
	"strings"

	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/look"
	"github.com/tau/tau/internal/tui/text"
)

// maxContents is how many of a supply's contents are named.
const maxContents = 40

// A Supply is something of a project's that loads only with trust, and what is in it.
type Supply struct {
	config.Protected
	Contents []string
}

// Trust returns the question whether to trust the project in dir. A decision without a Dir is not to be saved.
func Trust(l *look.Look, dir string, supplies []Supply, done dialog.Done[config.Decision]) dialog.Dialog {
	intro := []string{look.HomePath(dir), ""}
	for _, supply := range supplies {
		line := l.Accent(l.Path(supply.Path)) + " " + l.Muted(supply.Effect)
		if contents := supply.Contents; len(contents) > maxContents {
			line += ": " + text.OneLine(strings.Join(contents[:maxContents], ", ")) + l.Muted(" and "+look.Count(len(contents)-maxContents, "other"))
		} else if len(contents) > 0 {
			line += ": " + text.OneLine(strings.Join(contents, ", "))
		}
		intro = append(intro, line)
	}
	if len(supplies) == 0 {
		intro = append(intro, l.Muted("Nothing in it needs trust at present."))
	}
	parent := filepath.Dir(dir)
	return dialog.Choice(l, dialog.Heading{Title: "Trust this project?", Intro: strings.Join(intro, "\n")}, []dialog.Option[config.Decision]{
		{Label: "Trust", Note: "and remember", Value: config.Decision{Dir: dir, Trusted: true}},
		{Label: "Trust its parent", Note: "all of " + look.HomePath(parent), Value: config.Decision{Dir: parent, Trusted: true}},
		{Label: "Trust once", Note: "until you quit", Value: config.Decision{Trusted: true}},
		{Label: "Do not trust", Note: "and remember", Value: config.Decision{Dir: dir}},
		{Label: "Not now", Note: "go on without it"},
	}, done)
}
