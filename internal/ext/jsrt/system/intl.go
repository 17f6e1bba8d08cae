package system

import (
	"cmp"
	"os"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files
	"unicode/utf16"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

func intlFuncs() map[string]any {
	return map[string]any{
		"intl.localZone": localZone,
		"intl.zoneAt":    zoneAt,
		"intl.segment":   segment,
		"intl.compare":   new(collators).compare,
		"intl.canonical": canonicalLocale,
	}
}

// localZone returns the IANA name of the local time zone, which package time does not keep.
func localZone() string {
	name := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if name == "" {
		name, _ = os.Readlink("/etc/localtime")
	}
	if _, zone, ok := strings.Cut(name, "zoneinfo/"); ok {
		return zone
	}
	return cmp.Or(name, "UTC")
}

type zoneState struct {
	Abbreviation string `json:"abbreviation"`
	Offset       int    `json:"offset"` // seconds east of UTC
}

// zoneAt describes a time zone at one instant. The name "" means the local one.
func zoneAt(name string, milliseconds int64) (zoneState, error) {
	location, err := time.LoadLocation(cmp.Or(name, "Local"))
	if err != nil {
		return zoneState{}, err
	}
	abbreviation, offset := time.UnixMilli(milliseconds).In(location).Zone()
	return zoneState{abbreviation, offset}, nil
}

// segment returns the length of each segment of text, in UTF-16 units.
func segment(text, granularity string) []int {
	var segments interface {
		Next() bool
		Value() string
	}
	switch granularity {
	case "word":
		segments = words.FromString(text)
	case "sentence":
		segments = sentences.FromString(text)
	default:
		segments = graphemes.FromString(text)
	}
	var lengths []int
	for segments.Next() {
		length := 0
		for _, r := range segments.Value() {
			length += utf16.RuneLen(r)
		}
		lengths = append(lengths, length)
	}
	return lengths
}

// collators keeps a collator for each language tag, since a sort calls compare many times.
type collators struct {
	mu    sync.Mutex
	byTag map[string]*collate.Collator
}

// compare takes a tag whose Unicode extension holds the options.
func (c *collators) compare(tag, a, b string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byTag == nil {
		c.byTag = map[string]*collate.Collator{}
	}
	if c.byTag[tag] == nil {
		c.byTag[tag] = collate.New(language.Make(tag))
	}
	return c.byTag[tag].CompareString(a, b)
}

func canonicalLocale(tag string) (string, error) {
	parsed, err := language.Parse(tag)
	return parsed.String(), err
}
