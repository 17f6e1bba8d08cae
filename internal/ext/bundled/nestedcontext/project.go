package nestedcontext

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/prompt"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/tools"
)

const (
	maxFileSize = 256 << 10
	// maxImports bounds the files that one set of context files brings along, however they nest.
	maxImports = 32
)

// A project reads instructions from within one tree of folders.
type project struct {
	session *harness.Session
	// dir is the working directory, and root the top of its repository or else dir again. Neither has links in it.
	dir, root string
	warned    map[string]bool
}

func newProject(session *harness.Session) *project {
	dir := resolved(session.Dir())
	p := &project{session: session, dir: dir, root: dir, warned: map[string]bool{}}
	home, _ := os.UserHomeDir() // A repository of dotfiles is not the project.
	for ; dir != filepath.Dir(dir) && dir != resolved(home); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			p.root = dir
			break
		}
	}
	return p
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func within(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// name returns a path from the working directory.
func (p *project) name(path string) string {
	relative, _ := filepath.Rel(p.dir, path) // Both are absolute.
	return filepath.ToSlash(relative)
}

// instructionsFor returns the context files of the folders that lead to some paths, the outer ones first, and their imports.
func (p *project) instructionsFor(ctx context.Context, paths []string) (files []prompt.File) {
	var folders []string
	for _, path := range paths {
		path = resolved(path)
		// The instructions of a dependency are for those who work on it.
		if !within(path, p.root) || slices.Contains(strings.Split(p.name(path), "/"), "node_modules") {
			continue
		}
		// Tau itself has loaded those of the working directory and above.
		for ; !within(p.dir, path); path = filepath.Dir(path) {
			folders = append(folders, path)
		}
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		names := []string{"AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"}
		if i := slices.IndexFunc(names, func(name string) bool { return isFile(filepath.Join(folder, name)) }); i >= 0 {
			files = p.appendFile(ctx, files, filepath.Join(folder, names[i]))
		}
	}
	return append(files, p.importsOf(ctx, files)...)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// importsOf returns the files that some import, and those that they import in turn, each once.
func (p *project) importsOf(ctx context.Context, files []prompt.File) []prompt.File {
	all, seen := slices.Clone(files), map[string]bool{}
	for _, file := range files {
		seen[resolved(file.Path)] = true
	}
	for i := 0; i < len(all); i++ {
		for _, mention := range mentions(all[i].Content) {
			path := resolved(from(filepath.Dir(all[i].Path), mention))
			if seen[path] || !isFile(path) { // as for @someone, or a package's name
				continue
			}
			if seen[path] = true; len(all)-len(files) == maxImports {
				p.warn(path, fmt.Errorf("more than %d files are imported", maxImports))
				return all[len(files):]
			}
			all = p.appendFile(ctx, all, path)
		}
	}
	return all[len(files):]
}

// mentions returns each @path in Markdown, outside of code and without the punctuation that follows it.
func mentions(markdown string) (paths []string) {
	prose := regexp.MustCompile("(?s)```.*?```|~~~.*?~~~|<!--.*?-->|`[^`\n]*`").ReplaceAllString(markdown, " ")
	for _, match := range regexp.MustCompile(`(?:^|[\s(*])@((?:\\ |\S)+)`).FindAllStringSubmatch(prose, -1) {
		path := strings.ReplaceAll(strings.TrimRight(match[1], ".,;:!?)*"), `\ `, " ")
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
			path = filepath.Join(home, path[len("~/"):])
		}
		paths = append(paths, path)
	}
	return paths
}

func (p *project) appendFile(ctx context.Context, files []prompt.File, path string) []prompt.File {
	text, err := p.read(ctx, path)
	if err != nil {
		p.warn(path, err)
	}
	if strings.TrimSpace(text) == "" {
		return files
	}
	return append(files, prompt.File{Path: path, Content: text})
}

// read refuses what may be a secret. Context files need no trust, so a cloned
// repository could otherwise have ~/.ssh/id_rsa or the user's .env sent to the provider.
func (p *project) read(ctx context.Context, path string) (string, error) {
	path = resolved(path)
	relative, _ := filepath.Rel(p.root, path)
	isHidden := strings.Contains("/"+filepath.ToSlash(relative), "/.")
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case !within(path, p.root):
		return "", errors.New("it is outside the project")
	case slices.Contains([]string{".md", ".mdc", ".markdown"}, extension):
	case isHidden:
		return "", errors.New("it is hidden, and not Markdown")
	case !p.session.Trusted():
		return "", errors.New("it is not Markdown, and the project is not trusted; /trust changes that")
	}
	// Through the tools' own files, what a sandbox hides stays hidden.
	files := p.session.ToolOptions().Files
	if files == nil {
		files = tools.LocalFiles{}
	}
	file, err := files.Open(ctx, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	switch text := textfile.Decode(data); {
	case err != nil:
		return "", err
	case len(data) > maxFileSize:
		return "", fmt.Errorf("it is over the limit of %d KB", maxFileSize>>10)
	case strings.ContainsRune(text, 0):
		return "", errors.New("it is not text; save it as UTF-8")
	case textfile.InvalidLine(textfile.Exact(data)) > 0:
		return "", fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", textfile.InvalidLine(textfile.Exact(data)))
	default:
		return strings.ReplaceAll(text, "\r", "\n"), nil
	}
}

// warn names a file once, though it is met at every turn.
func (p *project) warn(path string, err error) {
	if !p.warned[path] {
		p.warned[path] = true
		p.session.Warn(fmt.Sprintf("%s is not in the context: %v", path, err))
	}
}
