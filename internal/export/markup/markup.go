// Package markup renders conversations, Markdown, code and diffs as HTML, for
// exports and for the web interface. Whatever it is given stays text: it
// writes no script, no inline style and nothing that loads from elsewhere.
package markup

import (
	_ "embed" // for the template and the styles
	"html/template"
	"io"
	"strconv"
	"sync"
	"time"
)

// Styles is the style sheet for this package's HTML, with the colours and type that pages build on.
//
//go:embed markup.css
var Styles string

//go:embed item.html
var itemSource string

var itemTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("item").Funcs(Funcs()).Parse(itemSource))
})

// Funcs returns functions that format values in templates.
func Funcs() template.FuncMap {
	return template.FuncMap{
		"count": Count,
		"date":  func(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04") },
	}
}

// Count abbreviates a large number, as in "1.2k".
func Count(n int) string {
	switch {
	case n >= 1_000_000:
		return strconv.FormatFloat(float64(n)/1e6, 'f', 1, 64) + "M"
	case n >= 10_000:
		return strconv.Itoa((n+500)/1000) + "k"
	case n >= 1000:
		return strconv.FormatFloat(float64(n)/1e3, 'f', 1, 64) + "k"
	}
	return strconv.Itoa(n)
}

// Write writes the item as one element.
func (item Item) Write(w io.Writer) error { return itemTemplate().Execute(w, item) }
