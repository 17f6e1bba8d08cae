package command

import (
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/session"
)

// A Draft is a message that goes back to the user, to change and send again.
type Draft struct {
	Text   string     `json:"editor,omitempty"`
	Images []ai.Image `json:"images,omitempty"`
}

// IsEmpty reports whether there is neither text nor an image.
func (d Draft) IsEmpty() bool { return d.Text == "" && len(d.Images) == 0 }

// Then returns the draft with another after it.
func (d Draft) Then(next Draft) Draft {
	if d.Text != "" && next.Text != "" {
		d.Text += "\n\n"
	}
	return Draft{d.Text + next.Text, slices.Concat(d.Images, next.Images)}
}

// Draft returns what an action gives back to the user.
func (r Result) Draft() Draft { return Draft{r.Editor, r.Images} }

// DraftOf returns the messages of a queue as one draft.
func DraftOf(queued harness.QueueUpdate) Draft {
	texts := slices.DeleteFunc(slices.Concat(queued.Steering, queued.FollowUp), func(text string) bool { return text == "" })
	return Draft{strings.Join(texts, "\n\n"), queued.Images}
}

// TakeBack empties the session's queue, and returns the user's messages as text for the editor.
// It is for an editor in which the text names the images.
func TakeBack(s *app.Session) string { return DraftOf(s.ClearQueue()).Text }

// imagesOf returns the images of a prompt, and none for any other entry.
func imagesOf(entry *session.Entry) []ai.Image {
	if entry != nil {
		if prompt, ok := entry.Message().(*ai.UserMessage); ok {
			return prompt.Content.Images()
		}
	}
	return nil
}

// WithItsImages returns the draft for a text that an extension puts in the editor. An extension can give no images,
// so if the text is that of a prompt which the session has gone back to before, as with /undo, that prompt's come too.
func WithItsImages(store *session.Session, text string) Draft {
	leaf := store.Leaf()
	for _, e := range slices.Backward(store.Entries()) {
		if e.Parent() != leaf {
			continue
		}
		if prompt, ok := e.Message().(*ai.UserMessage); ok && prompt.Content.Text() == text {
			return Draft{text, prompt.Content.Images()}
		}
	}
	return Draft{Text: text}
}
