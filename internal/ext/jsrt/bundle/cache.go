package bundle

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// unusedFor is how long the cache keeps a file that nothing reads.
const unusedFor = 30 * 24 * time.Hour

// dirExtension marks the folders that the cache has made, and so may remove.
const dirExtension = ".d"

// Cache is a folder of files named by a hash of all that they were made from.
// Deleting it loses nothing.
type Cache struct {
	// dir is the first place. The paths in every source map are relative to it, wherever the map lies.
	dir       string
	places    []place
	salt      []byte
	prune     sync.Once
	releasing atomic.Bool
}

// DefaultDir returns the folder for a Cache within the user's cache folder, or "" if there is none.
func DefaultDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "tau", "js")
}

// NewCache returns the cache in dir, which may be "". What cannot be written there goes to a temporary folder.
func NewCache(dir string) *Cache {
	places := placesFor(dir)
	_ = os.MkdirAll(places[0].dir, 0o700) // so that its real path is the same now and later
	return &Cache{dir: places[0].dir, places: places, salt: programStamp()}
}

// programStamp tells builds of this program apart, since the compilers in it are inputs too.
func programStamp() []byte {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Append(nil, time.Now().UnixNano())
	}
	return fmt.Append(nil, info.Size(), info.ModTime().UnixNano())
}

// Derive returns what produce makes of inputs, and calls it only if the cache has no intact copy.
func (c *Cache) Derive(produce func() ([]byte, error), inputs ...[]byte) ([]byte, error) {
	name := c.name(".bin", inputs...)
	if data, ok := c.read(name); ok {
		return data, nil
	}
	data, err := produce()
	if err == nil {
		c.remember(name, data)
	}
	return data, err
}

// DeriveFile is like Derive for a file that another program reads. It returns the file's path.
func (c *Cache) DeriveFile(extension string, produce func() ([]byte, error), inputs ...[]byte) (string, error) {
	name := c.name(extension, inputs...)
	if path, ok := c.find(name); ok {
		return path, nil
	}
	data, err := produce()
	if err != nil {
		return "", err
	}
	return c.Store(name, func(path string) error { return c.write(path, data) })
}

// DeriveDir is like DeriveFile for a folder. produce returns its files by their paths within it.
func (c *Cache) DeriveDir(produce func() (map[string][]byte, error), inputs ...[]byte) (string, error) {
	name := c.name(dirExtension, inputs...)
	if path, ok := c.find(name); ok {
		return path, nil
	}
	files, err := produce()
	if err != nil {
		return "", err
	}
	return c.Store(name, func(path string) error { return writeDir(path, files) })
}

// writeDir renames a whole folder into place.
func writeDir(path string, files map[string][]byte) error {
	partial, err := os.MkdirTemp(filepath.Dir(path), "*"+dirExtension)
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	for file, data := range files {
		file = filepath.Join(partial, file)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, data, 0o600)); err != nil {
			return err
		}
	}
	if err := os.Rename(partial, path); err != nil && !keep(path) { // Another process may have been first.
		return err
	}
	return nil
}

func (c *Cache) name(extension string, inputs ...[]byte) string {
	hash := sha256.New()
	hash.Write(c.salt)
	for _, input := range inputs {
		hash.Write(binary.AppendUvarint(nil, uint64(len(input))))
		hash.Write(input)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16]) + extension
}

// remember stores data with a checksum, because damaged bytecode would crash
// the engine. A failure only costs time at the next start.
func (c *Cache) remember(name string, data []byte) {
	data = binary.BigEndian.AppendUint32(data[:len(data):len(data)], crc32.ChecksumIEEE(data))
	if older, ok := c.find(name); ok {
		_ = os.Remove(older) // in a spare, it would hide the new one
	}
	_, _ = c.Store(name, func(path string) error { return c.write(path, data) })
}

func (c *Cache) read(name string) ([]byte, bool) {
	path, found := c.find(name)
	if !found {
		return nil, false
	}
	data, err := os.ReadFile(path)
	c.releaseAfter(data)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, false
	}
	return data[:end], true
}

func (c *Cache) writeScript(s script) (string, error) {
	return c.Store(c.name(".js", s.code, s.sourceMap), func(path string) error {
		if err := c.write(path+".map", s.sourceMap); err != nil {
			return err
		}
		return c.write(path, s.code)
	})
}

// write renames a whole file into place. It does not wait for the disk, which
// would make a first start several times slower.
func (c *Cache) write(name string, data []byte) error {
	c.prune.Do(c.removeUnused)
	c.releaseAfter(data)
	file, err := os.CreateTemp(filepath.Dir(name), "*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if _, err := file.Write(data); err != nil {
		file.Close()
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// releaseAfter gives memory back to the system soon after a large file has passed. Making or loading
// one leaves several times its size behind, and Go would keep that for minutes, since an idle agent collects nothing.
func (c *Cache) releaseAfter(data []byte) {
	const large = 256 << 10
	if len(data) > large && c.releasing.CompareAndSwap(false, true) {
		time.AfterFunc(2*time.Second, func() {
			c.releasing.Store(false)
			debug.FreeOSMemory()
		})
	}
}

// keep reports whether a cached file is there, and renews its lease and that of its source map.
func keep(name string) bool {
	info, err := os.Stat(name)
	if err != nil || info.Size() == 0 && !info.IsDir() {
		return false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > 24*time.Hour {
		_ = os.Chtimes(name, now, now) // at worst the file is made again
		_ = os.Chtimes(name+".map", now, now)
	}
	return true
}

func (c *Cache) removeUnused() {
	for _, p := range c.places {
		if entries, err := os.ReadDir(p.dir); err == nil && p.secure() == nil {
			removeOld(p.dir, entries)
		}
	}
}

func removeOld(dir string, entries []os.DirEntry) {
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > unusedFor {
			remove := os.Remove
			if filepath.Ext(entry.Name()) == dirExtension {
				remove = os.RemoveAll
			}
			_ = remove(filepath.Join(dir, entry.Name()))
		}
	}
}
