package mcpclient

import (
	"context"
	"fmt"

	"github.com/tau/tau/internal/base/jsonfile"
)

// fileMode is private, because headers and variables hold secrets.
const fileMode = 0o600

// Save adds a server to the file that is its Source, in place of any with its name.
func Save(ctx context.Context, entry Entry) error {
	if err := entry.Check(); err != nil {
		return err
	}
	return jsonfile.Update(ctx, entry.Source, fileMode, func(doc *jsonfile.Doc) error {
		return doc.Set([]string{serversKey, entry.Name}, entry.Config)
	})
}

// Remove removes a server from a file.
func Remove(ctx context.Context, path, name string) error {
	return jsonfile.Update(ctx, path, fileMode, func(doc *jsonfile.Doc) error {
		if !doc.Delete(serversKey, name) {
			return fmt.Errorf("%s has no server %q", path, name)
		}
		return nil
	})
}

// Adjust sets one member of a server in a file.
func Adjust(ctx context.Context, path, name, member string, value any) error {
	return jsonfile.Update(ctx, path, fileMode, func(doc *jsonfile.Doc) error {
		return doc.Set([]string{serversKey, name, member}, value)
	})
}
