package config

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
)

// A layer is what one file contributes: its valid part, and what is wrong with the rest.
type layer struct {
	valid    []byte
	settings *Settings
	problems []error
	unused   []string
}

func emptyLayer(problems ...error) layer {
	return layer{settings: &Settings{}, problems: problems}
}

// newLayer uses up doc.
func newLayer(doc *jsonfile.Doc, scope Scope) layer {
	l := emptyLayer()
	if len(doc.Keys()) == 0 {
		return l
	}
	doc.DeleteNulls()
	upgrade(doc)
	if scope == Project {
		for _, key := range [...]string{"defaultProjectTrust", "httpProxy", "cacheWarming"} {
			l.reject(doc, []string{key}, "only the user's own settings can set this")
		}
	}
	l.problems = slices.Concat(l.problems, jsonfile.Misspelt[Settings](doc), jsonfile.Misspelt[bundled](doc, "tau"))
	l.checkChoices(doc)
	l.checkCounts(doc)
	l.problems = append(l.problems, doc.Decode(l.settings)...)
	l.valid, l.unused = doc.JSON(), unused(doc)
	return l
}

func (l *layer) reject(doc *jsonfile.Doc, keys []string, reason string) {
	if doc.JSON(keys...) != nil {
		l.problems = append(l.problems, doc.Errorf(keys, "%s", reason))
		doc.Delete(keys...)
	}
}

const thinkingLevels = "off minimal low medium high xhigh max"

// choices is a list and not a map, so that it costs nothing at start-up.
var choices = [...]struct{ key, values string }{
	{"defaultThinkingLevel", thinkingLevels},
	{"cacheWarming", "off streaming idle"},
	{"steeringMode", "one-at-a-time all"},
	{"followUpMode", "one-at-a-time all"},
	{"doubleEscapeAction", "tree fork none"},
	{"treeFilterMode", "default no-tools user-only labeled-only all"},
	{"defaultProjectTrust", "ask always never"},
	{"quietStartup", "false header true"},
	{"tuiMode", "fullscreen regular"},
	{"fullscreenExitOutput", "transcript resume-hint"},
	{"fullscreenScrollbar", "auto always hidden"},
	{"terminal.hyperlinks", "auto true false"},
	{"terminal.images", "auto kitty iterm2 false"},
	{"terminal.trueColor", "auto true false"},
	{"tau.extensionRuntime", "auto embedded node"},
}

// Choices returns the values of a setting that has a fixed set of them. Save one as a [Choice].
func Choices(key string) []string {
	for _, choice := range choices {
		if choice.key == key {
			return strings.Fields(choice.values)
		}
	}
	return nil
}

func (l *layer) checkChoices(doc *jsonfile.Doc) {
	check := func(keys []string, values string) {
		raw := doc.JSON(keys...)
		if raw != nil && !slices.Contains(strings.Fields(values), strings.Trim(string(raw), `"`)) {
			l.reject(doc, keys, "expected one of: "+strings.ReplaceAll(values, " ", ", "))
		}
	}
	for _, choice := range choices {
		check(strings.Split(choice.key, "."), choice.values)
	}
	for _, model := range doc.Keys("modelThinkingLevels") {
		check([]string{"modelThinkingLevels", model}, thinkingLevels)
	}
}

func (l *layer) checkCounts(doc *jsonfile.Doc) {
	parents := [][]string{{"compaction"}, {"branchSummary"}, {"retry"}, {"thinkingBudgets"}}
	for _, model := range doc.Keys("compaction", "modelOverrides") {
		parents = append(parents, []string{"compaction", "modelOverrides", model})
	}
	for _, parent := range parents {
		for _, name := range doc.Keys(parent...) {
			keys := append(slices.Clip(parent), name)
			if n, _ := strconv.ParseFloat(string(doc.JSON(keys...)), 64); n < 0 {
				l.reject(doc, keys, "must not be negative")
			}
		}
	}
}

// upgrade reads the names that older versions of Pi wrote as the current ones.
func upgrade(doc *jsonfile.Doc) {
	for _, renamed := range [...][2]string{
		{"queueMode", "steeringMode"},
		{"showCacheMissNotices", "notices.cacheMisses"},
		{"retry.maxDelayMs", "retry.provider.maxRetryDelayMs"},
		{"skills.enableSkillCommands", "enableSkillCommands"},
	} {
		value, current := doc.JSON(strings.Split(renamed[0], ".")...), strings.Split(renamed[1], ".")
		if value != nil && doc.JSON(current...) == nil {
			_ = doc.Set(current, json.RawMessage(value)) // valid JSON always encodes
		}
	}
	if dirs := doc.JSON("skills", "customDirectories"); dirs != nil {
		_ = doc.Set([]string{"skills"}, json.RawMessage(dirs))
	} else if doc.Keys("skills") != nil {
		doc.Delete("skills")
	}
}

// merge lays layers over the defaults: objects merge, and other values replace.
func merge(layers []layer) *Settings {
	s := Defaults()
	for _, l := range layers {
		if l.valid == nil {
			continue
		}
		tools := slices.Clone(s.DefaultTools)
		_ = jsonx.Unmarshal(l.valid, s) // newLayer has reported what does not decode
		if l.settings.DefaultTools != nil {
			s.DefaultTools = SelectTools(tools, l.settings.DefaultTools)
		}
	}
	s.EditorPaddingX = min(max(s.EditorPaddingX, 0), 3)
	s.OutputPad = min(max(s.OutputPad, 0), 1)
	s.AutocompleteMaxVisible = min(max(s.AutocompleteMaxVisible, 3), 20)
	s.Terminal.ImageWidthCells = max(s.Terminal.ImageWidthCells, 1)
	s.ShellPath = ExpandHome(s.ShellPath)
	s.SessionDir = ExpandHome(s.SessionDir)
	return s
}
