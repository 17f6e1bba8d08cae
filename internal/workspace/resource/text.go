package resource

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/workspace/config"
)

// maxFileSize is far more than fits in any model's context.
const maxFileSize = 8 << 20

var errFolder = errors.New("it is a folder")

// readText returns the text of a regular file. One that is not UTF-8 is named, and serves as far as it can be read.
func readText(path string, problems *diagnostics) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return "", errFolder
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return "", fmt.Errorf("it is over the limit of %d MB", maxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	text := textfile.Decode(data)
	if strings.ContainsRune(text, 0) {
		return "", errors.New("it is not text; save it as UTF-8")
	}
	if line := textfile.InvalidLine(textfile.Exact(data)); line > 0 {
		problems.add(Warning, path, "line %d is not UTF-8, so the model gets \uFFFD for some characters; save the file as UTF-8", line)
	}
	return strings.ReplaceAll(text, "\r", "\n"), err
}

// cause returns an error without the path, which a diagnostic has already.
func cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}

// firstFile reads the first of some files that exists.
func firstFile(paths []string, problems *diagnostics) (File, bool) {
	for _, path := range paths {
		text, err := readText(path, problems)
		if err == nil {
			return File{path, text}, true
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errFolder) {
			problems.add(Warning, path, "not loaded: %v", cause(err))
		}
	}
	return File{}, false
}

// contextFiles returns the user's instructions, then those of each folder down to the working directory.
func contextFiles(opts Options, problems *diagnostics) (files []File) {
	var found []File
	var inner []string // the folders of found
	for _, dir := range append(ancestors(opts.Cwd), opts.AgentDir) {
		paths := []string{"AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"}
		for i, name := range paths {
			paths[i] = filepath.Join(dir, name)
		}
		if dir != opts.AgentDir {
			paths = slices.DeleteFunc(paths, func(path string) bool { return leadsAstray(path, problems) })
		}
		if file, ok := firstFile(paths, problems); ok && !isOuterCheckout(dir, inner) {
			found, inner = append(found, file), append(inner, dir)
		}
	}
	for _, file := range slices.Backward(found) {
		// The same text twice comes from a link or a copy.
		if strings.TrimSpace(file.Content) != "" && !slices.ContainsFunc(files, func(f File) bool { return f.Content == file.Content }) {
			files = append(files, file)
		}
	}
	return files
}

// leadsAstray reports whether a context file is a link to something that is
// neither Markdown nor a visible file in its own folder. Context files need no
// trust, so a cloned repository could otherwise have ~/.ssh/id_rsa sent to the provider.
func leadsAstray(path string, problems *diagnostics) bool {
	if _, err := os.Readlink(path); err != nil {
		return false
	}
	target, err := filepath.EvalSymlinks(path)
	name := strings.ToLower(filepath.Base(target))
	if err != nil || slices.ContainsFunc([]string{".md", ".mdc", ".markdown", "rules"}, func(end string) bool { return strings.HasSuffix(name, end) }) {
		return false
	}
	dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
	if inner, err := filepath.Rel(dir, target); err == nil && !strings.Contains("/"+filepath.ToSlash(inner), "/.") {
		return false
	}
	problems.add(Warning, path, "not loaded: it is a link to %s, whose name does not end in .md", target)
	return true
}

func systemPrompts(opts Options, problems *diagnostics) (system File, appended []File) {
	saved := func(name string) (File, bool) {
		var paths []string
		for _, scope := range opts.scopes() {
			paths = append(paths, filepath.Join(scope.dir, name))
		}
		file, _ := firstFile(paths, problems)
		if strings.TrimSpace(file.Content) == "" {
			return File{}, false
		}
		return file, true
	}
	if opts.SystemPrompt != "" {
		system = textOrFile(opts.Cwd, opts.SystemPrompt, problems)
	} else {
		system, _ = saved("SYSTEM.md")
	}
	for _, argument := range opts.AppendSystemPrompt {
		appended = append(appended, textOrFile(opts.Cwd, argument, problems))
	}
	if appended == nil {
		if file, ok := saved("APPEND_SYSTEM.md"); ok {
			appended = []File{file}
		}
	}
	return system, appended
}

// textOrFile returns the content of the file that an argument names, or else the argument.
func textOrFile(cwd, argument string, problems *diagnostics) File {
	path := config.ResolvePath(cwd, argument)
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		if extension := filepath.Ext(argument); (extension == ".md" || extension == ".txt") && !strings.ContainsAny(argument, " \n") {
			problems.add(Warning, path, "there is no such file, so its name is taken as the prompt's text")
		}
		return File{Content: argument}
	}
	read := func(path string) (string, error) { return readText(path, problems) }
	if info.Mode()&fs.ModeNamedPipe != 0 {
		read = textfile.Read // a shell's <(command)
	}
	text, err := read(path)
	if err != nil {
		problems.add(Error, path, "cannot read the system prompt: %v", cause(err))
	}
	return File{path, text}
}
