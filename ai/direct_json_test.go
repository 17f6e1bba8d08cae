package ai_test

import (
	"encoding/json"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

func TestBothJSONPackagesKeepMessagesWhole(t *testing.T) {
	const stored = `[{"role":"user","content":[{"type":"text","text":"a"},{"type":"audio","data":"b"},{"type":"image","data":"c","mimeType":"image/png"}],"timestamp":1},{"role":"new"}]`
	for name, codec := range map[string]struct {
		marshal   func(any) ([]byte, error)
		unmarshal func([]byte, any) error
	}{"encoding/json": {json.Marshal, json.Unmarshal}, "jsonx": {jsonx.Marshal, jsonx.Unmarshal}} {
		var messages ai.Messages
		data := []byte(stored)
		if err := codec.unmarshal(data, &messages); err != nil {
			t.Fatal(err)
		}
		clear(data) // a message must not point into what it was read from
		if again, err := codec.marshal(messages); string(again) != stored {
			t.Errorf("%s gives %s, %v", name, again, err)
		}
		for _, wrong := range []string{`{}`, `1`, `[1]`, `[{"role":"user","content":{}}]`, `[{"role":"user"}`} {
			if codec.unmarshal([]byte(wrong), &messages) == nil {
				t.Errorf("%s takes %s", name, wrong)
			}
		}
	}
}
