package session

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// How much text an [Info] holds, in bytes. It is what keeps a long list small.
const (
	maxFirstMessage = 300
	maxInfoText     = 2000
)

// Info describes a session file for a list.
type Info struct {
	Header   Header
	Path     string
	Name     string
	Modified time.Time // of the last user or assistant message
	Messages int
	// FirstMessage is the start of what the user said first.
	FirstMessage string
	// FirstAfterFork is like it, but leaves out what was copied from the parent session. It is empty without one.
	FirstAfterFork string
	// Text is the start of what the user and the model said; [ReadText] gives all of it.
	Text string
	// Subagent says that another agent started the session.
	Subagent bool

	size    int64
	written time.Time
}

// List describes the sessions in dir and in the folders directly below it,
// latest first. It passes over other files. The result of an earlier call, as
// known, saves it reading the files that have not changed.
func List(ctx context.Context, dir string, known ...Info) ([]Info, error) {
	paths, err := files(dir)
	if err != nil {
		return nil, err
	}
	byPath := make(map[string]*Info, len(known))
	for i := range known {
		byPath[known[i].Path] = &known[i]
	}
	return describeAll(ctx, paths, byPath), ctx.Err()
}

// ListPages is [List] in pages of growing size, for showing the start of a long
// list at once. The files that were written last come first.
func ListPages(ctx context.Context, dir string) iter.Seq2[[]Info, error] {
	const firstPage, largestPage = 100, 2000
	return func(yield func([]Info, error) bool) {
		paths, err := files(dir)
		if err != nil {
			yield(nil, err)
			return
		}
		sortByWriting(paths)
		for size := firstPage; len(paths) > 0; size = min(2*size, largestPage) {
			page := paths[:min(size, len(paths))]
			paths = paths[len(page):]
			if !yield(describeAll(ctx, page, nil), ctx.Err()) || ctx.Err() != nil {
				return
			}
		}
	}
}

func describeAll(ctx context.Context, paths []string, known map[string]*Info) []Info {
	infos := make([]Info, len(paths))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(paths), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			buffer := make([]byte, scanBuffer)
			for i := next.Add(1) - 1; int(i) < len(paths) && ctx.Err() == nil; i = next.Add(1) - 1 {
				infos[i] = describe(paths[i], known[paths[i]], buffer)
			}
		})
	}
	workers.Wait()
	infos = slices.DeleteFunc(infos, func(info Info) bool { return info.Path == "" })
	slices.SortFunc(infos, func(a, b Info) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(b.Path, a.Path)) })
	return infos
}

// describe returns the zero Info for a file that is no session.
func describe(path string, known *Info, buffer []byte) Info {
	if known != nil {
		if stat, err := os.Stat(path); err == nil && stat.Size() == known.size && stat.ModTime().Equal(known.written) {
			return *known
		}
	}
	var info Info
	start := headerSearch{path: path}
	stat, err := eachLine(path, buffer, func(line []byte) bool {
		if !start.found {
			if more := start.next(line); !start.found {
				return more
			}
			info = Info{Header: start.header, Path: path, Modified: start.header.Created()}
		}
		info.add(line)
		return true
	})
	if err != nil {
		return Info{}
	}
	info.size, info.written = stat.Size(), stat.ModTime()
	return info
}

func (info *Info) add(line []byte) {
	h, ok := parseHead(line)
	if !ok {
		return
	}
	switch Type(h.kind) {
	case TypeName:
		var data Name
		if jsonx.Unmarshal(line, &data) == nil {
			info.Name = oneLine(data.Name)
		}
	case TypeCustom:
		info.Subagent = info.Subagent || info.Text == "" && namesSubagent(line, info.Header.ID)
	case TypeMessage:
		info.Messages++
		if h.isSpeech() {
			info.addSpeech(h, line)
		}
	}
}

func (info *Info) addSpeech(h head, line []byte) {
	if at := h.time(); at > 0 {
		info.Modified = time.UnixMilli(at)
	}
	isFirst := info.FirstMessage == "" && string(h.role) == "user"
	isFirstOwn := info.Header.ParentSession != "" && info.FirstAfterFork == "" && string(h.role) == "user" && info.Modified.After(info.Header.Created())
	room := maxInfoText - len(info.Text)
	if !isFirst && !isFirstOwn && room <= 0 {
		return
	}
	text := speech(line)
	if isFirst {
		info.FirstMessage = clip(text, maxFirstMessage)
	}
	if isFirstOwn {
		info.FirstAfterFork = clip(text, maxFirstMessage)
	}
	if text != "" && room > 0 {
		info.Text += clip(text, room) + "\n"
	}
}

// clip returns a copy of at most size bytes of text.
func clip(text string, size int) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), size)], ""))
}

func (h head) isSpeech() bool { return string(h.role) == "user" || string(h.role) == "assistant" }

// speech returns the text of the message on a line, or "" if the line is damaged.
func speech(line []byte) string {
	var wire struct {
		Message struct {
			Content ai.Contents `json:"content"`
		} `json:"message"`
	}
	_ = jsonx.Unmarshal(line, &wire)
	return wire.Message.Content.Text()
}

// ReadText calls visit with the text of each user and assistant message in a
// file, on any branch, until it returns false.
func ReadText(path string, visit func(text string) bool) error {
	_, err := eachLine(path, nil, func(line []byte) bool {
		h, ok := parseHead(line)
		return !ok || !h.isSpeech() || visit(speech(line))
	})
	return err
}

// ReadAllText is like [ReadText], but also gives the commands and paths of tools' calls, their results,
// and the user's own commands with their output.
func ReadAllText(path string, visit func(text string) bool) error {
	_, err := eachLine(path, nil, func(line []byte) bool {
		if h, ok := parseHead(line); !ok || Type(h.kind) != TypeMessage || string(h.role) == "system" {
			return true
		}
		type shown struct {
			Content ai.Contents `json:"content"`
			Command string      `json:"command"`
			Output  string      `json:"output"`
		}
		var wire struct {
			Message shown `json:"message"`
		}
		_ = jsonx.Unmarshal(line, &wire) // a damaged line has no text
		texts := []string{wire.Message.Content.Text(), wire.Message.Command, wire.Message.Output}
		for _, call := range wire.Message.Content.ToolCalls() {
			for _, name := range []string{"command", "path"} {
				text, _ := jsonx.Tag(call.Arguments, name) // most calls have only one of them
				texts = append(texts, text)
			}
		}
		return !slices.ContainsFunc(texts, func(text string) bool { return text != "" && !visit(text) })
	})
	return err
}

// eachLine calls visit with each line of a file that is not blank, until it returns false.
func eachLine(path string, buffer []byte, visit func(line []byte) bool) (fs.FileInfo, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r, _ := decoded(file, stat.Size())
	lines := scanLines(r, buffer)
	for lines.Scan() {
		if text, _ := trimLine(lines.Bytes()); len(text) > 0 && !visit(text) {
			break
		}
	}
	return stat, lines.Err()
}
