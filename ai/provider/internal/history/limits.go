package history

import (
	"cmp"
	"encoding/base64"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/internal/base/jsonx"
)

// limits say which images and signatures are left out of a request, and what else a server insists on.
type limits struct {
	vision        bool
	maxImageBytes int
	// Only messages from these indexes on keep their images and their signatures.
	imagesFrom, signaturesFrom int
	// The chat templates of Mistral's and Gemma's models raise errors without these.
	alternate, shortIDs bool
}

func findLimits(req *ai.Request, rules Rules) limits {
	var declared struct {
		Images struct {
			MaxPerRequest int `json:"maxPerRequest"`
		} `json:"images"`
	}
	if raw := req.Model.Extra["inputLimits"]; raw != nil {
		_ = jsonx.Unmarshal(raw, &declared) // without them the protocol's own limits apply
	}
	l := limits{vision: req.Model.AcceptsImages(), maxImageBytes: rules.MaxImageBytes}
	if maxImages := cmp.Or(declared.Images.MaxPerRequest, rules.MaxImages); maxImages > 0 {
		l.imagesFrom = afterSurplusImages(req.Messages, maxImages)
	}
	for i, message := range req.Messages {
		if m, ok := message.(*ai.AssistantMessage); ok && isOwn(m, req.Model) {
			for _, refusal := range reply.Refusals(m) {
				l.learn(strings.ToLower(refusal), i)
			}
		}
	}
	return l
}

// learn leaves out from now on what the provider refused at index. Whether it
// can read an image, or still honours a signature, is known only by asking.
func (l *limits) learn(refusal string, index int) {
	invalid := strings.HasPrefix(refusal, "400 ") || strings.HasPrefix(refusal, "422 ")
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(refusal, word) })
	}
	if mentions("image") && (invalid || mentions("support")) { // llama.cpp and OpenRouter say so with 500 and 404
		l.imagesFrom = max(l.imagesFrom, index)
	}
	if invalid && mentions("signature", "encrypted", "`thinking`", "redacted_thinking", "type 'reasoning'", "'reasoning' item", "reasoning_content' is unsupported") {
		l.signaturesFrom = index
	}
	l.alternate = l.alternate || mentions("roles must alternate", "role 'user' after role 'tool'")
	l.shortIDs = l.shortIDs || mentions("tool call id") && mentions("length 9", "length of 9")
}

// afterSurplusImages returns the index from which at most limit images remain.
// It moves by half the limit at a time, as each move costs the provider's cache.
func afterSurplusImages(messages []ai.Message, limit int) int {
	surplus := -limit
	for _, message := range messages {
		surplus += countImages(message)
	}
	if surplus <= 0 {
		return 0
	}
	step := max(limit/2, 1)
	surplus = (surplus + step - 1) / step * step
	index := 0
	for ; surplus > 0; index++ {
		surplus -= countImages(messages[index])
	}
	return index
}

func countImages(message ai.Message) int {
	switch m := message.(type) {
	case *ai.UserMessage:
		return len(m.Content.Images())
	case *ai.ToolResultMessage:
		return len(m.Content.Images())
	}
	return 0
}

// image returns the image with its true type, or else a note that says why it is not there.
func (l limits) image(image ai.Image, index int) ai.Content {
	var reason string
	switch {
	case !l.vision:
		reason = "this model cannot see images"
	case index < l.imagesFrom:
		reason = "the provider does not take it with the rest of this conversation"
	case l.maxImageBytes > 0 && len(image.Data) > l.maxImageBytes:
		reason = "it is too large for the provider"
	default:
		if image.MimeType = mediaType(image); image.MimeType != "" {
			return image
		}
		reason = "it is not a PNG, JPEG, GIF or WebP file"
	}
	return ai.Text{Text: "(An image was left out: " + reason + ".)"}
}

// mediaType returns the type of an image that providers read, or "". Its first
// bytes outrank its label, because Anthropic refuses an image that is mislabelled.
func mediaType(image ai.Image) string {
	head := make([]byte, 16)
	n, _ := io.ReadFull(base64.NewDecoder(base64.StdEncoding, strings.NewReader(image.Data)), head) // n tells all
	kind := http.DetectContentType(head[:n])
	if !strings.HasPrefix(kind, "image/") {
		kind = image.MimeType
	}
	if n == 0 || !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		return ""
	}
	return kind
}

// DataURL returns the image as OpenAI's APIs take it.
func DataURL(image ai.Image) string { return "data:" + image.MimeType + ";base64," + image.Data }

const (
	bytesPerToken  = 4
	tokensPerImage = 1500
)

func (ex Exchange) tokens() int {
	tokens := contentTokens(ex.Reply) + len(ex.System)/bytesPerToken
	for _, result := range ex.Results {
		tokens += len(result.Text)/bytesPerToken + len(result.Images)*tokensPerImage
	}
	for _, content := range ex.User {
		tokens += contentTokens(content)
	}
	return tokens
}

func contentTokens(content ai.Contents) int {
	size := 0
	for _, block := range content {
		switch block := block.(type) {
		case ai.Text:
			size += len(block.Text)
		case ai.Thinking:
			size += len(block.Thinking)
		case ai.ToolCall:
			size += len(block.Name) + len(block.Arguments)
		case ai.Image:
			size += tokensPerImage * bytesPerToken
		}
	}
	return size / bytesPerToken
}
