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
	"sync"
	"time"
)

// unusedFor is how long the cache keeps a file that nothing reads.
const unusedFor = 30 * 24 * time.Hour

// dirExtension marks the folders that the cache has made, and so may remove.
const dirExtension = ".d"

// Cache is a folder of files named by a hash of all that they were made from.
// Deleting it loses nothing.
type Cache struct {
	dir   string
	salt  []byte
	prune sync.Once
}

// DefaultDir returns the folder for a Cache within the user's cache folder, or "" if there is none.
func DefaultDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "tau", "js")
}

// NewCache returns the cache in dir. If dir cannot be made, a new temporary folder stands in.
func NewCache(dir string) *Cache {
	if os.MkdirAll(dir, 0o700) != nil {
		dir, _ = os.MkdirTemp("", "tau-js-") // if this fails too, writing a script says why
	}
	return &Cache{dir: dir, salt: programStamp()}
}

// Dir returns the cache's folder.
func (c *Cache) Dir() string { return c.dir }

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
	if keep(name) {
		return name, nil
	}
	data, err := produce()
	if err != nil {
		return "", err
	}
	return name, c.write(name, data)
}

// DeriveDir is like DeriveFile for a folder. produce returns its files by their paths within it.
func (c *Cache) DeriveDir(produce func() (map[string][]byte, error), inputs ...[]byte) (string, error) {
	name := c.name(dirExtension, inputs...)
	if keep(name) {
		return name, nil
	}
	files, err := produce()
	if err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(c.dir, "*"+dirExtension)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	for file, data := range files {
		file = filepath.Join(partial, file)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, data, 0o600)); err != nil {
			return "", err
		}
	}
	if err := os.Rename(partial, name); err != nil && !keep(name) { // Another process may have been first.
		return "", err
	}
	return name, nil
}

func (c *Cache) name(extension string, inputs ...[]byte) string {
	hash := sha256.New()
	hash.Write(c.salt)
	for _, input := range inputs {
		hash.Write(binary.AppendUvarint(nil, uint64(len(input))))
		hash.Write(input)
	}
	return filepath.Join(c.dir, hex.EncodeToString(hash.Sum(nil)[:16])+extension)
}

// remember stores data with a checksum, because damaged bytecode would crash
// the engine. A failure only costs time at the next start.
func (c *Cache) remember(name string, data []byte) {
	_ = c.write(name, binary.BigEndian.AppendUint32(data[:len(data):len(data)], crc32.ChecksumIEEE(data)))
}

func (c *Cache) read(name string) ([]byte, bool) {
	data, err := os.ReadFile(name)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, false
	}
	return data[:end], keep(name)
}

func (c *Cache) writeScript(s script) (string, error) {
	name := c.name(".js", s.code, s.sourceMap)
	if err := c.write(name+".map", s.sourceMap); err != nil {
		return "", err
	}
	return name, c.write(name, s.code)
}

// write renames a whole file into place. It does not wait for the disk, which
// would make a first start several times slower.
func (c *Cache) write(name string, data []byte) (err error) {
	c.prune.Do(c.removeUnused)
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot write to the cache of compiled scripts: %w", err)
		}
	}()
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(c.dir, "*.tmp")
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
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > unusedFor {
			remove := os.Remove
			if filepath.Ext(entry.Name()) == dirExtension {
				remove = os.RemoveAll
			}
			_ = remove(filepath.Join(c.dir, entry.Name()))
		}
	}
}
