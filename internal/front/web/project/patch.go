package project

import (
	"bufio"
	"io"
	"iter"
	"strconv"
	"strings"
)

// maxPatchLine is how many bytes of one line of a diff are kept.
const maxPatchLine = 4096

// Change is what differs in one file.
type Change struct {
	Path    string
	OldPath string // set if the file was renamed
	State   string // "modified", "added", "deleted" or "renamed"
	Binary  bool
	// These count the whole diff. Lines includes the unchanged ones and the heads of hunks.
	Added, Removed, Lines int
	// Patch has the lines of the hunks that were asked for.
	Patch string
}

// Window is a run of lines.
type Window struct{ Skip, Count int }

// ReadPatch yields the files of a diff of git's, whose paths begin with a/ and b/. Of each
// it keeps only the lines in a window, so a diff of any size takes little memory.
func ReadPatch(diff io.Reader, window Window) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		var change *Change
		var kept strings.Builder
		finish := func() bool {
			defer kept.Reset()
			if change != nil {
				change.Patch = kept.String()
			}
			return change == nil || yield(*change)
		}
		for line := range cutLines(diff) {
			switch names, isStart := strings.CutPrefix(line, "diff --git "); {
			case isStart:
				if !finish() {
					return
				}
				// Unless lines about a rename follow, the two names are equally long.
				change = &Change{State: "modified", Path: strings.TrimPrefix(unquote(names[:len(names)/2]), "a/")}
			case change == nil:
			case change.Lines == 0 && !strings.HasPrefix(line, "@@"):
				change.readHeader(line)
			default:
				if change.Lines >= window.Skip && change.Lines-window.Skip < window.Count {
					kept.WriteString(line + "\n")
				}
				change.count(line)
			}
		}
		finish()
	}
}

func (c *Change) readHeader(line string) {
	if name, ok := strings.CutPrefix(line, "rename from "); ok {
		c.OldPath, c.State = unquote(name), "renamed"
	} else if name, ok := strings.CutPrefix(line, "rename to "); ok {
		c.Path = unquote(name)
	}
	switch {
	case strings.HasPrefix(line, "new file"):
		c.State = "added"
	case strings.HasPrefix(line, "deleted file"):
		c.State = "deleted"
	case strings.HasPrefix(line, "Binary files"):
		c.Binary = true
	}
}

func (c *Change) count(line string) {
	c.Lines++
	if strings.HasPrefix(line, "+") {
		c.Added++
	} else if strings.HasPrefix(line, "-") {
		c.Removed++
	}
}

// unquote reads a name that git may have written as a string of C.
func unquote(name string) string {
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// cutLines yields the start of each line, with an ellipsis in place of the rest.
func cutLines(r io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		for lines, skipping := bufio.NewReaderSize(r, maxPatchLine), false; ; {
			part, more, err := lines.ReadLine()
			line := string(part)
			if more {
				line = strings.ToValidUTF8(line, "") + "…"
			}
			if err != nil || !skipping && !yield(line) {
				return
			}
			skipping = more
		}
	}
}
