package completions

import (
	"encoding/json"

	"github.com/tau/tau/internal/base/jsonx"
)

// extraContent is where Gemini's compatible endpoint puts the signature of a
// call, under "google". Gateways use keys of their own, such as "vertex", and want them back.
type extraContent = json.RawMessage

type googleExtra map[string]map[string]string

type storedExtra struct {
	Extra extraContent `json:"extra_content"`
}

// signatureOf returns the stored form of extra content: Google's bare signature, or else all of it in an object.
func signatureOf(extra extraContent) string {
	var members map[string]json.RawMessage
	if len(extra) == 0 || jsonx.Unmarshal(extra, &members) != nil || len(members) == 0 {
		return ""
	}
	var google googleExtra
	if len(members) == 1 && jsonx.Unmarshal(extra, &google) == nil && len(google["google"]) == 1 {
		if signature, ok := google["google"]["thought_signature"]; ok {
			return signature
		}
	}
	return string(jsonx.Must(storedExtra{extra}))
}

// extraOf undoes [signatureOf].
func extraOf(signature string) extraContent {
	if signature == "" {
		return nil
	}
	var stored storedExtra
	if jsonx.Unmarshal([]byte(signature), &stored) == nil && stored.Extra != nil {
		return stored.Extra
	}
	return jsonx.Must(googleExtra{"google": {"thought_signature": signature}})
}
