// Package mask hides the values of credentials in text that is about to be
// stored or sent, and finds the masks again in what a model writes.
//
// It looks for exact values only. That stops accidents such as "env", and not a
// program that encodes a key to get it past.
package mask

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/base/jsonx"
)

// minLength spares placeholder keys such as "ollama", which also occur as ordinary words.
const minLength = 16

const maskStart = "[secret:"

var (
	maskPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[secret:[\w.-]+:[0-9a-f]{4}\]`) })
	notInName   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\w.-]+`) })
)

// A Masker hides a fixed set of values. The zero value hides none.
type Masker struct {
	secrets []secret // the longest first, since one may hold another
}

type secret struct{ value, mask string }

// New returns a Masker for a map from values to the names that their masks show.
func New(names map[string]string) Masker {
	var m Masker
	for value, name := range names {
		if len(value) >= minLength {
			// The digits tell two values of one name apart, and a mask from text that only looks like one.
			sum := sha256.Sum256([]byte(value))
			name = notInName().ReplaceAllString(cmp.Or(name, "key"), "_")
			m.secrets = append(m.secrets, secret{value, fmt.Sprintf("%s%s:%x]", maskStart, name, sum[:2])})
		}
	}
	slices.SortFunc(m.secrets, func(a, b secret) int { return cmp.Or(len(b.value)-len(a.value), cmp.Compare(a.value, b.value)) })
	return m
}

// Text returns text with a mask in the place of each value.
func (m Masker) Text(text string) string {
	for _, s := range m.secrets {
		text = strings.ReplaceAll(text, s.value, s.mask)
	}
	return text
}

// JSON masks the strings in a JSON value. One without secrets comes back as it is.
func (m Masker) JSON(data []byte) []byte {
	if !slices.ContainsFunc(m.secrets, func(s secret) bool {
		quoted := jsonx.Must(s.value)
		return bytes.Contains(data, quoted[1:len(quoted)-1])
	}) {
		return data
	}
	var out bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(data), jsonx.Options()), jsontext.NewEncoder(&out, jsonx.Options())
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() == '"' {
			token = jsontext.String(m.Text(token.String()))
		}
		_ = encoder.WriteToken(token) // the decoder has checked the order of the tokens
	}
	return bytes.TrimSpace(out.Bytes())
}

// Unfinished returns how many bytes at the end of text could be the start of a value.
func (m Masker) Unfinished(text string) (longest int) {
	for _, s := range m.secrets {
		for size := min(len(s.value)-1, len(text)); size > longest; size-- {
			if strings.HasSuffix(text, s.value[:size]) {
				longest = size
			}
		}
	}
	return longest
}

// Find returns the first mask in text, or "". It also knows the masks of values
// that are forgotten, which a resumed conversation may still hold.
func Find(text string) string {
	if !strings.Contains(text, maskStart) {
		return ""
	}
	return maskPattern().FindString(text)
}

// Restore puts the values back into text that is to go into a file which now
// holds content. A value goes only where it is already, so that a model cannot
// copy a key into another file by accident. A mask that the file holds as
// plain text stays. Any other mask is an error.
func (m Masker) Restore(text, content string) (restored string, err error) {
	if Find(text) == "" {
		return text, nil
	}
	meanings := map[string]string{}
	restored = maskPattern().ReplaceAllStringFunc(text, func(mask string) string {
		if meanings[mask] == "" && err == nil {
			meanings[mask], err = m.meaning(mask, content)
		}
		return meanings[mask]
	})
	return restored, err
}

func (m Masker) meaning(mask, content string) (string, error) {
	for _, s := range m.secrets {
		if s.mask == mask && strings.Contains(content, s.value) {
			return s.value, nil
		}
	}
	if strings.Contains(content, mask) {
		return mask, nil
	}
	return "", Misuse(mask)
}

// Misuse returns the error for a call that would use a mask as if it were the value.
func Misuse(mask string) error {
	return fmt.Errorf("%s only stands for a credential that is hidden from you, so nothing was done. "+
		"Leave it out, or let a command take the value from its variable or file", mask)
}
