package picker

import (
	"github.com/tau/tau/internal/auth"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/look"
	"github.com/tau/tau/internal/tui/text"
)

// A SignIn is a way to reach a provider.
type SignIn struct {
	auth.Method
	// Kind is what the user needs for it, such as "API key".
	Kind string
	// Using says where the credential of this kind that is in use comes from, if there is one.
	Using string
}

// Login returns the picker of /login.
func Login(l *look.Look, heading dialog.Heading, ways []SignIn, query string, done dialog.Done[SignIn]) dialog.Dialog {
	p := dialog.NewPicker(l, ways, dialog.Spec[SignIn]{
		Heading: heading,
		Row: func(way SignIn, selected bool, width int) string {
			name := tick(l, way.Using != "") + dialog.Name(l, way.Name, selected) + " " + l.Dim(text.OneLine(way.Using))
			return look.Aside(name, l.Muted(way.Kind), min(width, 64))
		},
		Search: containing(func(way SignIn) string { return way.Name + " " + way.Provider + " " + way.Kind }),
		Done:   done,
	})
	p.SetQuery(query)
	return p
}
