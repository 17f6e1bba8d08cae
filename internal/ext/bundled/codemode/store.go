package codemode

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

const (
	storeEntry = "codemode-store"
	maxValue   = 256 << 10 // characters of JSON
	maxStored  = 1 << 20
)

// storeChange is the data of an entry, in Pi's format.
type storeChange struct {
	Set    map[string]json.RawMessage `json:"set"`
	Delete []string                   `json:"delete"`
}

// store holds the values of the session's branch, and a script's changes to them until it has succeeded.
type store struct {
	session *harness.Session
	values  map[string]json.RawMessage // nil until a script uses it
	size    int
	changed map[string]bool
}

func (s *store) open() error {
	if s.values != nil {
		return nil
	}
	values := map[string]json.RawMessage{}
	for _, entry := range s.session.Store().Branch() {
		if entry.Type() != session.TypeCustom {
			continue
		}
		data, err := entry.Data()
		if err != nil {
			return err
		}
		var change storeChange
		if custom, ok := data.(*session.Custom); ok && custom.CustomType == storeEntry && jsonx.Unmarshal(custom.Data, &change) == nil {
			maps.Copy(values, change.Set)
			for _, key := range change.Delete {
				delete(values, key)
			}
		}
	}
	for key, value := range values {
		s.size += sizeOf(key, value)
	}
	s.values, s.changed = values, map[string]bool{}
	return nil
}

func sizeOf(key string, value []byte) int {
	if len(value) == 0 {
		return 0
	}
	return utf8.RuneCountInString(key) + utf8.RuneCount(value)
}

// load returns a value's JSON, or nil.
func (s *store) load(key string) (any, error) {
	if err := s.open(); err != nil || s.values[key] == nil {
		return nil, err
	}
	return string(s.values[key]), nil
}

// put takes a value's JSON, or "" to delete it.
func (s *store) put(key, value string) error {
	if err := s.open(); err != nil {
		return err
	}
	size := s.size - sizeOf(key, s.values[key]) + sizeOf(key, []byte(value))
	switch {
	case value == "" && s.values[key] == nil:
		return nil
	case value == "":
		delete(s.values, key)
	case utf8.RuneCountInString(value) > maxValue || size > maxStored:
		return fmt.Errorf("the store takes %d characters of JSON in one value and %d in all; write larger data to a file", maxValue, maxStored)
	case !json.Valid([]byte(value)):
		return fmt.Errorf("the value of %q is not JSON", key)
	default:
		s.values[key] = json.RawMessage(value)
	}
	s.size, s.changed[key] = size, true
	return nil
}

func (s *store) commit(ctx context.Context) error {
	if len(s.changed) == 0 {
		return nil
	}
	change := storeChange{Set: map[string]json.RawMessage{}, Delete: []string{}}
	for _, key := range slices.Sorted(maps.Keys(s.changed)) {
		if value := s.values[key]; value != nil {
			change.Set[key] = value
		} else {
			change.Delete = append(change.Delete, key)
		}
	}
	if _, err := s.session.Append(ctx, &session.Custom{CustomType: storeEntry, Data: jsonx.Must(change)}); err != nil {
		return fmt.Errorf("the script ran, but its values were not stored: %w", err)
	}
	return nil
}
