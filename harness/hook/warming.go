package hook

// CacheWarmingDecision comes before each refresh of the provider's prompt cache. Costs are in dollars.
type CacheWarmingDecision struct {
	// WarmCost is the price of the refresh, and MissCost what the next request costs more without it.
	WarmCost float64 `json:"warmCost"`
	MissCost float64 `json:"missCost"`
	// ContinuationProbability is the chance that the next request comes in time.
	ContinuationProbability float64 `json:"continuationProbability"`
	// Action is "warm" or "stop", and the handler's to change. "stop" holds until the next request.
	Action string `json:"action"`
}

// Type returns "cache_warming_decision".
func (*CacheWarmingDecision) Type() string { return "cache_warming_decision" }
