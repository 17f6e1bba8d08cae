package tools

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/internal/toolkit/picture"
)

// ImageLimits bound the images that read returns. The zero value gives 2000 by
// 2000 pixels, 4.5 MB and a quality of 80.
type ImageLimits struct {
	// KeepSize turns resizing off.
	KeepSize bool
	// MaxWidth and MaxHeight are in pixels.
	MaxWidth, MaxHeight int
	// MaxBytes bounds the length in base64.
	MaxBytes    int
	JPEGQuality int
}

type readArgs struct {
	Path   string  `json:"path"`
	Offset float64 `json:"offset"`
	Limit  float64 `json:"limit"`
}

// Read returns the tool that reads a page of a text file, or an image.
func (s *Set) Read() agent.Tool {
	return s.readingFiles(newTool("read", func(ctx context.Context, args readArgs, _ agent.Call) (agent.Result, error) {
		result, err := s.read(ctx, args)
		if err != nil {
			return result, failure("read", args.Path, err)
		}
		return result, nil
	}))
}

func (s *Set) read(ctx context.Context, args readArgs) (agent.Result, error) {
	if args.Offset < 0 {
		return agent.Result{}, errors.New("offset counts lines from the start, so it cannot be negative")
	}
	file, path, err := s.openAlike(ctx, s.resolve(args.Path))
	if err != nil {
		return agent.Result{}, err
	}
	defer file.Close()
	sum := s.seen.newHash()
	content := bufio.NewReaderSize(io.TeeReader(file, sum), sniffSize)
	if head, _ := content.Peek(16); picture.Sniff(head) != "" {
		return s.readImage(args.Path, content)
	}
	if content, err = asText(content); err != nil {
		return agent.Result{}, err
	}
	page := page{first: count(args.Offset, 1), limit: count(args.Limit, math.MaxInt), masker: s.opts.masker}
	if _, err := content.WriteTo(&page); err != nil {
		return agent.Result{}, err
	}
	result, err := page.result()
	if err == nil {
		file := s.identity(path)
		s.seen.record(file, sum.Sum64(), page.whole || s.seen.whole(file, sum.Sum64()))
		result.StructuredContent = jsonx.Must(result.Content.Text())
	}
	return result, err
}

// openAlike opens path or, if that is missing, a file whose name looks the same.
func (s *Set) openAlike(ctx context.Context, path string) (io.ReadCloser, string, error) {
	file, err := s.open(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		for _, other := range lookalikes(path) {
			if file, err := s.open(ctx, other); err == nil {
				return file, other, nil
			}
		}
	}
	return file, path, err
}

func (s *Set) readImage(name string, file io.Reader) (agent.Result, error) {
	data, err := io.ReadAll(io.LimitReader(file, picture.MaxFileSize+1))
	if err != nil {
		return agent.Result{}, err
	}
	var limits ImageLimits
	if s.opts.Images != nil {
		limits = s.opts.Images()
	}
	image, note, err := picture.Prepare(data, picture.Limits(limits))
	if err != nil {
		return agent.Result{}, err
	}
	note = strings.TrimSpace("Image file " + name + " [" + image.MimeType + "]\n" + note)
	return agent.Result{
		Content:           ai.Contents{ai.Text{Text: note}, image},
		StructuredContent: jsonx.Must(map[string]string{"type": "image", "data": image.Data, "mimeType": image.MimeType, "note": note}),
	}, nil
}

// A page is a writer that keeps the wanted lines of a file and counts the others.
type page struct {
	first, limit int // the first line, from 1, and the most lines
	masker       func() mask.Masker

	kept     []byte // from the first line on, until it is over maxBytes
	size     int    // bytes from the first line on
	newlines int
	openLine bool // the last byte was no newline
	whole    bool // the result has all of the file
}

func (p *page) Write(chunk []byte) (int, error) {
	if len(chunk) == 0 {
		return 0, nil
	}
	rest := chunk
	for skip := p.first - 1 - p.newlines; skip > 0 && len(rest) > 0; skip-- {
		_, rest, _ = bytes.Cut(rest, []byte{'\n'})
	}
	p.size += len(rest)
	if len(p.kept) <= maxBytes {
		p.kept = append(p.kept, rest...)
	}
	p.newlines += bytes.Count(chunk, []byte{'\n'})
	p.openLine = chunk[len(chunk)-1] != '\n'
	return len(chunk), nil
}

func (p *page) result() (agent.Result, error) {
	total := p.newlines
	if p.openLine {
		total++
	}
	if p.first > max(total, 1) {
		return agent.Result{}, fmt.Errorf("offset %d is past its end: it has %s", p.first, plural(total, "line"))
	}
	available := total - p.first + 1
	text, shown := p.wholeLines()
	if shown == available {
		p.whole = p.first == 1
		return agent.TextResult(text), nil
	}
	if shown == 0 {
		return p.longLine(available), nil
	}
	text = strings.TrimSuffix(text, "\n")
	var info details
	if shown < p.limit {
		info.Truncation = newTruncation(text, shown, available, p.size)
	}
	next := p.first + shown
	return info.result(fmt.Sprintf("%s\n\n[Lines %d-%d of %d. The rest starts at offset=%d.]", text, p.first, next-1, total, next)), nil
}

// wholeLines returns as many lines as the limits allow.
func (p *page) wholeLines() (text string, lines int) {
	size := 0
	for line := range bytes.Lines(p.kept) {
		if lines == min(p.limit, maxLines) || size+len(line) > maxBytes {
			break
		}
		lines, size = lines+1, size+len(line)
	}
	return strings.ToValidUTF8(string(p.kept[:size]), "\uFFFD"), lines
}

// longLine returns the start of a line that alone is over the limit.
func (p *page) longLine(available int) agent.Result {
	text := clip(string(p.kept), maxBytes)
	text = text[:len(text)-p.masker().Unfinished(text)] // half of a credential would not be masked
	note := fmt.Sprintf("Line %d is cut after %d bytes. For more of it, use bash: sed -n %dp FILE | tail -c +%d | head -c %d", p.first, len(text), p.first, len(text)+1, maxBytes)
	if available > 1 {
		note += fmt.Sprintf(". The next line is at offset=%d.", p.first+1)
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	info := details{Truncation: newTruncation(text, 0, available, p.size)}
	info.Truncation.FirstLineExceedsLimit = true
	return info.result(text + "\n\n[" + note + "]")
}
