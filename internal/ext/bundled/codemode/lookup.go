package codemode

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/bundled/toolrank"
)

const (
	maxListing      = 6000 // bytes, past which a namespace shows only its tools' names
	maxInstructions = 2000
	maxNamesakes    = 5
	apiMatches      = 6
	searchMatches   = 8
)

// A question is one argument of a function that looks tools up: a name, or an object.
type question struct {
	name      string
	Query     string  `json:"query"`
	Namespace string  `json:"namespace"`
	Limit     float64 `json:"limit"`
}

func parseQuestions(arguments []byte) ([]question, error) {
	var given []json.RawMessage
	if err := jsonx.Unmarshal(arguments, &given); err != nil {
		return nil, err
	}
	questions := make([]question, max(len(given), 1))
	for i, each := range given {
		if q := &questions[i]; jsonx.Unmarshal(each, &q.name) != nil && jsonx.Unmarshal(each, q) != nil {
			return nil, errors.New("a lookup takes a name, or { query, namespace, limit }")
		}
	}
	return questions, nil
}

// entry is a tool as ALL_TOOLS and searchTools give it.
type entry struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

func entriesOf(tools []tool) []entry {
	entries := make([]entry, len(tools))
	for i, t := range tools {
		entries[i] = entry{t.identifier(), t.declaration(whole)}
	}
	return entries
}

// lookUp carries out api, searchTools, describeTool or describeNamespace.
func lookUp(ctx context.Context, session *harness.Session, operation string, arguments []byte) (any, error) {
	questions, err := parseQuestions(arguments)
	if err != nil {
		return nil, err
	}
	named := func(n harness.Namespace) bool {
		return slices.ContainsFunc(questions, func(q question) bool { return ownsName(n, cmp.Or(q.name, q.Namespace)) })
	}
	absent := awaitNamespaces(ctx, session, named)
	d, q := newDirectory(session), questions[0]
	switch operation {
	case "describeTool":
		if found, err := d.resolve(q.name); err == nil {
			return found.declaration(whole), nil
		}
		return nil, absent
	case "describeNamespace":
		if n := d.namespace(q.name); n != nil && absent == nil {
			return described{*n, identifiersOf(n.tools)}, nil
		}
		return nil, absent
	}
	// A search does not wait for the other namespaces, but says which it has missed.
	ended, cancel := context.WithCancel(ctx)
	cancel()
	var note string
	if absent = errors.Join(absent, awaitNamespaces(ended, session, func(n harness.Namespace) bool { return !named(n) })); absent != nil {
		note = comment("Not searched: " + absent.Error())
	}
	if d = newDirectory(session); operation == "searchTools" {
		return map[string]any{"found": entriesOf(d.search(q, searchMatches)), "note": note}, nil
	}
	answers := make([]string, len(questions))
	for i, q := range questions {
		answers[i] = d.answer(q)
	}
	return strings.TrimSpace(strings.Join(append(answers, note), "\n\n")), nil
}

type described struct {
	namespace
	Tools []string `json:"tools"`
}

func (d directory) search(q question, usualLimit int) (found []tool) {
	within := d.tools
	if q.Namespace != "" {
		within = cmp.Or(d.namespace(q.Namespace), new(namespace)).tools
	}
	candidates := make([]harness.Tool, len(within))
	for i, t := range within {
		candidates[i] = t.Tool
	}
	ranked := toolrank.Rank(q.Query, candidates)
	for _, t := range ranked[:min(len(ranked), cmp.Or(int(min(max(q.Limit, 0), 1000)), usualLimit))] {
		found = append(found, tool{t})
	}
	return found
}

// answer is what api says to one question.
func (d directory) answer(q question) string {
	n := d.namespace(cmp.Or(q.name, q.Namespace))
	switch namesakes := d.namesakes(q.name); {
	case n != nil && (q.Query == "" || len(declarations(n.tools, brief)) <= maxListing):
		return n.listing()
	case len(namesakes) > 0 && len(namesakes) <= maxNamesakes:
		return declarations(namesakes, whole)
	case n == nil && q.Namespace != "":
		return comment(fmt.Sprintf("There is no namespace %q.\n%s", q.Namespace, d.overview()))
	case q.name+q.Query == "":
		return comment(d.overview())
	}
	q.Query = cmp.Or(q.Query, q.name)
	found := d.search(q, apiMatches)
	if len(found) == 0 {
		return comment(fmt.Sprintf("No tool matches %q.\n%s", q.Query, d.overview()))
	}
	const inFull = 2
	lines := []string{comment(fmt.Sprintf("The best matches for %q", q.Query)), declarations(found[:min(len(found), inFull)], matched)}
	for _, t := range found[min(len(found), inFull):] {
		lines = append(lines, comment(fmt.Sprintf("tools.%s: %s", t.identifier(), firstSentence(t.Description))))
	}
	return strings.Join(lines, "\n")
}

// namesakes returns the tools that a name means, with or without their namespace.
func (d directory) namesakes(name string) []tool {
	if found := d.named(name); len(found) > 0 || plain(name) == "" {
		return found
	}
	return d.filter(func(t tool) bool {
		return plain(strings.TrimPrefix(t.Name, t.metadata().Namespace.Name)) == plain(name)
	})
}

func (n *namespace) listing() string {
	head := strings.TrimSuffix(n.Name+": "+oneLine(n.Description), ": ")
	if len(n.Instructions) > maxInstructions {
		head += fmt.Sprintf("\nawait describeNamespace(%q) gives its instructions.", n.Name)
	} else if n.Instructions != "" {
		head += "\n" + n.Instructions
	}
	if all := declarations(n.tools, brief); len(all) <= maxListing {
		return strings.TrimSpace(comment(head) + "\n" + all)
	}
	return comment(head + "\nAsk api() for any of its tools by name: " + strings.Join(identifiersOf(n.tools), ", "))
}

func (d directory) overview() string {
	names := identifiersOf(d.filter(func(t tool) bool { return t.metadata().Namespace.Name == "" }))
	return strings.TrimSpace("Tools: " + strings.Join(names, ", ") + "\n" + d.namespaceLines())
}
