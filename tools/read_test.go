package tools_test

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/tools"
)

func TestReadPages(t *testing.T) {
	p := newProject(t, files{"f": "one\ntwo\nthree\n", "empty": "", "open": "a\nb"})
	p.want(p.Read(), args{"path": "f"}, "one\ntwo\nthree\n")
	p.want(p.Read(), args{"path": "f", "offset": 0, "limit": 1e30}, "one\ntwo\nthree\n")
	p.want(p.Read(), args{"path": "f", "offset": 2, "limit": 1}, "two\n\n[Lines 2-2 of 3. The rest starts at offset=3.]")
	p.want(p.Read(), args{"path": "f", "offset": 3, "limit": 1}, "three\n")
	p.want(p.Read(), args{"path": "open", "offset": 2}, "b")
	p.want(p.Read(), args{"path": "empty"}, "")
	p.fails(p.Read(), args{"path": "f", "offset": 4}, "3 lines")
}

func TestPagesOfALargeFileAddUpToIt(t *testing.T) {
	for by, content := range map[string]string{
		"lines": strings.Repeat("é\n", 4500),
		"bytes": strings.Repeat(strings.Repeat("é", 100)+"\n", 700),
	} {
		p := newProject(t, files{"f": content})
		var all string
		for offset := 1; ; {
			result := p.call(p.Read(), args{"path": "f", "offset": offset})
			if result.Details == nil {
				all += result.Content.Text()
				break
			}
			var details struct {
				Truncation struct {
					Content     string `json:"content"`
					TruncatedBy string `json:"truncatedBy"`
					OutputLines int    `json:"outputLines"`
				} `json:"truncation"`
			}
			if err := jsonx.Unmarshal(result.Details, &details); err != nil || details.Truncation.TruncatedBy != by || len(details.Truncation.Content) > 50<<10 {
				t.Fatalf("%v: %.100s", err, result.Details)
			}
			all, offset = all+details.Truncation.Content+"\n", offset+details.Truncation.OutputLines
		}
		if all != content {
			t.Errorf("cut by %s: got %d bytes, want %d", by, len(all), len(content))
		}
	}
}

func TestReadShowsTheStartOfALongLine(t *testing.T) {
	p := newProject(t, files{"f": "x" + strings.Repeat("é", 40_000) + "\nnext\n"})
	text, note, _ := strings.Cut(p.ok(p.Read(), args{"path": "f"}), "\n\n")
	if text != "x"+strings.Repeat("é", 25_599) || !strings.Contains(note, "offset=2") {
		t.Errorf("got %d bytes and %q", len(text), note)
	}
}

func TestReadFilesAsPeopleSaveThem(t *testing.T) {
	p := newProject(t, files{
		"bom": "\ufeffhé", "le": "\xff\xfeh\x00\xe9\x00", "be": "\xfe\xff\x00h\x00\xe9", "latin": "h\xe9", "blob": "a\x00b",
		"Shot at 9.41\u202fAM.txt": "found", "dir/f": "",
	})
	for _, name := range []string{"bom", "le", "be"} {
		p.want(p.Read(), args{"path": name}, "hé")
	}
	p.want(p.Read(), args{"path": "latin"}, "h\uFFFD")
	p.want(p.Read(), args{"path": "Shot at 9.41 AM.txt"}, "found")
	p.fails(p.Read(), args{"path": "blob"}, "binary")
	p.fails(p.Read(), args{"path": "dir"}, "directory")
	p.fails(p.Read(), args{"path": "missing"}, "cannot read missing")
}

func TestReadKnowsAnImageByItsContent(t *testing.T) {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 40, 20))); err != nil {
		t.Fatal(err)
	}
	p := newProject(t, files{"picture.dat": data.String(), "cut.png": data.String()[:50], "text.png": "words"})
	p.Set = tools.New(tools.Options{Dir: p.dir, Images: func() tools.ImageLimits { return tools.ImageLimits{MaxWidth: 10} }})
	content := p.call(p.Read(), args{"path": "picture.dat"}).Content
	if images := content.Images(); len(images) != 1 || images[0].MimeType != "image/png" || !strings.Contains(content.Text(), "10x5") || !strings.Contains(content.Text(), "picture.dat") {
		t.Errorf("got %v", content)
	}
	p.fails(p.Read(), args{"path": "cut.png"}, "damaged")
	p.want(p.Read(), args{"path": "text.png"}, "words")
}
