package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/internal/toolkit/textdiff"
)

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

var errChanged = errors.New("it has changed since you last read it, and writing would discard that change. " +
	"Nothing was written. Read it again and keep what is new, or repeat this call to overwrite it anyway")

// Write returns the tool that creates or replaces a file. It refuses once to
// replace a file that has changed since the model last saw it, and keeps a copy
// of one that the model has not seen whole.
func (s *Set) Write() agent.Tool {
	return s.onFile(newTool("write", func(ctx context.Context, args writeArgs, _ agent.Call) (agent.Result, error) {
		result, err := s.write(ctx, args)
		if err != nil {
			return result, failure("write", args.Path, err)
		}
		return result, nil
	}))
}

func (s *Set) write(ctx context.Context, args writeArgs) (agent.Result, error) {
	if strings.HasSuffix(args.Path, "/") { // a file of that name would be in the way of the folder that is meant
		return agent.Result{}, errors.New("the path names a folder; writing a file makes its folders")
	}
	path := s.resolve(args.Path)
	file := s.identity(path)
	end, err := s.beginChange(ctx, file)
	if err != nil {
		return agent.Result{}, err
	}
	defer end()

	old, err := s.readFile(ctx, path, maxEditSize)
	exists := err == nil
	if !exists && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errors.ErrUnsupported) {
		return agent.Result{}, err
	}
	sum := s.seen.sum(old)
	if exists && s.changedUnseen(ctx, path, file, sum) {
		s.seen.record(file, sum, false)
		return agent.Result{}, errChanged
	}
	masker := s.opts.masker()
	content, kept, err := inFormatOf(old, args.Content, masker)
	if err != nil {
		return agent.Result{}, err
	}
	var copyPath string
	known := s.seen.whole(file, sum) && isShownAsItIs(old, masker)
	if len(old) > 0 && !known && !bytes.Equal(old, content) {
		if copyPath, err = atomicfile.KeepCopy(s.opts.OutputDir, path, old); err != nil {
			// Not wrapped, because the path in this error is the copy's.
			return agent.Result{}, errors.New("no copy of its old content can be kept; read all of it first, or use edit: " + err.Error())
		}
	}
	if err = ctx.Err(); err == nil {
		err = s.opts.Files.WriteFile(ctx, path, content)
	}
	if err != nil {
		s.dropNeedlessCopy(ctx, path, copyPath, old)
		return agent.Result{}, err
	}
	s.seen.record(file, s.seen.sum(content), true)

	result := agent.TextResult(writeReport(args.Path, len(content), kept, copyPath))
	if exists && len(old) <= textdiff.MaxSize && len(content) <= textdiff.MaxSize {
		if before, after := textfile.Decode(old), textfile.Decode(content); before != after && !strings.ContainsRune(before, 0) {
			result.Details = jsonx.Must(textdiff.Describe(args.Path, masker.Text(before), masker.Text(after), diffContext))
		}
	}
	return result, nil
}

// dropNeedlessCopy removes the copy of a file that a failed write has left as it was.
func (s *Set) dropNeedlessCopy(ctx context.Context, path, copyPath string, old []byte) {
	if copyPath == "" {
		return
	}
	if now, err := s.readFile(ctx, path, maxEditSize); err == nil && bytes.Equal(now, old) {
		os.Remove(copyPath)
	}
}

// isShownAsItIs reports whether reading a file tells the model all that it holds.
func isShownAsItIs(data []byte, masker mask.Masker) bool {
	text, _, err := decode(data)
	return err == nil && utf8.ValidString(text) && masker.Text(text) == text
}

func writeReport(path string, size int, kept []string, copyPath string) string {
	report := fmt.Sprintf("Wrote %s to %s.", plural(size, "byte"), path)
	if len(kept) > 0 {
		report += " It keeps its " + strings.Join(kept, " and ") + "; only a command changes that."
	}
	if copyPath != "" {
		report += fmt.Sprintf(" The old content is kept for %d days in %s", scratch.KeptDays, copyPath)
	}
	return report
}

// inFormatOf returns content as the file that now holds old stores its text, and names what that kept.
func inFormatOf(old []byte, content string, masker mask.Masker) (data []byte, kept []string, err error) {
	before, format, _ := decode(old) // what is not text has no lines to keep
	if content, err = masker.Restore(content, before); err != nil || content == "" {
		return nil, nil, err
	}
	if format.mark.Wide() {
		kept = append(kept, "UTF-16 encoding")
	} else if format.mark != "" {
		kept = append(kept, "byte order mark")
	}
	if format.mark != "" {
		content = strings.TrimPrefix(content, "\uFEFF")
	}
	after := keepLines(before, content, format)
	if strings.Count(after, "\r\n") > strings.Count(content, "\r\n") {
		kept = append(kept, "CRLF line ends")
	} else if format.crOnly && strings.Contains(content, "\n") {
		kept = append(kept, "CR line ends")
	}
	return format.encode(after), kept, checkCharacterSet(before, after)
}

// keepLines gives content the line ends of before, and the very bytes of the lines that it repeats.
func keepLines(before, content string, format format) string {
	crlf, valid := strings.Count(before, "\r\n"), utf8.ValidString(before)
	switch {
	case valid && crlf == 0 && !format.crOnly:
		return content // a model that sends CRLF here has a reason
	case valid && crlf == strings.Count(before, "\n"):
		return strings.ReplaceAll(format.normalize(content), "\n", "\r\n")
	}
	whole := passage{actual: before, typed: format.normalize(strings.ToValidUTF8(before, "\uFFFD")), lineEnd: lineEndAt(before, 0)}
	return whole.rewrite(format.normalize(content))
}
