package compact

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

// conversation has a message of about 100 tokens for each letter: user,
// assistant, call of a tool, result, extension's message. Its text starts with its index.
func conversation(t *testing.T, roles string) *session.Session {
	s, _ := session.New(session.Options{})
	for i, role := range roles {
		content := ai.TextContents(fmt.Sprintf("%-400s", fmt.Sprint("#", i)))
		call := ai.ToolCall{Name: []string{"read", "edit"}[i%2], Arguments: fmt.Appendf(nil, `{"path":"f%d"}`, i)}
		add(t, s, &session.Message{Message: map[rune]ai.Message{
			'u': &ai.UserMessage{Content: content},
			'a': &ai.AssistantMessage{Content: content},
			'c': &ai.AssistantMessage{Content: append(content, call)},
			'r': &ai.ToolResultMessage{Content: content},
			'x': &ai.CustomMessage{Content: content},
		}[role]})
	}
	return s
}

func add(t *testing.T, s *session.Session, data session.Data) {
	t.Helper()
	if _, err := s.Append(data); err != nil {
		t.Fatal(err)
	}
}

func TestCutPoints(t *testing.T) {
	for _, test := range []struct {
		roles        string
		keep, window int
		want         string // whole turns|start of the split turn|kept
	}{
		{"uaua", 200, 9000, "ua||ua"},
		{"uaua", 100, 9000, "ua|u|a"},
		{"uaua", 0, 9000, "ua|u|a"},
		{"uaua", 400, 9000, ""},
		{"ucrcrr", 100, 9000, "|ucr|crr"},
		{"ucrrua", 300, 9000, "ucrr||ua"},
		{"uaucrxr", 200, 9000, "ua|u|crxr"},
		{"uauauaua", 20000, 500, "uauaua||ua"},
		{"ucrrrrr", 100, 500, "ucrrrrr||"},
		{"u", 0, 9000, ""},
		{"", 0, 9000, ""},
	} {
		s, got := conversation(t, test.roles), ""
		if p := Prepare(s.Context(), Settings{ReserveTokens: usualReserve, KeepRecentTokens: test.keep}, test.window); p != nil {
			turn, cut := len(p.Messages), len(p.Messages)+len(p.TurnPrefix)
			got = test.roles[:turn] + "|" + test.roles[turn:cut] + "|" + test.roles[cut:]
			if want := append(s.Entries(), nil)[cut].ID(); p.FirstKeptEntryID != want {
				t.Errorf("%+v: first kept is %q, want %q", test, p.FirstKeptEntryID, want)
			}
		}
		if got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestContextTokensTrustOnlyFreshUsage(t *testing.T) {
	s := conversation(t, "u")
	want := func(tokens int, measured bool) {
		t.Helper()
		if got, ok := ContextTokens(s.Context()); got != tokens || ok != measured {
			t.Fatalf("got %d, %v; want %d, %v", got, ok, tokens, measured)
		}
	}
	want(100, false)
	add(t, s, &session.Message{Message: &ai.AssistantMessage{Usage: ai.Usage{Input: 4000, CacheRead: 1000}}})
	add(t, s, &session.Message{Message: &ai.AssistantMessage{Content: ai.TextContents("12345678"), Usage: ai.Usage{Input: 1}, StopReason: ai.StopAborted}})
	want(5002, true)
	add(t, s, &session.ContextEdit{TargetID: s.Entries()[0].ID()})
	want(2, false)
}

func TestDue(t *testing.T) {
	usual := Settings{Enabled: true, ReserveTokens: usualReserve}
	if usual.Due(183_616, 200_000) || !usual.Due(183_617, 200_000) || usual.Due(6000, 8000) || !usual.Due(6001, 8000) || (Settings{}).Due(9, 1) {
		t.Fatal("a threshold is off")
	}
}

// scripted returns a summarizer whose model answers with reply, and the requests that it got.
func scripted(window int, reply func(request string) *ai.AssistantMessage) (Summarizer, *[]string) {
	requests := new([]string)
	return Summarizer{&ai.Model{ContextWindow: window}, func(_ context.Context, messages []ai.Message, _ int) (*ai.AssistantMessage, error) {
		*requests = append(*requests, messages[1].(*ai.UserMessage).Content.Text())
		return reply((*requests)[len(*requests)-1]), nil
	}}, requests
}

func gist(string) *ai.AssistantMessage {
	return &ai.AssistantMessage{Content: ai.TextContents("gist"), StopReason: ai.StopEnd, Usage: ai.Usage{Output: 1}}
}

func TestSecondCompactionBuildsOnTheFirst(t *testing.T) {
	s := conversation(t, "ucrucrua")
	summarizer, requests := scripted(100_000, gist)
	var last *session.Compaction
	for _, keep := range []int{500, 200} {
		var err error
		if last, err = summarizer.Compact(t.Context(), Prepare(s.Context(), Settings{KeepRecentTokens: keep}, 100_000), "mind the tests"); err != nil {
			t.Fatal(err)
		}
		add(t, s, last)
	}
	second := (*requests)[1]
	if !strings.Contains(second, "<earlier-notes>\ngist") || !strings.Contains(second, `read(path="f4")`) || strings.Contains(second, "#0") || !strings.Contains(second, "mind the tests") {
		t.Errorf("second request:\n%s", second)
	}
	if string(last.Details) != `{"readFiles":["f4"],"modifiedFiles":["f1"]}` || !strings.HasSuffix(last.Summary, "<modified-files>\nf1\n</modified-files>") {
		t.Errorf("compaction = %s", jsonx.Must(last))
	}
}

func TestLongHistoryGoesInPieces(t *testing.T) {
	p := Prepare(conversation(t, strings.Repeat("ua", 100)).Context(), Settings{}, 8000)
	var accepted string
	summarizer, _ := scripted(8000, func(request string) *ai.AssistantMessage {
		if len(request) > 7000 { // the model's tokens are smaller than the estimate
			return &ai.AssistantMessage{StopReason: ai.StopError, Failure: &ai.Failure{Kind: ai.FailureOverflow}}
		}
		accepted += request
		return gist(request)
	})
	compaction, err := summarizer.Compact(t.Context(), p, "")
	if err != nil || compaction.Usage.Output < 10 {
		t.Fatalf("got %+v, %v", compaction, err)
	}
	for i := range 199 {
		if n := strings.Count(accepted, fmt.Sprintf("#%d ", i)); n != 1 {
			t.Fatalf("message %d was summarised %d times", i, n)
		}
	}
}

func TestAWindowFarBelowTheDeclaredOneIsFound(t *testing.T) {
	p := Prepare(conversation(t, strings.Repeat("ua", 500)).Context(), Settings{}, 1_000_000)
	summarizer, _ := scripted(1_000_000, func(request string) *ai.AssistantMessage {
		if len(request) > 7000 {
			return &ai.AssistantMessage{StopReason: ai.StopError, Failure: &ai.Failure{Kind: ai.FailureOverflow}}
		}
		return gist(request)
	})
	if compaction, err := summarizer.Compact(t.Context(), p, ""); err != nil || !strings.HasPrefix(compaction.Summary, "gist") {
		t.Fatalf("got %+v, %v", compaction, err)
	}
}

func TestUnfitSummariesAreRejected(t *testing.T) {
	p := Prepare(conversation(t, "uaua").Context(), Settings{}, 0)
	for want, reply := range map[string]*ai.AssistantMessage{
		"empty":    {Content: ai.Contents{ai.Thinking{Thinking: "hm"}, ai.Text{Text: " \n"}}},
		"cut off":  {Content: ai.TextContents("half"), StopReason: ai.StopLength},
		"a tool":   {Content: ai.Contents{ai.Text{Text: "Let me look."}, ai.ToolCall{}}},
		"no money": {StopReason: ai.StopError, ErrorMessage: "no money"},
		"too long": {StopReason: ai.StopError, Failure: &ai.Failure{Kind: ai.FailureOverflow}},
		"canceled": {Content: ai.TextContents("half"), StopReason: ai.StopAborted},
	} {
		summarizer, _ := scripted(0, func(string) *ai.AssistantMessage { return reply })
		if _, err := summarizer.Compact(t.Context(), p, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestBranchSummaryCoversWhatIsLeft(t *testing.T) {
	s := conversation(t, "uaucr")
	summarizer, requests := scripted(0, gist)
	common, left := session.Diverge(s.Leaf(), s.Entries()[1])
	summary, err := summarizer.Branch(t.Context(), left, BranchOptions{Instructions: "one word", Replace: true})
	if err != nil || common != s.Entries()[1] || summary.FromID != s.Leaf().ID() || !strings.Contains(summary.Summary, "f3") {
		t.Fatalf("got %+v, %v", summary, err)
	}
	if request := (*requests)[0]; strings.Contains(request, "#1") || !strings.Contains(request, "#2") || !strings.HasSuffix(request, "</conversation>\n\none word") {
		t.Errorf("request:\n%s", request)
	}
	if summary, err := summarizer.Branch(t.Context(), nil, BranchOptions{}); summary != nil || err != nil {
		t.Errorf("nothing gave %+v, %v", summary, err)
	}
}

func TestSerializeKeepsBothEndsOfAResult(t *testing.T) {
	got := Serialize([]ai.Message{&ai.ToolResultMessage{Content: ai.TextContents("start" + strings.Repeat("é", 5000) + "FAIL")}})
	if !strings.HasPrefix(got, "[Tool result]: start") || !strings.HasSuffix(got, "FAIL") || len(got) > 2100 || strings.ToValidUTF8(got, "") != got {
		t.Fatalf("got %q", got)
	}
}
