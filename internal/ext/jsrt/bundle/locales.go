package bundle

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// usersLocale stands among a bundle's needs for the locale of whoever runs it, which the cache must not hold.
const usersLocale = "the user's locale"

// UserLocale returns the tag of the locale that Node takes from the environment.
func UserLocale() string {
	name := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	return cmp.Or(strings.ReplaceAll(localeName().FindString(name), "_", "-"), "en-US")
}

var localeName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]{2,3}(_[A-Z]{2})?\b`) })

func isAmerican(tag string) bool { return tag == "en" || strings.EqualFold(tag, "en-US") }

// forUser settles whether the user's locale is a reason to run on Node.
func (b Bundle) forUser() Bundle {
	if i := slices.Index(b.NeedsNode, usersLocale); i >= 0 {
		b.NeedsNode = slices.Delete(b.NeedsNode, i, i+1)
		if tag := UserLocale(); !isAmerican(tag) {
			b.NeedsNode = append(b.NeedsNode, "the locale "+tag)
		}
	}
	return b
}

// localeNeeds names the uses of Intl and toLocaleString in code that the embedded runtime may refuse. See ../ts/intl.
func localeNeeds(code string) (needs []string) {
	var calls []string // the text after each opening parenthesis
	for _, after := range around(code, ".toLocale") {
		if name := firstWord(after); name == "String" || name == "DateString" || name == "TimeString" {
			calls = append(calls, after[len(name):])
		}
	}
	for before, after := range around(code, "Intl.") {
		switch name := firstWord(after); {
		case lastWord(before, "") != "": // the end of a longer name
		case name == "DateTimeFormat" || name == "NumberFormat" || name == "ListFormat" || name == "PluralRules":
			calls = append(calls, after[len(name):])
		case name == "RelativeTimeFormat" || name == "DisplayNames" || name == "Locale" || name == "DurationFormat" || name == "supportedValuesOf":
			needs = append(needs, "Intl."+name)
		}
	}
	for _, call := range calls {
		if arguments, called := strings.CutPrefix(call, "("); called {
			needs = append(needs, localeNeed(arguments)...)
		}
	}
	if len(calls) > 0 {
		needs = append(needs, optionNeeds(code)...)
	}
	return needs
}

// localeNeed judges a call by the text of its arguments.
func localeNeed(arguments string) []string {
	arguments = strings.TrimSpace(arguments[:min(len(arguments), 100)])
	if strings.HasPrefix(arguments, ").resolvedOptions().timeZone") {
		return nil
	}
	for _, none := range []string{")", "void 0", "[]", `"default"`} {
		if strings.HasPrefix(arguments, none) {
			return []string{usersLocale}
		}
	}
	literal, isLiteral := strings.CutPrefix(arguments, `"`)
	tag, rest, _ := strings.Cut(literal, `"`)
	switch {
	case !isLiteral:
		return []string{"a computed locale"}
	case isAmerican(tag):
		return nil
	case strings.HasPrefix(rest, ")") && slices.Contains([]string{"sv", "sv-SE", "en-CA", "en-GB"}, tag):
		return nil // the usual ways to get an ISO date or a clock of 24 hours
	}
	return []string{"the locale " + tag}
}

// optionNeeds looks in all the code, because options are often written far from the call that takes them.
func optionNeeds(code string) (needs []string) {
	for _, option := range []string{
		"era: ", "dayPeriod: ", "calendar: \"", "numberingSystem: ", "timeZoneName: ", `timeStyle: "full"`, ".formatRange(",
		`style: "unit"`, `style: "currency"`, `notation: "scientific"`, `notation: "engineering"`,
		"roundingMode: ", "roundingPriority: ", "roundingIncrement: ", "trailingZeroDisplay: ",
	} {
		for before := range around(code, option) {
			if lastWord(before, "") == "" || option[0] == '.' {
				needs = append(needs, firstWord(strings.TrimPrefix(option, "."))+" of Intl")
				break
			}
		}
	}
	return needs
}
