package web

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tau/tau/internal/workspace/config"
)

// maxFolders is how many subfolders the page lists.
const maxFolders = 1000

type foldersPage struct {
	frame
	Dir, Parent string
	Folders     []crumb
	Problem     string
}

// typedFolder resolves the path in a form, which may begin with ~ or be relative to the server's project.
func typedFolder(c call, home place) string {
	return filepath.Clean(config.ResolvePath(string(home), strings.TrimSpace(c.field("path"))))
}

// folders lets the user walk to a folder. It shows the names of folders, and nothing of files.
func (s *Server) folders(c call, home place) (err error) {
	page := foldersPage{Dir: filepath.Dir(string(home))}
	if c.field("path") != "" {
		page.Dir = typedFolder(c, home)
	}
	if page.frame, err = s.frame(c.ctx(), home, "Open a folder", "open"); err != nil {
		return err
	}
	if parent := filepath.Dir(page.Dir); parent != page.Dir {
		page.Parent = parent
	}
	entries, err := os.ReadDir(page.Dir)
	if err != nil {
		page.Problem = sentence(explain(err))
	}
	for _, entry := range entries {
		path := filepath.Join(page.Dir, entry.Name())
		isFolder := entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && checkFolder(path) == nil
		if isFolder && !strings.HasPrefix(entry.Name(), ".") && len(page.Folders) < maxFolders {
			page.Folders = append(page.Folders, crumb{entry.Name(), path})
		}
	}
	return c.page("folders", page)
}

// openFolder makes a folder a project, under the name that a terminal there would give its sessions.
func (s *Server) openFolder(c call, home place) error {
	dir, err := filepath.EvalSymlinks(typedFolder(c, home))
	if err = cmp.Or(err, checkFolder(dir)); err != nil {
		return err
	}
	return c.reply(outcome{Go: s.library.admit(dir).URL()})
}

func checkFolder(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, not a folder", short(path))
	}
	return err
}
