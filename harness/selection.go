package harness

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/session"
)

// A choice is a model and how much it is to think.
type choice struct {
	model *ai.Model
	// wanted is the level before clamping, so that it survives a switch to a model that cannot think.
	wanted ai.ThinkingLevel
	// asked says that wanted was chosen for this model, and is not a default or left from another one.
	asked bool
}

func (c *choice) resolve() (*ai.Model, ai.ThinkingLevel) {
	if c.model == nil || c.model.Guessed.Reasoning && !c.asked {
		return c.model, ai.ThinkingOff
	}
	return c.model, c.model.ClampThinking(c.wanted)
}

// merge takes over what is not zero in next.
func (c *choice) merge(next choice) {
	if next.wanted != "" || next.model != nil && !sameModel(next.model, c.model) {
		c.asked = next.asked
	}
	c.model, c.wanted = cmp.Or(next.model, c.model), cmp.Or(next.wanted, c.wanted)
}

// selection is the chosen model, and those to cycle through.
type selection struct {
	mu     sync.Mutex
	chosen choice
	// trial is a copy of chosen that exists during a dry run. Extensions change only
	// the copy, while the user changes both, so the user's choice outlasts the dry run.
	trial     *choice
	scope     []catalog.Match
	mentioned []string // the models whose guesses the user was told of
}

func (c *selection) get() (*ai.Model, ai.ThinkingLevel) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return cmp.Or(c.trial, &c.chosen).resolve()
}

// set changes what is not zero. asked says whether the level was chosen for this model.
func (c *selection) set(model *ai.Model, level ai.ThinkingLevel, asked bool) {
	c.try(model, level, asked)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.chosen.merge(choice{model, level, asked})
}

// try is set for the length of the dry run that is under way, if there is one.
func (c *selection) try(model *ai.Model, level ai.ThinkingLevel, asked bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trial != nil {
		c.trial.merge(choice{model, level, asked})
	}
}

func (c *selection) beginTrial() (end func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trial = new(c.chosen)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.trial = nil
	}
}

// update takes up a newer description of the selected model, and ignores one of any other.
func (c *selection) update(model *ai.Model) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, held := range []*choice{&c.chosen, c.trial} {
		if held != nil && sameModel(model, held.model) {
			held.model = model
		}
	}
}

// unset leaves no model selected.
func (c *selection) unset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.chosen.model = nil
}

// firstMention reports whether it is called for this model for the first time.
func (c *selection) firstMention(model *ai.Model) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	first := !slices.Contains(c.mentioned, model.Ref())
	if first {
		c.mentioned = append(c.mentioned, model.Ref())
	}
	return first
}

// record stores the selection where the branch says otherwise.
func (c *selection) record(h history) {
	c.mu.Lock()
	model, level := c.chosen.resolve()
	c.mu.Unlock()
	if model == nil {
		return
	}
	stored := h.store().Context()
	if change := (session.ModelChange{Provider: model.Provider, ModelID: model.ID}); change != stored.Model {
		h.record(&change)
	}
	if level != stored.ThinkingLevel {
		h.record(&session.ThinkingLevelChange{ThinkingLevel: level})
	}
}
