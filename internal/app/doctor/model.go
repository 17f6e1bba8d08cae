package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/tau/tau/ai"
)

const requestTimeout = 2 * time.Minute

// credentials resolves each configured credential as a request would. That runs
// the user's key commands and renews tokens, and costs nothing.
func (e *exam) credentials(ctx context.Context) (findings []Finding) {
	const topic = "Credentials"
	store := e.space.Auth
	for _, provider := range e.space.Catalog.Providers() {
		id := provider.ID
		if status := store.Status(id); !status.Ready {
			findings = append(findings, e.unready(id)...)
			continue
		}
		_, err := store.Resolve(ctx, &ai.Model{Provider: id})
		switch status := store.Status(id); {
		case err != nil:
			findings = append(findings, Finding{Fault, topic, err.Error(), store.Remedy(id)})
		case status.Fallback() != "":
			findings = append(findings, Finding{Note, topic, id + ": " + status.Fallback(), "to end the notice, store the key with `tau auth login " + id + " --api-key`"})
		case status.OAuth:
			findings = append(findings, Finding{OK, topic, id + ": signed in", ""})
		default:
			findings = append(findings, Finding{OK, topic, id + ": from " + status.Label, ""})
		}
	}
	if len(findings) == 0 {
		return []Finding{{Fault, topic, "no provider has any", "start tau and use /login; tau docs providers lists the ways"}}
	}
	return findings
}

// unready has no finding for a provider that the user has not begun to set up.
func (e *exam) unready(id string) []Finding {
	store := e.space.Auth
	switch status, missing := store.Status(id), store.Missing(id); {
	case status.Problem != "":
		return []Finding{{Fault, "Credentials", status.Problem, store.Remedy(id)}}
	case missing != "":
		return []Finding{{Fault, "Credentials", missing, "supply that, or " + store.Remedy(id)}}
	}
	return nil
}

func (e *exam) model(ctx context.Context) []Finding {
	const topic = "Model"
	m := e.session.Model()
	if m == nil {
		return []Finding{{Fault, topic, "there is none to use", "start tau, use /login, and choose one with /model"}}
	}
	if !e.space.Auth.Status(m.Provider).Ready {
		return []Finding{{Fault, topic, m.Ref() + " has no credentials that work", e.space.Auth.Remedy(m.Provider)}}
	}
	found := Finding{OK, topic, fmt.Sprintf("%s, with a context of %d tokens", m.Ref(), m.ContextWindow), ""}
	if m.Guessed.Any() {
		found.Verdict = Note // the session's warning says what is guessed, and what to do
	}
	if !e.Request {
		found.Text += " (not called; --request tries it)"
		return []Finding{found}
	}
	return []Finding{found, e.request(ctx, m)}
}

func (e *exam) request(ctx context.Context, m *ai.Model) Finding {
	const topic = "Request"
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	began := time.Now()
	question := &ai.UserMessage{Content: ai.TextContents("Answer with the word OK."), Timestamp: ai.Now()}
	reply := ai.Complete(ctx, e.session, &ai.Request{Model: m, Messages: []ai.Message{question}})
	switch {
	case !reply.Failed():
		return Finding{OK, topic, fmt.Sprintf("%s answered in %v", m.Ref(), time.Since(began).Round(time.Millisecond)), ""}
	case ctx.Err() != nil:
		return Finding{Fault, topic, fmt.Sprintf("no answer within %v", requestTimeout), "check the server at " + m.BaseURL}
	case ai.Classify(reply, m).Kind == ai.FailureAuth:
		return Finding{Fault, topic, reply.ErrorMessage, e.space.Auth.Remedy(m.Provider)}
	}
	return Finding{Fault, topic, reply.ErrorMessage, "check the model's id and the server at " + m.BaseURL + ", or try again later"}
}
