package editor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/list"
)

// A Completer proposes text. Suggest and Apply run on goroutines of their own,
// so they may be slow; ctx ends when their answer is no longer wanted.
type Completer interface {
	// Triggers returns the characters that ask for suggestions when a word
	// starts with them. A slash at the start of the text always does.
	Triggers() string
	// Suggest returns what could stand at the cursor. force says that the user
	// asked with the completion key.
	Suggest(ctx context.Context, at Draft, force bool) Suggestions
	// Apply returns the draft with item in place of prefix.
	Apply(ctx context.Context, at Draft, item list.Item, prefix string) Draft
}

// Suggestions are the candidates for Prefix, the text just before the cursor.
type Suggestions struct {
	Items  []list.Item `json:"items"`
	Prefix string      `json:"prefix"`
	// Partial says that asking again may find better ones.
	Partial bool `json:"-"`
}

// completion is the menu, and the request that will change it.
type completion struct {
	menu   list.Select
	prefix string
	forced bool
	cancel context.CancelFunc // non-nil while a request is under way
	// improving says that the request is for the same text as the menu.
	improving bool
	// Keys that must see the request's result wait in held, in order.
	holding bool
	held    []string
}

// Menu returns the open list of completions, or nil.
func (e *Editor) Menu() *list.Select {
	menu := &e.completion.menu
	if menu.Len == 0 {
		return nil
	}
	menu.Style, menu.Visible = e.MenuStyle, cmp.Or(e.MenuRows, 5)
	return menu
}

// Completing reports whether the cancel key would end a completion.
func (e *Editor) Completing() bool { return e.Menu() != nil || e.completion.holding }

// CapturesPaging implements [tui.Pager].
func (e *Editor) CapturesPaging() bool { return e.Menu() != nil }

// RefreshMenu suggests again, for when the completer has learnt more.
func (e *Editor) RefreshMenu() {
	if c := &e.completion; !c.holding && e.Completer != nil && triggered(e.buffer.before(), e.Completer.Triggers()) {
		e.suggest(false)
	}
}

// CloseMenu ends a completion, and leaves the text as it is.
func (e *Editor) CloseMenu() {
	if e.completion.cancel != nil {
		e.completion.cancel()
	}
	e.completion = completion{}
}

// request runs work elsewhere, and then the function that it returns here,
// unless a later request or CloseMenu came first.
func (e *Editor) request(work func(ctx context.Context) (finish func())) {
	c := &e.completion
	if c.cancel != nil {
		c.cancel()
	}
	ctx, cancel := context.WithCancel(context.Background())
	c.cancel, c.improving = cancel, false
	crash.Go(func() {
		finish := work(ctx)
		e.host.Post(func() {
			if ctx.Err() != nil {
				return
			}
			cancel()
			held := c.held
			c.cancel, c.holding, c.held = nil, false, nil
			finish()
			e.report()
			e.replay(held)
		})
	})
}

func (e *Editor) replay(held []string) {
	for _, data := range held {
		if e.Replay != nil {
			e.Replay(data)
		} else {
			e.HandleInput(data)
		}
	}
}

// hold keeps a key for after the request under way. The cancel key ends the wait.
func (e *Editor) hold(data string) bool {
	c := &e.completion
	if !c.holding {
		return false
	}
	if e.Keys.Matches(data, "tui.select.cancel") {
		e.CloseMenu()
	} else {
		c.held = append(c.held, data)
	}
	return true
}

// edited keeps the menu in step with a change from old.
func (e *Editor) edited(old Draft) {
	now := e.buffer.Draft
	if now.Text != old.Text {
		e.history.back = 0
	}
	switch {
	case now == old || e.Completer == nil:
	case now.Text == old.Text || now.Text == "":
		e.CloseMenu()
	case e.Menu() != nil && e.completion.forced && !strings.HasSuffix(now.before(), " "):
		e.suggest(true)
	case triggered(now.before(), e.Completer.Triggers()):
		e.suggest(false)
	default:
		e.CloseMenu()
	}
}

func triggered(before, triggers string) bool {
	line := before[strings.LastIndexByte(before, '\n')+1:]
	if line == before && strings.HasPrefix(strings.TrimLeft(line, " "), "/") {
		return true
	}
	if strings.Count(line, `"`)%2 == 1 { // An open quote makes spaces part of the word.
		line = line[:strings.LastIndexByte(line, '"')]
	}
	word := line[len(strings.TrimRightFunc(line, func(r rune) bool { return !unicode.IsSpace(r) })):]
	first, size := utf8.DecodeRuneInString(strings.TrimLeft(word, "([{'"))
	return size > 0 && strings.ContainsRune(triggers, first)
}

func (e *Editor) suggest(force bool) {
	if e.Completer == nil {
		return
	}
	completer, at, opening := e.Completer, e.buffer.Draft, e.Menu() == nil
	e.request(func(ctx context.Context) func() {
		found := completer.Suggest(ctx, at, force)
		return func() {
			e.show(found, force)
			if found.Partial {
				e.improve()
			} else if force && opening && len(found.Items) == 1 {
				e.accept(false)
			}
		}
	})
	e.completion.holding = force && opening
}

// improve asks again while the menu stays in use. An item that the user has moved to stays selected.
func (e *Editor) improve() {
	c := &e.completion
	completer, at, force := e.Completer, e.buffer.Draft, c.forced
	e.request(func(ctx context.Context) func() {
		found := completer.Suggest(ctx, at, force)
		return func() {
			selected, _ := c.menu.Selected()
			moved := c.menu.Index > 0
			if e.show(found, force); moved {
				c.menu.MoveTo(slices.Index(found.Items, selected))
			}
			if found.Partial {
				e.improve()
			}
		}
	})
	c.improving = true
}

func (e *Editor) show(found Suggestions, forced bool) {
	c := &e.completion
	c.prefix, c.forced = found.Prefix, forced
	c.menu.SetItems(found.Items)
	typed := strings.TrimPrefix(found.Prefix, "/")
	c.menu.MoveTo(slices.IndexFunc(found.Items, func(item list.Item) bool { return item.Value == typed }))
}

// handleMenu takes the keys that an open menu uses.
func (e *Editor) handleMenu(data string) bool {
	menu := e.Menu()
	if menu == nil || keys.Matches(data, "ctrl+j") { // which a legacy terminal sends as a kind of Enter
		return false
	}
	switch action := e.Keys.Which(data, "tui.select.cancel", "tui.input.tab", "tui.select.confirm"); {
	case action == "":
		return menu.Navigate(e.Keys, data)
	case action == "tui.select.cancel":
		e.CloseMenu()
	case e.completion.cancel != nil && !e.completion.improving: // The menu is for older text.
		e.completion.holding, e.completion.held = true, []string{data}
	default:
		e.accept(action == "tui.select.confirm")
	}
	return true
}

// accept applies the selected item. With enter, a command's name is also sent,
// as is a command that the item adds nothing to.
func (e *Editor) accept(enter bool) {
	completer, at, prefix := e.Completer, e.buffer.Draft, e.completion.prefix
	item, _ := e.completion.menu.Selected()
	typed := strings.TrimSpace(at.Text)
	e.CloseMenu()
	e.request(func(ctx context.Context) func() {
		result := completer.Apply(ctx, at, item, prefix)
		return func() {
			before := normalize(result.before())
			e.buffer.set(Draft{before + normalize(result.after()), len(before)})
			isName := typed == prefix && strings.LastIndexByte(typed, '/') == 0 && !strings.HasSuffix(before, "/")
			if enter && strings.HasPrefix(typed, "/") && (isName || strings.TrimSpace(result.Text) == typed) {
				e.submit()
			} else if strings.HasSuffix(before, "/") {
				e.edited(at) // A folder goes on to offer what it holds.
			}
		}
	})
	e.completion.holding = true
}
