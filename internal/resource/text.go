package resource

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/textfile"
)

// maxFileSize is far more than fits in any model's context.
const maxFileSize = 8 << 20

var errFolder = errors.New("it is a folder")

// readText returns the text of a regular file.
func readText(path string) (string, error) {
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
	text, err := textfile.Read(path)
	if strings.ContainsRune(text, 0) {
		return "", errors.New("it is not text; save it as UTF-8")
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
		text, err := readText(path)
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
	read := readText
	if info.Mode()&fs.ModeNamedPipe != 0 {
		read = textfile.Read // a shell's <(command)
	}
	text, err := read(path)
	if err != nil {
		problems.add(Error, path, "cannot read the system prompt: %v", cause(err))
	}
	return File{path, text}
}
