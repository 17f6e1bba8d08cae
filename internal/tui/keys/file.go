package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/tau/tau/internal/jsonx"
	"github.com/tau/tau/internal/textfile"
)

// Load replaces the user's bindings with those of a keybindings.json, which
// need not exist. A file that cannot be read changes nothing. A faulty entry is
// named in the error and skipped, and the others take effect.
func (b *Bindings) Load(path string) error {
	entries, err := readEntries(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	custom := make(map[string][]string, len(entries))
	var faults []error
	for _, action := range slices.Sorted(maps.Keys(entries)) {
		if action == "$schema" {
			continue
		}
		ids, err := parseEntry(action, entries[action])
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %q: %w", path, action, err))
			continue
		}
		custom[action] = ids
	}
	b.Set(custom)
	return errors.Join(faults...)
}

func readEntries(path string) (entries map[string]any, err error) {
	source, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(source) == "" {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	data, err := hujson.Standardize([]byte(source + "\n")) // The newline ends a last comment.
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if jsonx.Unmarshal(data, &entries) != nil {
		return nil, errors.New("expected an object that maps actions to keys")
	}
	return entries, nil
}

func parseEntry(action string, value any) ([]string, error) {
	// Extensions may bring actions of their own, under other prefixes.
	if _, known := defaults()[action]; !known && (strings.HasPrefix(action, "tui.") || strings.HasPrefix(action, "app.")) {
		return nil, errors.New("no such action")
	}
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	ids := make([]string, len(list))
	for i, item := range list {
		id, _ := item.(string)
		if !parseID(id).exists() {
			return nil, fmt.Errorf("%s is not a key such as \"ctrl+k\"", jsonx.Must(item))
		}
		ids[i] = id
	}
	return ids, nil
}
