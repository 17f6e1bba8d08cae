package picker

import (
	"cmp"

	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace/auth"
)

// Login returns the picker of /login. It ticks the methods whose credentials are in use, and says where those come from.
func Login(l *look.Look, heading dialog.Heading, credentials *auth.Store, query string, done dialog.Done[string]) dialog.Dialog {
	methods, using := credentials.Methods(), map[string]string{}
	for _, m := range methods {
		if status := credentials.Status(m.Provider); status.Ready && status.OAuth == (m.Type == auth.TypeOAuth) {
			using[command.LoginValue(m)] = cmp.Or(status.Label, "ready")
		}
	}
	p := dialog.NewPicker(l, methods, dialog.Spec[auth.Method]{
		Heading: heading,
		Row: func(m auth.Method, selected bool, width int) string {
			source := using[command.LoginValue(m)]
			name := tick(l, source != "") + dialog.Name(l, m.Name, selected) + " " + l.Dim(text.OneLine(source))
			return look.Aside(name, l.Muted(m.Kind()), min(width, 64))
		},
		Search: containing(func(m auth.Method) string { return m.Name + " " + m.Provider + " " + m.Kind() }),
		Done:   func(m auth.Method, ok bool) { done(command.LoginValue(m), ok) },
	})
	p.SetQuery(query)
	return p
}
