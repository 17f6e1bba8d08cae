package history

import "github.com/tau/tau/ai"

// Exchange is one reply and all that was said before the next. It has at least
// one result or user message.
type Exchange struct {
	// Reply is empty in the first exchange. Only a reply of the model that is
	// being asked has signatures and [ai.Thinking] blocks.
	Reply ai.Contents
	// Results has one result for each call in Reply, in the same order.
	Results []Result
	// User holds the user's messages, each of text and images.
	User []ai.Contents
	// System is a change to the system prompt, if [Rules.SystemInPlace] is set.
	System string
	// Index is the position of the exchange's first message in the conversation.
	Index int
	// Alternate says that the server takes a user's message only at the start or after a reply without calls.
	Alternate bool
	// Last marks the end of the conversation.
	Last bool
}

// Result answers a call.
type Result struct {
	CallID string
	// StoredID is the call's id before it was mended.
	StoredID string
	Name     string
	Text     string // never empty
	Images   []ai.Image
	IsError  bool
}

// Spoken returns the reply without reasoning at its end, which APIs with signed reasoning refuse.
func (ex Exchange) Spoken() ai.Contents {
	reply := ex.Reply
	for len(reply) > 0 {
		if _, ok := reply[len(reply)-1].(ai.Thinking); !ok {
			break
		}
		reply = reply[:len(reply)-1]
	}
	return reply
}

// Content returns the result's text and images.
func (r Result) Content() ai.Contents { return ai.NewUserMessage(r.Text, r.Images...).Content }

// CaptionedImages returns the result's images, if any, for APIs that take them only from the user.
func (r Result) CaptionedImages() ai.Contents {
	if len(r.Images) == 0 {
		return nil
	}
	r.Text = "From the result of the " + r.Name + " call " + r.CallID + ":"
	return r.Content()
}

// ResultImages returns the images of all results, with captions.
func (ex Exchange) ResultImages() ai.Contents {
	var content ai.Contents
	for _, result := range ex.Results {
		content = append(content, result.CaptionedImages()...)
	}
	return content
}
