// Package trash moves a file to where the user can get it back. The Go libraries
// for this need cgo on macOS, or use a folder there that Finder does not show.
package trash

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const programTimeout = 10 * time.Second

// Move puts a file in the trash. If it cannot, the file stays where it is.
func Move(path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	// The user's own program knows best, for example about other volumes. macOS has one.
	if moveWith(path, "trash", path) == nil {
		return nil
	}
	if runtime.GOOS == "windows" {
		const script = `Add-Type -AssemblyName Microsoft.VisualBasic; ` +
			`[Microsoft.VisualBasic.FileIO.FileSystem]::DeleteFile($env:TAU_TRASH, 'OnlyErrorDialogs', 'SendToRecycleBin')`
		err = moveWith(path, "powershell", "-NoProfile", "-NonInteractive", "-Command", script)
	} else {
		err = moveToHomeTrash(path)
	}
	if err != nil {
		return fmt.Errorf("cannot move %s to the trash: %w", path, err)
	}
	return nil
}

// moveWith runs a program that is to take path away.
func moveWith(path, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), programTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "TAU_TRASH="+path)
	err := cmd.Run()
	if !exists(path) {
		return nil
	}
	return errors.Join(err, fmt.Errorf("%s left the file in place", program))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// moveToHomeTrash follows the FreeDesktop.org Trash specification, or on macOS uses ~/.Trash.
func moveToHomeTrash(path string) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	if runtime.GOOS == "darwin" {
		target, err := reserve(filepath.Join(home, ".Trash"), filepath.Base(path), "", "")
		if err != nil {
			return err
		}
		return removeOnError(target, moveFile(path, target))
	}
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		data = filepath.Join(home, ".local", "share")
	}
	files := filepath.Join(data, "Trash", "files")
	if err := os.MkdirAll(files, 0o700); err != nil {
		return err
	}
	const suffix = ".trashinfo"
	origin := fmt.Sprintf("[Trash Info]\nPath=%s\nDeletionDate=%s\n", (&url.URL{Path: path}).EscapedPath(), time.Now().Format("2006-01-02T15:04:05"))
	info, err := reserve(filepath.Join(data, "Trash", "info"), filepath.Base(path), suffix, origin)
	if err != nil {
		return err
	}
	return removeOnError(info, moveFile(path, filepath.Join(files, strings.TrimSuffix(filepath.Base(info), suffix))))
}

// reserve makes a new file in dir, with a number in front of the name if that is taken.
func reserve(dir, name, suffix, content string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	for n, path := 2, filepath.Join(dir, name+suffix); ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			path = filepath.Join(dir, strconv.Itoa(n)+"-"+name+suffix)
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.WriteString(content)
		return path, removeOnError(path, errors.Join(err, file.Close()))
	}
}

// moveFile renames a file, or copies it if the target is on another volume.
func moveFile(from, to string) error {
	if os.Rename(from, to) == nil {
		return nil
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	if err = errors.Join(err, out.Sync(), out.Close()); err == nil {
		err = os.Remove(from)
	}
	return removeOnError(to, err)
}

func removeOnError(path string, err error) error {
	if err != nil {
		_ = os.Remove(path) // the first error is the one to report
	}
	return err
}
