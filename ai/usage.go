package ai

import "fmt"

// Usage counts the tokens of a request and what they cost. Input excludes the cached tokens.
type Usage struct {
	Input        int  `json:"input"`
	Output       int  `json:"output"`
	CacheRead    int  `json:"cacheRead"`
	CacheWrite   int  `json:"cacheWrite"`
	CacheWrite1h int  `json:"cacheWrite1h,omitzero"` // the part of CacheWrite that is kept for an hour
	Reasoning    int  `json:"reasoning,omitzero"`    // the part of Output that is reasoning
	TotalTokens  int  `json:"totalTokens"`
	Cost         Cost `json:"cost"`
}

// Cost is in US dollars.
type Cost struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
	Total      float64 `json:"total"`
	// Unknown says that these figures leave out requests to a model whose price is not known.
	Unknown bool `json:"unknown,omitzero"`
}

// Text returns the total for a person to read, such as "$0.125" with three digits.
func (c Cost) Text(digits int) string {
	switch {
	case !c.Unknown:
		return fmt.Sprintf("$%.*f", digits, c.Total)
	case c.Total > 0:
		return fmt.Sprintf("$%.*f + unknown", digits, c.Total)
	}
	return "$ unknown"
}

// Add returns the sum of two usages.
func (u Usage) Add(v Usage) Usage {
	return Usage{
		Input:        u.Input + v.Input,
		Output:       u.Output + v.Output,
		CacheRead:    u.CacheRead + v.CacheRead,
		CacheWrite:   u.CacheWrite + v.CacheWrite,
		CacheWrite1h: u.CacheWrite1h + v.CacheWrite1h,
		Reasoning:    u.Reasoning + v.Reasoning,
		TotalTokens:  u.TotalTokens + v.TotalTokens,
		Cost: Cost{
			Input:      u.Cost.Input + v.Cost.Input,
			Output:     u.Cost.Output + v.Cost.Output,
			CacheRead:  u.Cost.CacheRead + v.Cost.CacheRead,
			CacheWrite: u.Cost.CacheWrite + v.Cost.CacheWrite,
			Total:      u.Cost.Total + v.Cost.Total,
			Unknown:    u.Cost.Unknown || v.Cost.Unknown,
		},
	}
}

// prompt counts all of the request's input, cached or not.
func (u Usage) prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// Of returns what the tokens of one request cost.
func (p Prices) Of(u Usage) Cost {
	const (
		perMillion = 1e6
		hourFactor = 2 // Anthropic charges twice the input price for what it keeps an hour
	)
	rate := p.tier(u.prompt())
	brief, hour := float64(u.CacheWrite-u.CacheWrite1h), float64(u.CacheWrite1h)
	cost := Cost{
		Input:      rate.Input * float64(u.Input) / perMillion,
		Output:     rate.Output * float64(u.Output) / perMillion,
		CacheRead:  rate.CacheRead * float64(u.CacheRead) / perMillion,
		CacheWrite: (rate.CacheWrite*brief + rate.Input*hourFactor*hour) / perMillion,
	}
	cost.Total = cost.Input + cost.Output + cost.CacheRead + cost.CacheWrite
	return cost
}

func (p Prices) tier(promptTokens int) PriceTier {
	best := PriceTier{InputTokensAbove: -1, Input: p.Input, Output: p.Output, CacheRead: p.CacheRead, CacheWrite: p.CacheWrite}
	for _, tier := range p.Tiers {
		if promptTokens > tier.InputTokensAbove && tier.InputTokensAbove > best.InputTokensAbove {
			best = tier
		}
	}
	return best
}
