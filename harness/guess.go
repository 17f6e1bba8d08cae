package harness

import (
	"context"
	"fmt"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/conversation/backstage"
)

// learned returns a model with what its provider says in place of guesses.
// A session that is only looked at calls no provider, and so asks none.
func (m *modelChoice) learned(ctx context.Context, model *ai.Model) *ai.Model {
	s := m.session
	if s.user.purpose != backstage.ToRun || s.options.Provider != nil || model == s.options.FixedModel {
		return model
	}
	return s.workspace().Learn(ctx, model)
}

// guessNotice says what is guessed about the selected model, the first time that it is selected.
func (m *modelChoice) guessNotice() (notice string, due bool) {
	model := m.session.Model()
	if model == nil || !model.Guessed.Any() || !m.firstMention(model) {
		return "", false
	}
	var guesses []string
	add := func(guessed bool, text string) {
		if guessed {
			guesses = append(guesses, text)
		}
	}
	add(model.Guessed.ContextWindow, fmt.Sprintf("its context is guessed at %d tokens", model.ContextWindow))
	add(model.Guessed.MaxTokens, "its limit on output is unknown")
	add(model.Guessed.Input && model.AcceptsImages(), "it is assumed to take images")
	add(model.Guessed.Input && !model.AcceptsImages(), "it is assumed to take no images")
	add(model.Guessed.Reasoning && model.Reasoning, "thinking is left to the server until you choose a level")
	add(model.Guessed.Reasoning && !model.Reasoning, "thinking is left to the server")
	add(model.Guessed.Cost, "its cost is unknown")
	notice = fmt.Sprintf("%s is not a listed model: %s. Try tau update --models, or describe it in models.json.", model.Ref(), strings.Join(guesses, "; "))
	for _, listed := range m.session.workspace().Catalog.Models(model.Provider) {
		if listed.ID != model.ID && strings.Contains(listed.ID, model.ID) {
			return notice + " A listed model with a longer id is " + listed.ID + ".", true
		}
	}
	return notice, true
}
