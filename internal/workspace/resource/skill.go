package resource

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits of the Agent Skills specification, in characters.
const (
	maxSkillName        = 64
	maxSkillDescription = 1024
)

// SkillPrefix starts the name of the command that loads a skill.
const SkillPrefix = "skill:"

// A Skill is instructions that a model loads when it needs them.
type Skill struct {
	Name        string     `json:"name"`
	Description string     `json:"description"`
	FilePath    string     `json:"filePath"`
	BaseDir     string     `json:"baseDir"`
	SourceInfo  SourceInfo `json:"sourceInfo"`
	// DisableModelInvocation keeps the skill out of the prompt: only its command loads it.
	DisableModelInvocation bool `json:"disableModelInvocation"`
}

func (s Skill) command() (name, path string) { return s.Name, s.FilePath }

func loadSkill(entry Entry, problems *diagnostics) (Skill, bool) {
	path := entry.Path
	text, err := readText(path, problems)
	if err != nil {
		problems.add(Warning, path, "not loaded: %v", cause(err))
		return Skill{}, false
	}
	fields, body := splitFrontMatter(text)
	name := filepath.Base(filepath.Dir(path))
	if filepath.Base(path) != skillFile {
		if name = stem(path); fields["description"] == "" && !entry.named {
			return Skill{}, false // such as a README
		}
	}
	skill := Skill{
		// A command's name ends at the first space.
		Name:        strings.Join(strings.Fields(cmp.Or(fields["name"], name)), "-"),
		Description: cmp.Or(fields["description"], shorten(firstParagraph(body), maxSkillDescription-len("..."))),
		FilePath:    path, BaseDir: filepath.Dir(path), SourceInfo: entry.SourceInfo,
		DisableModelInvocation: slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(fields["disable-model-invocation"])),
	}
	if first, _, _ := strings.Cut(text, "\n"); fields == nil && isFence(first) {
		problems.add(Warning, path, "not loaded: the front matter that starts on line 1 needs name: and description: lines, and a closing ---")
		return Skill{}, false
	}
	if skill.Description == "" {
		problems.add(Warning, path, "not loaded: it needs a description, in front matter or as its first paragraph")
		return Skill{}, false
	}
	if !isPortableName(skill.Name) {
		problems.add(Warning, path, "other agents may refuse the name %q: use up to %d of a-z and 0-9, with single hyphens between words", skill.Name, maxSkillName)
	}
	if utf8.RuneCountInString(skill.Description) > maxSkillDescription {
		problems.add(Warning, path, "the description is over %d characters, and goes into every request", maxSkillDescription)
	}
	return skill, true
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func isPortableName(name string) bool {
	return len(name) <= maxSkillName && !slices.ContainsFunc(strings.Split(name, "-"), func(word string) bool {
		return word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789") != ""
	})
}

// expand reads the skill anew, and puts the user's request after it. Pi's
// sessions have the same wrapper, so each agent folds the other's for display.
func (s Skill) expand(request string) (string, error) {
	text, err := readText(s.FilePath, new(diagnostics)) // loading has reported them
	if err != nil {
		return "", fmt.Errorf("cannot load the skill %s from %s: %w", s.Name, s.FilePath, cause(err))
	}
	_, body := splitFrontMatter(text)
	block := fmt.Sprintf("<skill name=\"%s\" location=\"%s\">\nPaths in this skill start at %s.\n\n%s\n</skill>", s.Name, s.FilePath, s.BaseDir, strings.TrimSpace(body))
	return strings.TrimSpace(block + "\n\n" + request), nil
}

// A SkillBlock is a user message that a skill's command expanded to.
type SkillBlock struct {
	Name, Location, Content string
	// Request is what the user typed after the command.
	Request string
}

// ParseSkillBlock takes such a message apart, for display.
func ParseSkillBlock(message string) (block SkillBlock, ok bool) {
	rest, ok := strings.CutPrefix(message, `<skill name="`)
	if !ok {
		return block, false
	}
	block.Name, rest, _ = strings.Cut(rest, `" location="`)
	block.Location, rest, _ = strings.Cut(rest, "\">\n")
	block.Content, rest, ok = strings.Cut(rest, "\n</skill>")
	block.Request = strings.TrimSpace(rest)
	return block, ok
}
