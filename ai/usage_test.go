package ai_test

import (
	"testing"

	"github.com/tau/tau/ai"
)

func TestPrices(t *testing.T) {
	const m = 1_000_000
	prices := ai.Prices{Input: 1, Output: 2, CacheRead: 0.5, CacheWrite: 1.25, Tiers: []ai.PriceTier{
		{InputTokensAbove: 5 * m, Input: 100},
		{InputTokensAbove: 3 * m, Input: 10, Output: 20},
	}}
	for usage, want := range map[ai.Usage]float64{
		{Input: m, Output: m, CacheRead: m, CacheWrite: m}: 4.75,
		{CacheWrite: 2 * m, CacheWrite1h: m}:               3.25,
		{Input: m, Output: m, CacheRead: 3 * m}:            30,
		{Input: 6 * m}:                                     600,
	} {
		if got := prices.Of(usage).Total; got != want {
			t.Errorf("%+v costs %v, want %v", usage, got, want)
		}
	}
}
