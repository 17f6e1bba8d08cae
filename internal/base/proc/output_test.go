package proc

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tau/tau/internal/dev/testenv"
)

func TestTail(t *testing.T) {
	for input, want := range map[string]Tail{
		"":                  {},
		"a\nb\nc\n":         {Text: "a\nb\nc\n", Lines: 3, TotalLines: 3},
		"a\nb\nc\nd":        {Text: "b\nc\nd", Lines: 3, TotalLines: 4, Truncated: true},
		"123456\n123456\n":  {Text: "123456", Lines: 1, TotalLines: 2, Truncated: true},
		"ééééééx":           {Text: "ééééx", Lines: 1, TotalLines: 1, Truncated: true, Partial: true},
		"0123456789abc\n\n": {Text: "56789abc\n", Lines: 2, TotalLines: 2, Truncated: true, Partial: true},
	} {
		output := &Output{MaxLines: 3, MaxBytes: 10, SpillDir: t.TempDir()}
		_, _ = output.Write([]byte(input))
		output.Close()
		got := output.Tail()
		if want.TotalBytes, want.Path = len(input), got.Path; got != want {
			t.Errorf("%q: got %+v", input, got)
		}
	}
}

func TestOutputLosesNothingHoweverItIsSplit(t *testing.T) {
	dir := t.TempDir()
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		output := &Output{MaxLines: 4, MaxBytes: 16, SpillDir: dir}
		chunks := rapid.SliceOf(rapid.StringOf(rapid.SampledFrom([]rune("ab\né")))).Draw(t, "chunks")
		for _, chunk := range chunks {
			_, _ = output.Write([]byte(chunk))
		}
		output.Close()
		all, tail := strings.Join(chunks, ""), output.Tail()
		if !tail.Truncated {
			if tail.Text != all || tail.Path != "" {
				t.Fatalf("got %+v", tail)
			}
			return
		}
		if len(tail.Text) > 16 || tail.Lines > 4 || !utf8.ValidString(tail.Text) || !strings.HasSuffix(strings.TrimSuffix(all, "\n"), tail.Text) {
			t.Fatalf("got %+v", tail)
		}
		saved, _ := os.ReadFile(tail.Path)
		if info, _ := os.Stat(tail.Path); string(saved) != all || runtime.GOOS != "windows" && info.Mode() != 0o600 {
			t.Fatalf("the file has mode %v and holds %q", info.Mode(), saved)
		}
	})
}

func TestAGigabyteTakesBoundedMemoryAndDisk(t *testing.T) {
	output := &Output{MaxLines: 2000, MaxBytes: 50 << 10, SpillDir: t.TempDir()}
	chunk := []byte(strings.Repeat(strings.Repeat("x", 63)+"\n", 512))
	for range 1 << 30 / len(chunk) {
		_, _ = output.Write(chunk)
	}
	output.Close()
	tail := output.Tail()
	info, err := os.Stat(tail.Path)
	if err != nil || info.Size() != MaxSpill || tail.TotalBytes != 1<<30 || tail.PathError == "" || cap(output.recent) > 1<<20 {
		t.Errorf("%v: %d bytes seen, %d in memory, file %+v, %q", err, tail.TotalBytes, cap(output.recent), info, tail.PathError)
	}
}

func TestTailSurvivesAFileThatCannotBeMade(t *testing.T) {
	output := &Output{MaxLines: 1, MaxBytes: 10, SpillDir: filepath.Join(t.TempDir(), "missing")}
	_, _ = output.Write([]byte("a\nb\n"))
	if tail := output.Tail(); tail.Text != "b" || tail.Path != "" || tail.PathError == "" {
		t.Errorf("got %+v", tail)
	}
}
