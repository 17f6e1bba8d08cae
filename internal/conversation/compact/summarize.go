package compact

import (
	"cmp"
	"context"
	_ "embed" // for the prompts
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/session"
)

var (
	//go:embed prompts/system.md
	systemPrompt string
	//go:embed prompts/compaction.md
	compactionPrompt string
	//go:embed prompts/branch.md
	branchPrompt string
	//go:embed prompts/earlier.md
	earlierPrompt string
	//go:embed prompts/split.md
	splitPrompt string
)

const (
	// cautiousBytesPerToken sizes requests, where an estimate that is too low costs a refusal.
	cautiousBytesPerToken = 3
	minPiece              = 2000 // bytes of transcript; a model that cannot take these cannot summarise
	defaultWindow         = 128_000
)

var errOverflow = errors.New("the summary request is too long for the model")

// Summarizer has a model write summaries.
type Summarizer struct {
	Model *ai.Model
	// Complete sends one request without tools, retrying as the user's settings
	// say. It reports a provider's failure in the reply, with its Failure set.
	Complete func(ctx context.Context, messages []ai.Message, maxTokens int) (*ai.AssistantMessage, error)
}

// Compact summarises what p cuts off, with the user's instructions if there
// are any, and returns the entry to append.
func (s Summarizer) Compact(ctx context.Context, p *Preparation, instructions string) (*session.Compaction, error) {
	task := compactionPrompt
	if p.SplitTurn {
		task += "\n" + splitPrompt
	}
	transcript := Serialize(slices.Concat(p.Messages, p.TurnPrefix))
	summary, usage, err := s.summarize(ctx, withFocus(task, instructions), p.PreviousSummary, transcript)
	if err != nil {
		return nil, err
	}
	files := p.Files.lists()
	return &session.Compaction{
		Summary: summary + files.appendix(), FirstKeptEntryID: p.FirstKeptEntryID, TokensBefore: p.TokensBefore,
		Details: jsonx.Must(files), Usage: &usage,
	}, nil
}

// BranchOptions steer the summary of a branch.
type BranchOptions struct {
	Instructions string
	Replace      bool // Instructions replace the usual ones
	// ReserveTokens is the part of the window that the branch's messages leave free.
	ReserveTokens int
}

// Branch summarises the entries that the user is leaving, as [session.Diverge]
// gives them, or as many of the latest as fit the window. It returns the entry
// to append after the move, or nil if the entries have nothing to tell.
func (s Summarizer) Branch(ctx context.Context, left []*session.Entry, opts BranchOptions) (*session.BranchSummary, error) {
	budget := Settings{ReserveTokens: opts.ReserveTokens}.threshold(s.window())
	var messages []ai.Message
	var ops FileOps
	for _, e := range slices.Backward(left) {
		ops.addSummary(e)
		if budget < 0 && len(messages) > 0 {
			continue
		}
		if message := e.Message(); message != nil {
			messages = append(messages, message)
			ops.addMessage(message)
			budget -= len(Serialize([]ai.Message{message})) / cautiousBytesPerToken
		}
	}
	slices.Reverse(messages)
	transcript := Serialize(messages)
	if transcript == "" {
		return nil, nil
	}
	task := withFocus(branchPrompt, opts.Instructions)
	if opts.Replace && opts.Instructions != "" {
		task = opts.Instructions
	}
	summary, usage, err := s.summarize(ctx, task, "", transcript)
	if err != nil {
		return nil, err
	}
	files := ops.lists()
	return &session.BranchSummary{
		FromID: left[len(left)-1].ID(), Summary: summary + files.appendix(), Details: jsonx.Must(files), Usage: &usage,
	}, nil
}

func withFocus(task, instructions string) string {
	if instructions == "" {
		return task
	}
	return task + "\nThe user adds:\n" + instructions
}

func (s Summarizer) window() int { return cmp.Or(s.Model.ContextWindow, defaultWindow) }

// maxTokens leaves most of the window to the transcript.
func (s Summarizer) maxTokens() int {
	return min(cmp.Or(s.Model.MaxTokens, usualReserve), s.window()/4)
}

// summarize folds a transcript into notes. One that is too long for a request
// goes in pieces, each with the notes on those before it.
func (s Summarizer) summarize(ctx context.Context, task, notes, transcript string) (string, ai.Usage, error) {
	var usage ai.Usage
	room := (s.window()-s.maxTokens())*cautiousBytesPerToken - len(systemPrompt) - len(earlierPrompt) - len(task)
	for {
		piece := firstPiece(transcript, max(room-len(notes), minPiece))
		reply, err := s.Complete(ctx, request(task, notes, piece), s.maxTokens())
		if reply == nil || (err != nil && !reply.Failed()) {
			return "", usage, err
		}
		usage = usage.Add(reply.Usage)
		summary, err := summaryIn(reply)
		if errors.Is(err, errOverflow) && len(piece) > minPiece {
			room = len(notes) + len(piece)/2 // a local server may have a hundredth of the declared window
			continue
		}
		if transcript = transcript[len(piece):]; err != nil || transcript == "" {
			return summary, usage, err
		}
		notes = summary
	}
}

// firstPiece returns at most size bytes, up to the end of a message if one is near.
func firstPiece(transcript string, size int) string {
	if len(transcript) <= size {
		return transcript
	}
	if end := strings.LastIndex(transcript[:size], "\n\n["); end > size/2 {
		return transcript[:end+len("\n\n")]
	}
	return transcript[:textfile.RuneStart(transcript, size)]
}

func request(task, notes, transcript string) []ai.Message {
	text := tagged("conversation", transcript) + "\n\n" + task
	if notes != "" {
		text = tagged("earlier-notes", notes) + "\n\n" + text + "\n" + earlierPrompt
	}
	return []ai.Message{&ai.SystemMessage{Content: systemPrompt, Timestamp: ai.Now()}, ai.NewUserMessage(text)}
}

// summaryIn returns the text of a reply, if that is fit to stand in for the history.
func summaryIn(reply *ai.AssistantMessage) (string, error) {
	text := strings.TrimSpace(reply.Content.Text())
	switch {
	case reply.StopReason == ai.StopAborted:
		return "", context.Canceled
	case reply.Failure != nil && reply.Failure.Kind == ai.FailureOverflow:
		return "", fmt.Errorf("%w: %s", errOverflow, reply.ErrorMessage)
	case reply.Failed():
		return "", fmt.Errorf("the summary request failed: %s", reply.ErrorMessage)
	case reply.StopReason == ai.StopLength:
		return "", errors.New("the summary was cut off at the model's output limit")
	case len(reply.Content.ToolCalls()) > 0:
		return "", errors.New("the model called a tool in place of writing a summary")
	case text == "":
		return "", errors.New("the model wrote an empty summary")
	}
	return text, nil
}
