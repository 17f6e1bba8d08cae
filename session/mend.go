package session

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// rewrite keeps e's line in memory with e's present id and parent, and with other changes.
func (e *Entry) rewrite(changes map[string][]byte) {
	if changes == nil {
		changes = map[string][]byte{}
	}
	changes["id"], changes["parentId"] = jsonx.Must(e.id), e.parentJSON()
	line, err := e.read(nil)
	if err == nil {
		line, err = setMembers(line, changes)
	}
	if err == nil { // otherwise the line is damaged, which decoding it reports
		e.raw = line
	}
}

// upgradeLinear places an entry of version 1, where each follows the one before and none has an id.
func (x *indexer) upgradeLinear(e *Entry) {
	e.id, e.parent = fmt.Sprintf("%08x", len(x.byLine)), x.last
	x.byLine = append(x.byLine, e)
	changes := map[string][]byte{}
	var old struct {
		Index int `json:"firstKeptEntryIndex"`
	}
	if e.kind == TypeCompaction && jsonx.Unmarshal(e.raw, &old) == nil && old.Index > 0 && old.Index < len(x.byLine) {
		changes["firstKeptEntryId"], changes["firstKeptEntryIndex"] = jsonx.Must(x.byLine[old.Index].id), nil
	}
	e.rewrite(changes)
}

// upgradeHookMessage gives a message the role that version 3 calls "custom".
func upgradeHookMessage(e *Entry) {
	e.role = "custom"
	if data, err := e.decode(); err == nil {
		e.rewrite(map[string][]byte{"message": jsonx.Must(data.(*Message).Message)})
	}
}

// setMembers returns a line with some members set and those that are nil removed.
func setMembers(line []byte, changes map[string][]byte) ([]byte, error) {
	var members map[string]json.RawMessage
	if err := jsonx.Unmarshal(line, &members); err != nil {
		return nil, err
	}
	for name, value := range changes {
		if members[name] = value; value == nil {
			delete(members, name)
		}
	}
	var parts []string
	for _, name := range []string{"type", "id", "parentId", "timestamp"} {
		if value, ok := members[name]; ok {
			parts = append(parts, `"`+name+`":`+string(value))
			delete(members, name)
		}
	}
	if rest := jsonx.Must(members); len(members) > 0 {
		parts = append(parts, string(rest[1:len(rest)-1]))
	}
	return []byte("{" + strings.Join(parts, ",") + "}"), nil
}

// mendValues gives the values on a line their documented types, which nothing
// in JavaScript holds an extension to: whole numbers, and content as a list.
func mendValues(line []byte) ([]byte, bool) {
	var entry map[string]any
	if jsonx.Unmarshal(line, &entry) != nil {
		return nil, false
	}
	message, _ := entry["message"].(map[string]any)
	if text, ok := message["content"].(string); ok && message["role"] != "custom" {
		message["content"] = ai.TextContents(text)
	}
	makeWhole(entry, "tokensBefore")
	makeWhole(message, "timestamp", "exitCode")
	for _, holder := range []map[string]any{entry, message} {
		usage, _ := holder["usage"].(map[string]any)
		makeWhole(usage, "input", "output", "cacheRead", "cacheWrite", "cacheWrite1h", "reasoning", "totalTokens")
	}
	return jsonx.Must(entry), true
}

func makeWhole(object map[string]any, names ...string) {
	for _, name := range names {
		if number, ok := object[name].(float64); ok {
			object[name] = math.Round(number)
		} else {
			delete(object, name)
		}
	}
}
