package keys

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
)

// Load replaces the user's bindings with those of a keybindings.json, which
// need not exist. A file that cannot be read changes nothing. A faulty entry is
// named in the error and skipped, and the others take effect.
func (b *Bindings) Load(path string) error {
	doc, err := jsonfile.Load(path)
	if err != nil {
		return err
	}
	custom := map[string][]string{}
	var faults []error
	for _, action := range doc.Keys() {
		if action == "$schema" {
			continue
		}
		if ids, err := parseEntry(action, doc.JSON(action)); err != nil {
			faults = append(faults, doc.Errorf([]string{action}, "%v", err))
		} else {
			custom[action] = ids
		}
	}
	b.Set(custom)
	return errors.Join(faults...)
}

func parseEntry(action string, value []byte) ([]string, error) {
	// Extensions may bring actions of their own, under other prefixes.
	if _, known := defaults()[action]; !known && (strings.HasPrefix(action, "tui.") || strings.HasPrefix(action, "app.")) {
		return nil, errors.New("no such action")
	}
	ids := make([]string, 1)
	if jsonx.Unmarshal(value, &ids[0]) != nil && jsonx.Unmarshal(value, &ids) != nil {
		return nil, errors.New("expected a key or a list of keys")
	}
	for _, id := range ids {
		if !parseID(id).exists() {
			return nil, fmt.Errorf(`%q is not a key such as "ctrl+k"`, id)
		}
	}
	return ids, nil
}
