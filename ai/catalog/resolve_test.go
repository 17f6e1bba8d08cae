package catalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
)

const named = `{"providers": {
	"maker": {"baseUrl": "http://a", "api": "x", "models": [{"id": "zeb-4-9"}, {"id": "zeb-4-10"}, {"id": "zeb-5-20260101"}, {"id": "twin"}, {"id": "q1", "name": "Quokka"}]},
	"gate": {"baseUrl": "http://b", "api": "x", "models": [{"id": "twin"}, {"id": "locked/yak"}, {"id": "emu:free"}, {"id": "emu"}, {"id": "odd:high"},
		{"id": "eu.maker.yak-1"}, {"id": "maker.elk-1"}, {"id": "v/ox-1"}, {"id": "v/ox-1.5"}, {"id": "café"}]},
	"locked": {"baseUrl": "http://c", "api": "x", "models": [{"id": "yak"}, {"id": "zeb-4-9"}, {"id": "alone"}]}}}`

func usable(provider string) bool { return provider == "maker" || provider == "gate" }

func describe(m catalog.Match) string {
	return strings.TrimSpace(m.Model.Ref() + " " + string(m.Thinking))
}

func TestResolve(t *testing.T) {
	c, _ := load(t, named)
	for _, test := range [][3]string{
		{"", "zeb-4-9", "maker/zeb-4-9"},
		{"", "ZEB:high", "maker/zeb-4-10 high"},
		{"", "quokka", "maker/q1"},
		{"", "alone", "locked/alone"},
		{"", "Gate/twin:max", "gate/twin max"},
		{"gate", "twin", "gate/twin"},
		{"gate", "gate/twin", "gate/twin"},
		{"gate", "locked/yak", "gate/locked/yak"},
		{"", "locked/yak", "gate/locked/yak"},
		{"", "emu:free:low", "gate/emu:free low"},
		{"", "odd:high", "gate/odd:high"},
		{"", "maker/brand-new:low", "maker/brand-new low assumed"},
		{"", "maker/zeb-4", "maker/zeb-4 assumed"},
		{"", "zeb-4-1:low", "maker/zeb-4-1 low assumed"},
		{"", "4-1", "maker/zeb-4-10"},
		{"", "gate/maker.yak-1", "gate/maker.yak-1 assumed"},
		{"", "gate/ox-1", "gate/v/ox-1"},
		{"", "cafe\u0301", "gate/caf\u00e9"},
		{"", "twin", `model "twin" is ambiguous: maker/twin, gate/twin`},
		{"", "no-such-thing", `model "no-such-thing" not found`},
		{"", "maker/", `model "maker/" not found`},
		{"nobody", "x", `unknown provider "nobody"`},
	} {
		match, err := c.Resolve(test[0], test[1], usable)
		got, _, _ := strings.Cut(fmt.Sprint(err), ";")
		if err == nil {
			got = describe(match)
		}
		if err == nil && match.Model.Guessed.Any() {
			got += " assumed"
		}
		if got != test[2] {
			t.Errorf("Resolve(%q, %q) = %s, want %s", test[0], test[1], got, test[2])
		}
	}
}

func TestAnUnlistedModelTakesAfterItsRelatives(t *testing.T) {
	c, _ := load(t, `{"providers": {"gate": {"api": "chat", "baseUrl": "http://gate", "models": [
		{"id": "zebra-4-5-20251001", "api": "own", "contextWindow": 500, "maxTokens": 64000, "cost": {"input": 3}},
		{"id": "us.maker.yak-1", "contextWindow": 700, "maxTokens": 100, "cost": {"input": 2}}]}}}`)
	for id, want := range map[string]string{
		"zebra-4-5":          "own 500 64000 0",
		"global.maker.yak-1": "chat 700 100 0",
		"zebra-5":            "own 500 32000 0",
		"zebra-mini-5":       "own 128000 16384 0",
		"other/zebra-5":      "chat 128000 16384 0",
		"zed-1":              "chat 128000 16384 0",
	} {
		m := c.FindOrAssume("gate", id)
		if got := fmt.Sprint(m.API, " ", m.ContextWindow, m.MaxTokens, m.Cost.Input); got != want || m.ID != id || m.Name != id {
			t.Errorf("%s is %s, want %s", id, got, want)
		}
	}
}

func TestScope(t *testing.T) {
	c, _ := load(t, named)
	scope, warnings := c.Scope([]string{"gate/*YAK", "zeb-4-*:low", "zeb-4-9", " twin ", "maker/quok", "nothing*", "", "maker/zeb-9:low", "locked/new"}, usable)
	var got []string
	for _, match := range scope {
		got = append(got, describe(match))
	}
	if want := []string{"gate/locked/yak", "maker/zeb-4-9 low", "maker/zeb-4-10 low", "maker/twin", "gate/twin", "maker/q1", "maker/zeb-9 low"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if len(warnings) != 3 || !strings.Contains(warnings[0], "several providers") || !strings.Contains(warnings[1], "nothing*") {
		t.Errorf("warnings: %q", warnings)
	}
	if got := c.Default(usable).Ref(); got != "maker/zeb-4-9" {
		t.Errorf("default: %s", got)
	}
}

func ExampleCatalog_Resolve() {
	models := catalog.New("")
	err := models.Register("lab", catalog.Definition{
		BaseURL: "http://localhost:8080/v1",
		API:     "openai-completions",
		Models:  []ai.Model{{ID: "coder-7b", Reasoning: true}},
	})
	if err != nil {
		panic(err)
	}
	match, err := models.Resolve("", "lab/coder:high", nil)
	if err != nil {
		panic(err)
	}
	fmt.Println(match.Model.Ref(), match.Thinking, match.Model.ContextWindow)
	// Output: lab/coder-7b high 128000
}
