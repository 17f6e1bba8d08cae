package bundle

import (
	"bytes"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/tau/tau/internal/base/textfile"
)

// On Node, calling what is no function fails with the words of the source: "purifier.clean is not a
// function". Code tells an expected failure from a real one by those words. Bundling renames variables,
// and the embedded engine names nothing at all. So each catch clause shows its error to the global function
// __tau_caught, if there is one, which can put the words right with [Cache.Callee].

var (
	catchLine  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^( *)\} catch \(([\w$]+)\) \{\n$`) })
	firstFrame = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s+at (?:.*? \()?(.+?):(\d+):(\d+)\)?$`) })
)

// showCaught adds the calls at the ends of lines, so that the source map stays true.
func showCaught(s script) []byte {
	_, mappings, _ := bytes.Cut(s.sourceMap, []byte(`"mappings": "`))
	out := make([]byte, 0, len(s.code)+len(s.code)/64)
	for line := range bytes.Lines(s.code) {
		var segments []byte
		segments, mappings, _ = bytes.Cut(mappings, []byte(";"))
		// A line of code has several segments in the map. One inside a template string, which must not change, has at most one.
		if bytes.HasSuffix(line, []byte(") {\n")) && bytes.Contains(line, []byte("} catch (")) && bytes.Contains(segments, []byte(",")) {
			line = catchLine().ReplaceAll(line, []byte("$1} catch ($2) { globalThis.__tau_caught?.($2);\n"))
		}
		out = append(out, line...)
	}
	return out
}

// Callee returns how the source names what the first frame of a stack trace calls, such as "a.b", or "".
func (c *Cache) Callee(stack string) string {
	frame := firstFrame().FindStringSubmatch(c.MapStack(firstFrame().FindString(stack)))
	if frame == nil || c.Holds(frame[1]) {
		return ""
	}
	data, _ := os.ReadFile(frame[1]) // Without the file there is no such line.
	lines := strings.Split(textfile.Decode(data), "\n")
	row, _ := strconv.Atoi(frame[2])
	column, _ := strconv.Atoi(frame[3])
	if row < 1 || row > len(lines) {
		return ""
	}
	units := utf16.Encode([]rune(lines[row-1]))
	at := min(max(column-1, 0), len(units))
	before, after := string(utf16.Decode(units[:at])), string(utf16.Decode(units[at:]))
	if returned, ok := strings.CutPrefix(after, "return "); ok {
		// The embedded engine places a call whose result is returned at the start of the statement.
		statement, _, _ := strings.Cut(returned, ";")
		if callee, rest, _ := strings.Cut(statement, "("); lastWord(callee, ".") == callee && strings.HasSuffix(rest, ")") && !strings.Contains(rest, "(") {
			return callee
		}
	}
	name := firstWord(after)
	if name == "" || !strings.HasPrefix(after[len(name):], "(") {
		return ""
	}
	return strings.TrimLeft(lastWord(before, "."), ".") + name
}
