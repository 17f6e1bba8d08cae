package jsonfile_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
)

type sample struct {
	Name  string   `json:"name"`
	Size  int      `json:"size"`
	Tags  []string `json:"tags"`
	Inner struct {
		On bool `json:"on"`
	} `json:"inner"`
}

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\n\"name\": \"Grüße\",\n\"size\": 3\n}"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":               clean,
		"BOM and CRLF":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":              utf16,
		"comments, commas":    "/* mine */{\"name\": \"Grüße\", // why\n\"size\": 3,} // end",
		"Latin-1 comment":     "// caf\xe9\n" + clean,
		"number with a point": `{"name": "Grüße", "size": 0.3e1}`,
		"repeated key":        `{"size": 1, "name": "Grüße", "size": 3}`,
	} {
		var got sample
		if err := jsonfile.Read(save(t, text), &got); err != nil || got.Name != "Grüße" || got.Size != 3 {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBlankAndMissingFilesKeepDefaults(t *testing.T) {
	for _, path := range []string{save(t, ""), save(t, " // nothing yet"), filepath.Join(t.TempDir(), "none")} {
		got := sample{Size: 7}
		if err := jsonfile.Read(path, &got); err != nil || got.Size != 7 {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestUnreadableFilesAreNamedAndKept(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2\n}":   "f.json: line 3",
		"{\n\"key\": sk-secret\n}":   "f.json: line 2",
		"{\n\"a\": “sk-secret”}":     "line 2, column 6: invalid character '“'",
		"\n[1]":                      "f.json: line 2: expected an object",
		"{\n\n\"name\":\"caf\xe9\"}": "line 3: not valid UTF-8",
	} {
		path := save(t, text)
		update := jsonfile.Update(t.Context(), path, 0o600, func(doc *jsonfile.Doc) error { return doc.Set([]string{"x"}, 1) })
		for _, err := range []error{jsonfile.Read(path, new(sample)), update} {
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
				t.Errorf("%q: got %v, want %q", text, err, want)
			}
		}
		if content(t, path) != text {
			t.Errorf("%q was overwritten", text)
		}
	}
}

func TestWrongTypesAreNamedAndTheRestApplies(t *testing.T) {
	got := sample{Size: 7}
	err := jsonfile.Read(save(t, "{\n\"size\": \"3\",\n\"tags\": [\"a\", 2, \"b\"],\n\"inner\": {\"on\": 1},\n\"name\": \"x\"}"), &got)
	if want := (sample{Name: "x", Size: 7, Tags: []string{"a", "b"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, want := range []string{"line 2: size: expected a whole number", "line 3: tags.1: expected text", "line 4: inner.on: expected true or false"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}

func TestUpdateChangesNothingElse(t *testing.T) {
	set := func(value any, keys ...string) func(*jsonfile.Doc) error {
		return func(doc *jsonfile.Doc) error { return doc.Set(keys, value) }
	}
	remove := func(key string) func(*jsonfile.Doc) error {
		return func(doc *jsonfile.Doc) error { doc.Delete(key); return nil }
	}
	for _, test := range []struct {
		before string
		change func(*jsonfile.Doc) error
		after  string
	}{
		{"", set(true, "a", "b"), "{\n  \"a\": {\n    \"b\": true\n  }\n}\n"},
		{"// top\n{\n\t\"a\": 1.50 // why\n}\n", set("x", "b"), "// top\n{\n\t\"a\": 1.50, // why\n\t\"b\": \"x\"\n}\n"},
		{"{\r\n  \"a\": /* old */ 1,\r\n}\r\n", set(2, "a"), "{\r\n  \"a\": /* old */ 2,\r\n}\r\n"},
		{"{\n  \"a\": 1,\n  \"b\": 2\n}\n", remove("b"), "{\n  \"a\": 1\n}\n"},
		{"{\n  \"a\": 1, // of a\n  \"b\": 2,\n  \"c\": 3\n}\n", remove("b"), "{\n  \"a\": 1, // of a\n  \"c\": 3\n}\n"},
		{"{\"a\": 1 ,\"b\": 2}\n", remove("b"), "{\"a\": 1 }\n"},
	} {
		path := save(t, test.before)
		if err := jsonfile.Update(t.Context(), path, 0o600, test.change); err != nil || content(t, path) != test.after {
			t.Errorf("%q became %q, %v; want %q", test.before, content(t, path), err, test.after)
		}
	}
}

// Pi reads only standard JSON, so edits must keep a standard file standard.
func TestEditsAgreeWithAMapAndStayStandard(t *testing.T) {
	testenv.Seed()
	rapid.Check(t, func(r *rapid.T) {
		path, want := save(t, ""), map[string]any{}
		err := jsonfile.Update(t.Context(), path, 0o600, func(doc *jsonfile.Doc) error {
			for range rapid.IntRange(1, 12).Draw(r, "edits") {
				key := rapid.SampledFrom([]string{"a", "b.c", `q"/`, "é"}).Draw(r, "key")
				if rapid.Bool().Draw(r, "delete") {
					delete(want, key)
					doc.Delete(key)
					continue
				}
				want[key] = rapid.SampledFrom([]any{1.0, "// text", []any{true}, map[string]any{"k": "v"}}).Draw(r, "value")
				if err := doc.Set([]string{key}, want[key]); err != nil {
					return err
				}
			}
			want["last"] = true
			return doc.Set([]string{"last"}, true)
		})
		var got map[string]any
		if err = errors.Join(err, jsonx.Unmarshal([]byte(content(t, path)), &got)); err != nil || !reflect.DeepEqual(got, want) {
			r.Fatalf("got %s, %v; want %v", content(t, path), err, want)
		}
	})
}

func TestWritersLoseNothingEvenBehindADeadLock(t *testing.T) {
	path := save(t, "{}")
	long := time.Now().Add(-time.Hour)
	if err := errors.Join(os.Mkdir(path+".lock", 0o700), os.Chtimes(path+".lock", long, long)); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() {
			if err := jsonfile.Update(t.Context(), path, 0o600, func(doc *jsonfile.Doc) error { return doc.Set([]string{fmt.Sprint(i)}, i) }); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	var got map[string]int
	left, _ := os.ReadDir(filepath.Dir(path))
	if err := jsonfile.Read(path, &got); err != nil || len(got) != 12 || len(left) != 1 {
		t.Errorf("got %v, %v, files %v", got, err, left)
	}
}

func TestALiveLockIsRespected(t *testing.T) {
	path := save(t, "{}")
	if err := os.Mkdir(path+".lock", 0o700); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	err := jsonfile.Update(ctx, path, 0o600, func(*jsonfile.Doc) error { return errors.New("the lock was ignored") })
	if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "f.json.lock") {
		t.Error(err)
	}
}
