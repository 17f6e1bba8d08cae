package cachewarm

import (
	"context"
	"errors"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// The figures are those that Pi documents.
const (
	minSavings      = 0.05 // dollars
	idleProbability = 0.15
	maxAgeRunning   = time.Hour
	maxAgeIdle      = 30 * time.Minute
	minMargin       = 10 * time.Second
)

// Estimate weighs one refresh. Costs are in dollars.
type Estimate struct {
	// WarmCost is the price of the refresh, and MissCost what the next request costs more without it.
	WarmCost, MissCost float64
	// Probability is the chance that the next request comes in time.
	Probability float64
}

// Savings returns what the refresh is expected to save.
func (e Estimate) Savings() float64 { return e.Probability*e.MissCost - e.WarmCost }

// Pays reports whether the refresh is worth sending.
func (e Estimate) Pays() bool { return e.Savings() >= minSavings }

func (e *Entry) estimate(running bool) Estimate {
	prices, tokens := e.Request.Model.Cost, e.Usage.Input+e.Usage.CacheRead+e.Usage.CacheWrite
	missed := ai.Usage{Input: tokens}
	if prices.CacheWrite > 0 {
		if missed = (ai.Usage{CacheWrite: tokens}); e.Retention == "long" {
			missed.CacheWrite1h = tokens
		}
	}
	estimate := Estimate{
		WarmCost:    prices.Of(ai.Usage{CacheRead: tokens, Output: 1}).Total,
		MissCost:    max(prices.Of(missed).Total-prices.Of(ai.Usage{CacheRead: tokens}).Total, 0),
		Probability: idleProbability,
	}
	if running {
		estimate.Probability = 1
	}
	return estimate
}

// lifetime returns how long the provider keeps the entry, or zero if the model does not say.
func (e *Entry) lifetime() time.Duration {
	var seconds map[string]float64
	_ = jsonx.Unmarshal(e.Request.Model.Extra["promptCache"], &seconds) // without them nothing is warmed
	if e.Retention != "long" && e.Retention != "none" {
		return time.Duration(seconds["short"] * float64(time.Second))
	}
	return time.Duration(seconds[e.Retention] * float64(time.Second))
}

var errUncapped = errors.New("its reply cannot be limited to one token")

// refreshRequest returns the entry's request with a limit of one token.
func (e *Entry) refreshRequest() *ai.Request {
	req, edit := e.Request, e.Request.OnPayload
	req.MaxTokens, req.OnStreamData = 1, nil
	req.OnPayload = func(ctx context.Context, payload []byte) (_ []byte, err error) {
		if edit != nil {
			payload, err = edit(ctx, payload)
		}
		if err == nil && !isCapped(payload) {
			err = errUncapped
		}
		return payload, err
	}
	return &req
}

// isCapped reports whether a body really has the limit. Some services take
// none, and a thinking budget comes on top of it, so a refresh would pay for a whole reply.
func isCapped(payload []byte) bool {
	const leastAtOpenAI = 16
	var body struct {
		Messages    int `json:"max_tokens"`
		Completions int `json:"max_completion_tokens"`
		Responses   int `json:"max_output_tokens"`
		Bedrock     struct {
			Limit int `json:"maxTokens"`
		} `json:"inferenceConfig"`
		Gemini struct {
			Limit int `json:"maxOutputTokens"`
		} `json:"generationConfig"`
	}
	if jsonx.Unmarshal(payload, &body) != nil {
		return false
	}
	limit := max(body.Messages, body.Completions, body.Responses, body.Bedrock.Limit, body.Gemini.Limit)
	return limit > 0 && limit <= leastAtOpenAI
}
