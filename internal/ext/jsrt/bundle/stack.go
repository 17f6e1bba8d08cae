package bundle

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-sourcemap/sourcemap"
)

// sourceMaps holds the maps read so far, by script. A script's name fixes its content.
var sourceMaps sync.Map // string → *sourcemap.Consumer

// MapStack rewrites the positions in a stack trace of either runtime from
// scripts in the cache to the files and lines that they were built from.
func (c *Cache) MapStack(stack string) string {
	for _, p := range c.places {
		stack = c.mapStackIn(p.dir, stack)
	}
	return stack
}

func (c *Cache) mapStackIn(dir, stack string) string {
	if !strings.Contains(stack, dir) {
		return stack
	}
	position := regexp.MustCompile(`(` + regexp.QuoteMeta(dir) + `[/\\][0-9a-f]+\.js):(\d+):(\d+)`)
	return position.ReplaceAllStringFunc(stack, func(match string) string {
		parts := position.FindStringSubmatch(match)
		line, _ := strconv.Atoi(parts[2])
		column, _ := strconv.Atoi(parts[3])
		consumer := sourceMapOf(parts[1])
		if consumer == nil {
			return match
		}
		file, _, line, column, ok := consumer.Source(line, column-1)
		if !ok {
			return match
		}
		return fmt.Sprintf("%s:%d:%d", c.sourcePath(file), line, column+1)
	})
}

func sourceMapOf(script string) *sourcemap.Consumer {
	if consumer, ok := sourceMaps.Load(script); ok {
		return consumer.(*sourcemap.Consumer)
	}
	data, err := os.ReadFile(script + ".map")
	if err != nil {
		return nil
	}
	consumer, err := sourcemap.Parse("", data)
	if err != nil {
		return nil
	}
	sourceMaps.Store(script, consumer)
	return consumer
}

// sourcePath returns the path for a source map's name of a source, which is a URL relative to the cache.
func (c *Cache) sourcePath(source string) string {
	if strings.HasPrefix(source, lateNamespace+":") || strings.HasPrefix(source, "<") {
		return "tau:loader"
	}
	path := filePath(source)
	if unescaped, err := url.PathUnescape(source); err == nil && path == source {
		path = unescaped
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	dir, _ := filepath.EvalSymlinks(c.dir)
	return filepath.Join(cmp.Or(dir, c.dir), path)
}
