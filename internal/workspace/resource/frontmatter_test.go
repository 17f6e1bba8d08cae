package resource

import (
	"strings"
	"testing"
)

func descriptions() map[string]string {
	return map[string]string{
		"description: plain # comment":              "plain",
		`description: "quoted: \"x\""`:              `quoted: "x"`,
		"description: Use when: the user says so":   "Use when: the user says so",
		"description: [file] <message>":             "[file] <message>",
		"description: [file]":                       "[file]",
		`description: "Quoted" at the start`:        `"Quoted" at the start`,
		"description: `code` first":                 "`code` first",
		"description: >\n  folded\n  lines\nx: y":   "folded lines",
		"description: |\n  two\n  note: lines":      "two\nnote: lines",
		"description: runs\n  on: here":             "runs on: here",
		"  name: n\n  description: indented":        "indented",
		"description:no space":                      "no space",
		"description:\tafter a tab":                 "after a tab",
		"broken: [\ndescription: 'it''s'":           "it's",
		"metadata:\n  description: inner":           "",
		"description: 1.10":                         "1.10",
		"description:":                              "",
		"Description: capital":                      "capital",
		"description: see\nhttps://example.test/ x": "see https://example.test/ x",
	}
}

func TestFrontMatter(t *testing.T) {
	for header, want := range descriptions() {
		if fields, body := splitFrontMatter("\n--- \n" + header + "\n---\n\nbody\n---\nmore\n"); fields["description"] != want || body != "body\n---\nmore" {
			t.Errorf("%q: got %q, %q", header, fields, body)
		}
	}
	for _, text := range []string{"", "text", "---\nprose between rules\n---\nmore", "---\na: unclosed", "----\na: b\n----\n"} {
		if fields, body := splitFrontMatter(text); fields != nil || body != text {
			t.Errorf("%q: got %q, %q", text, fields, body)
		}
	}
}

func FuzzFrontMatterLosesNoBody(f *testing.F) {
	for header := range descriptions() {
		f.Add("---\n" + header + "\n---\nbody")
	}
	f.Fuzz(func(t *testing.T, text string) {
		fields, body := splitFrontMatter(text)
		if fields == nil && body != text || !strings.HasSuffix(strings.TrimSpace(text), strings.TrimSpace(body)) {
			t.Fatalf("got %q, %q", fields, body)
		}
		if strings.Contains(firstParagraph(body), "\n") {
			t.Fatal("the description is not one line")
		}
	})
}
