package complete

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/tui/list"
)

// maxPaths is the most paths suggested at once.
const maxPaths = 100

// mentions searches the project for an @ query. One that points elsewhere, or
// into an ignored folder, is completed a folder at a time.
func (p *Provider) mentions(ctx context.Context, query string) (found []list.Item, partial bool) {
	outside := filepath.IsAbs(query) || strings.HasPrefix(query, "~") || strings.HasPrefix(query, "./") || strings.HasPrefix(query, "../")
	if outside || query == "" || strings.Contains(query, "/") {
		if paths := p.siblings(query); outside || len(paths) > 0 {
			return items(paths, "@"), false
		}
	}
	paths, finished := p.index.search(ctx, p.Dir, query)
	return items(paths, "@"), !finished
}

// siblings returns the entries of typed's folder that start as its last part
// does, folders first and with a final slash.
func (p *Provider) siblings(typed string) []string {
	if typed == "~" {
		return []string{"~/"}
	}
	prefix, start := path.Split(filepath.ToSlash(typed))
	dir := p.resolve(prefix)
	entries, _ := os.ReadDir(dir) // An unreadable folder has nothing to suggest.
	var folders, files []string
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) || name == ".git" && start == "" {
			continue
		}
		if entry.IsDir() || entry.Type()&os.ModeSymlink != 0 && fspath.IsDir(filepath.Join(dir, name)) {
			folders = append(folders, prefix+name+"/")
		} else {
			files = append(files, prefix+name)
		}
	}
	return append(folders, files...)
}

func (p *Provider) resolve(typed string) string {
	if rest, ok := strings.CutPrefix(typed, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(p.Dir, typed)
}

func items(paths []string, marker string) []list.Item {
	found := make([]list.Item, min(len(paths), maxPaths))
	for i := range found {
		name := paths[i]
		item := list.Item{Value: marker + name, Label: baseName(name)}
		if strings.ContainsAny(name, " \t") {
			item.Value = marker + `"` + name + `"`
		}
		if marker != "" && item.Label != name {
			item.Description = name
		}
		found[i] = item
	}
	return found
}

// baseName keeps a folder's final slash.
func baseName(name string) string {
	return name[strings.LastIndexByte(name[:len(name)-1], '/')+1:]
}
