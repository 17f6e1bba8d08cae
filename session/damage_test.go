package session_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tau/tau/session"
)

func TestDamagedFilesOpenAndContinue(t *testing.T) {
	a, b, c := said("a", ""), said("b", "a"), said("c", "b")
	clean := lines(header, a, b, c)
	for name, test := range map[string]struct{ file, want, notice string }{
		"CRLF and BOM":        {"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "a b c", ""},
		"UTF-16":              {must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)), "a b c", ""},
		"blank lines":         {lines("", header, "", a, " ", b, c, ""), "a b c", ""},
		"no last line feed":   {strings.TrimSpace(clean), "a b c", ""},
		"spaces in the JSON":  {strings.ReplaceAll(clean, `":`, `": `), "a b c", ""},
		"child first":         {lines(header, b, a, c), "a b c", ""},
		"empty":               {"", "", ""},
		"torn end":            {lines(header, a, b) + c[:40], "a b", ":4: "},
		"torn at a brace":     {lines(header, a, b) + c[:len(c)-1], "a b", ":4: "},
		"cut middle":          {lines(header, a, b[:50], c), "a c", ":3: "},
		"cut on a branch":     {lines(header, a, said("x", "a"), b[:50], c), "a c", ":4: "},
		"garbage middle":      {lines(header, a, "???", c), "a c", ":3: "},
		"zeros inside":        {lines(header, a, strings.Replace(b, `"content"`, "\x00\x00", 1), c), "a c", ":3: "},
		"zero in a head":      {lines(header, a, strings.Replace(b, "2026", "\x00", 1), c), "a c", ":3: "},
		"zero in version 1":   {lines(strings.Replace(header, `"version":3,`, "", 1), a, strings.Replace(b, "1}}", "\x00}}", 1), c), "a c", ":3: "},
		"deleted line":        {lines(header, a, c), "a c", ":3: "},
		"glued lines":         {lines(header, a, b[:50]+c), "a c", ":3: "},
		"glued after a head":  {lines(header, a, b[:len(b)-9]+c), "a c", ":3: "},
		"glued in the middle": {lines(header, a[:len(a)-9]+b, c), "b c", ":2: "},
		"glued and whole":     {lines(header+a, b+c), "a b c", ""},
		"repeated line":       {lines(header, a, b, b, c), "a b c", "twice"},
		"cycle":               {lines(header, said("a", "b"), b), "a b", "ancestor"},
		"own parent":          {lines(header, said("a", "a")), "a", "ancestor"},
		"damaged header":      {lines(header[:30], a, b), "a b", ":1: "},
		"first kept is lost":  {lines(header, a, b[:50], c, entryLine("compaction", "d", "c", `"summary":"gist","firstKeptEntryId":"b"`)), "gist c", ":3: "},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, writeFile(t, test.file))
			wantTexts(t, s, strings.Fields(test.want)...)
			wantNotice(t, s, test.notice)
			if _, err := json.Marshal(s.Entries()); err != nil {
				t.Errorf("the entries do not encode: %v", err)
			}
			say(s, "next")
			check(t, s.Close())
			wantTexts(t, open(t, s.Path()), strings.Fields(test.want+" next")...)
		})
	}
}

func TestNumbersThatJavaScriptAllowsCostNoEntry(t *testing.T) {
	s := open(t, writeFile(t, lines(header, said("a", ""),
		entryLine("message", "b", "a", `"message":{"role":"assistant","content":"b","timestamp":"today","usage":{"input":2.5,"cost":{"total":0.5}}}`),
		entryLine("compaction", "c", "b", `"summary":"gist","firstKeptEntryId":"b","tokensBefore":12.25`))))
	wantTexts(t, s, "gist", "b")
	wantNotice(t, s, "")
	if usage := s.Stats().Usage; usage.Input != 3 || usage.Cost.Total != 0.5 {
		t.Errorf("usage = %+v", usage)
	}
}

func TestTornLineIsKeptAndReportedOnce(t *testing.T) {
	before := lines(header, said("a", "")) + `{"type":"mess`
	s := open(t, writeFile(t, before))
	say(s, "next")
	wantNotice(t, open(t, s.Path()), "")
	if !strings.HasPrefix(readFile(s.Path()), before) {
		t.Error("the file's start changed")
	}
}

func TestASessionWithADamagedHeaderIsStillFound(t *testing.T) {
	for _, start := range []string{"", header[:30], "<<<<<<< HEAD\n" + header} {
		path := writeFile(t, lines(start, said("a", "")))
		dir := filepath.Dir(path)
		if latest := must(session.Latest(dir, "")); latest != path {
			t.Errorf("%q: the latest is %q", start, latest)
		}
		if infos := must(session.List(t.Context(), dir)); len(infos) != 1 || infos[0].FirstMessage != "a" {
			t.Errorf("%q: the list is %+v", start, infos)
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, content := range []string{"# Notes\n", `{"name":"x"}`, `{"type":"user","id":"1"}` + "\n"} {
		if _, err := session.Open(writeFile(t, content)); err == nil || !strings.Contains(err.Error(), "not a session") {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestOldVersionsAreUpgradedByTheFirstAppend(t *testing.T) {
	linear := func(role, text string) string {
		return `{"type":"message",` + stamp + `,"message":{"role":"` + role + `","content":"` + text + `"}}`
	}
	for name, before := range map[string]string{
		"1": lines(strings.Replace(header, `"version":3,`, "", 1), linear("user", "a"), linear("hookMessage", "b"),
			`{"type":"compaction",`+stamp+`,"summary":"gist","firstKeptEntryIndex":2}`),
		"2": lines(strings.Replace(header, ":3,", ":2,", 1), said("a", ""), strings.Replace(said("b", "a"), "user", "hookMessage", 1),
			entryLine("compaction", "c", "b", `"summary":"gist","firstKeptEntryId":"b"`)),
	} {
		t.Run(name, func(t *testing.T) {
			path := writeFile(t, before)
			s := open(t, path)
			wantTexts(t, s, "gist", "b")
			if readFile(path) != before {
				t.Fatal("opening changed the file")
			}
			say(s, "c")
			say(s, "d")
			wantNotice(t, s, "")
			if after := readFile(path); !strings.HasPrefix(after, header) || strings.Contains(after, "hookMessage") {
				t.Fatalf("after the upgrade:\n%s", after)
			}
			wantTexts(t, open(t, path), "gist", "b", "c", "d")
		})
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(lines(header, said("a", "b"), said("b", "a"), said("b", "x")[:60]))
	f.Add(lines(header, said("a", ""), entryLine("compaction", "c", "a", `"firstKeptEntryId":"a"`), entryLine("context_edit", "d", "c", `"targetId":"a"`)))
	f.Add(lines(`{"type":"session"}`, `{"type":"message","message":{"role":"hookMessage"}}`, `{"type":"compaction","firstKeptEntryIndex":9}`))
	f.Fuzz(func(t *testing.T, content string) {
		s, err := session.Open(writeFile(t, content))
		if err != nil {
			return
		}
		defer s.Close()
		s.Stats()
		if got := countNodes(s.Tree()); got != len(s.Entries()) {
			t.Fatalf("the tree has %d of %d entries", got, len(s.Entries()))
		}
		say(s, "next")
		wantTexts(t, open(t, s.Path()), texts(s)...)
	})
}

func countNodes(nodes []*session.Node) int {
	count := len(nodes)
	for _, node := range nodes {
		count += countNodes(node.Children)
	}
	return count
}
