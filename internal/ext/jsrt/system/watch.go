package system

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

func (s *System) watchFuncs() map[string]any {
	return map[string]any{"watch.start": s.watch, "watch.next": s.nextChange}
}

type watcher struct {
	*fsnotify.Watcher
	base      string // what names are relative to
	recursive bool
}

type change struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

func (s *System) watch(path string, recursive bool) (int, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return 0, err
	}
	w := &watcher{notifier, path, recursive}
	if !info.IsDir() {
		w.base = filepath.Dir(path)
	}
	if err := w.Add(path); err != nil {
		w.Close()
		return 0, err
	}
	w.addFolders(path)
	return s.add(w), nil
}

// addFolders passes over folders that cannot be watched, such as those that are gone again.
func (w *watcher) addFolders(root string) {
	if !w.recursive {
		return
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = w.Add(path)
		}
		return nil
	})
}

// nextChange waits for a change, and returns nil once the watcher is closed.
func (s *System) nextChange(handle int) (*change, error) {
	w, err := get[*watcher](s, handle)
	if err != nil {
		return nil, nil
	}
	select {
	case err := <-w.Errors:
		return nil, err
	case event, open := <-w.Events:
		if !open {
			return nil, nil
		}
		name, _ := filepath.Rel(w.base, event.Name)
		if event.Has(fsnotify.Create) {
			w.addFolders(event.Name)
		}
		if event.Has(fsnotify.Write) || event.Has(fsnotify.Chmod) {
			return &change{"change", name}, nil
		}
		return &change{"rename", name}, nil
	}
}
