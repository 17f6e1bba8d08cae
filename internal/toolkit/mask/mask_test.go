package mask

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
)

const key = "sk-made-up-0123456789-sk"

func TestMasksLongValuesAndNoPlaceholders(t *testing.T) {
	m := New(map[string]string{key: "A KEY", key + "-longer": "B", "ollama": "C"})
	got := strings.Fields(m.Text("ollama " + key + " " + key + "-longer"))
	if len(got) != 3 || got[0] != "ollama" || !strings.HasPrefix(got[1], "[secret:A_KEY:") || Find(got[2]) != got[2] || !strings.Contains(got[2], ":B:") {
		t.Errorf("got %q", got)
	}
}

func TestJSONStaysValid(t *testing.T) {
	quoted, digits := `made"up\0123456789`, "12345678901234567890"
	m := New(map[string]string{quoted: "Q", digits: "D"})
	got := string(m.JSON([]byte(`{"z":["made\"up\\0123456789"],"a":12345678901234567890}`)))
	if want := `{"z":["` + m.Text(quoted) + `"],"a":12345678901234567890}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAStreamIsMaskedHoweverItIsSplit(t *testing.T) {
	m := New(map[string]string{key: "KEY"})
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{key, key[:9], key[2:], "s", "\n", "é"})).Draw(t, "pieces"), "")
		var out strings.Builder
		w := m.Writer(&out)
		for rest := text; rest != ""; {
			size := rapid.IntRange(1, len(rest)).Draw(t, "size")
			_, _ = io.WriteString(w, rest[:size])
			rest = rest[size:]
		}
		if err := w.Flush(); err != nil || out.String() != m.Text(text) {
			t.Fatalf("got %q, %v; want %q", out.String(), err, m.Text(text))
		}
	})
}

func TestOnlyHeadersWithSecretNamesAreKnown(t *testing.T) {
	var known Known
	known.AddIfSecret("Authorization", "Bearer "+key)
	known.AddIfSecret("X-Api-Key", key)
	known.AddIfSecret("TOKEN_FILE", "/a/path/that/is/long/enough")
	if all := known.All(); len(all) != 1 || all[key] != "Authorization" {
		t.Errorf("got %v", all)
	}
}

func FuzzNoValueGetsThrough(f *testing.F) {
	f.Add("a ", key[:9], uint8(5))
	f.Add(key[:len(key)-2], "[secret:", uint8(1))
	m := New(map[string]string{key: "KEY", key + "-longer": "LONGER"})
	f.Fuzz(func(t *testing.T, before, after string, size uint8) {
		text := before + key + after
		var out strings.Builder
		w := m.Writer(&out)
		for piece := range slices.Chunk([]byte(text), int(size)+1) {
			_, _ = w.Write(piece)
		}
		if all := fmt.Sprint(w.Flush(), out.String(), m.Text(text), string(m.JSON(jsonx.Must(text)))); strings.Contains(all, key) {
			t.Errorf("the value is in %q", all)
		}
		if restored, err := m.Restore(m.Text(text), text); Find(text) == "" && (err != nil || restored != text) {
			t.Errorf("restored %q, %v", restored, err)
		}
	})
}
