package bundle

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/scratch"
)

// A place is one of the folders of a [Cache]. A file goes to the first that takes
// it, so a cache that is read-only or full still serves what it has. Every process
// has the same places in the same order, and so finds what another has stored.
type place struct {
	dir string
	// spare marks a folder below one of [scratch.Spares].
	spare bool
}

func placesFor(dir string) (places []place) {
	if dir != "" {
		places = append(places, place{dir: dir})
	}
	for _, spare := range scratch.Spares() {
		places = append(places, place{dir: filepath.Join(spare, "js"), spare: true})
	}
	return places
}

// secure fails for a folder in which another user could have left code.
func (p place) secure() error {
	if !p.spare {
		return nil
	}
	return scratch.Secure(filepath.Dir(p.dir))
}

// find returns the path of the cached file of a name, if there is one.
func (c *Cache) find(name string) (path string, ok bool) {
	// A spare comes first. What it has under a name is newer than what a read-only cache has.
	for _, p := range slices.Backward(c.places) {
		if path := filepath.Join(p.dir, name); keep(path) && p.secure() == nil {
			return path, true
		}
	}
	return "", false
}

// Store calls create with the path for a name in each of the cache's folders,
// until it succeeds, and returns that path.
func (c *Cache) Store(name string, create func(path string) error) (string, error) {
	var first error
	for _, p := range c.places {
		path, err := filepath.Join(p.dir, name), p.secure()
		if err == nil {
			err = os.MkdirAll(p.dir, 0o700)
		}
		if err == nil {
			err = create(path)
		}
		if err == nil {
			return path, nil
		}
		first = cmp.Or(first, err)
	}
	return "", fmt.Errorf("cannot write to the cache of compiled scripts, nor to a temporary folder: %w", first)
}

// Holds reports whether a path lies in the cache.
func (c *Cache) Holds(path string) bool {
	return slices.ContainsFunc(c.places, func(p place) bool { return strings.HasPrefix(path, p.dir) })
}
