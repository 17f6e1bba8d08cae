package schema

import (
	"strings"
	"testing"
)

func TestMendProperty(t *testing.T) {
	for given, want := range map[string]string{
		`{"type":"array"}`:                                      `{"type":"array","items":{}}`,
		`{"type":["array","null"]}`:                             `{"type":["array","null"],"items":{}}`,
		`{"anyOf":[{"type":"array","items":{"type":"array"}}]}`: `{"anyOf":[{"type":"array","items":{"type":"array","items":{}}}]}`,
		`{"type":"array","items":[{"type":"string"},{"type":"number"},{"type":"string"}]}`: `{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"}]}}`,
		`{"type":"array","items":[]}`:                                          `{"type":"array","items":{}}`,
		`{"type":"string","required":false,"description":null,"default":null}`: `{"type":"string","default":null}`,
		`{"minimum":1.50,"exclusiveMinimum":true,"exclusiveMaximum":false}`:    `{"exclusiveMinimum":1.50}`,
		`{"type":"object","properties":[],"additionalProperties":false}`:       `{"type":"object","properties":{},"additionalProperties":false}`,
		`{"type":"any"}`: `{}`,
		`true`:           `{}`,
		`"array"`:        `{"type":"array","items":{}}`,
		`{"default":{"type":"array"},"properties":{"z":{},"type":{"const":1},"required":{}}}`: "",
	} {
		wrap := func(property string) string { return `{"type":"object","properties":{"p":` + property + `}}` }
		if want == "" {
			want = given
		}
		if got := string(new(Cache).Mend([]byte(wrap(given)), Dialect{})); got != wrap(want) {
			t.Errorf("%s became %s", given, got)
		}
	}
}

func TestMendTop(t *testing.T) {
	const empty = `{"type":"object","properties":{}}`
	for given, want := range map[string]string{
		``: empty, `null`: empty, `{"type":"object"}`: empty, `{"type":"object","not":{},"required":null}`: empty,
		`{"$defs":{"rows":{"type":"array"}}}`: `{"$defs":{"rows":{"type":"array","items":{}}},"type":"object","properties":{}}`,
		`{"oneOf":[{"properties":{"op":{"const":"add"},"a":{}}},{"properties":{"op":{"const":"drop"}}}]}`: `{"type":"object","properties":{"op":{"anyOf":[{"enum":["add"]},{"enum":["drop"]}]},"a":{}}}`,
		`{"type":"object","properties":{"const":{"default":{"const":1}}}}`:                                `{"type":"object","properties":{"const":{"default":{"const":1}}}}`,
	} {
		if got := string(new(Cache).Mend([]byte(given), Dialect{NoConst: true})); got != want {
			t.Errorf("%s became %s", given, got)
		}
	}
}

func TestADeepSchemaStaysWhole(t *testing.T) {
	deep := `{"type":"object","properties":{"p":` + strings.Repeat(`{"items":`, 5000) + "{}" + strings.Repeat("}", 5002)
	if got := string(new(Cache).Mend([]byte(deep), Dialect{})); got != deep {
		t.Errorf("got %.200s", got)
	}
}
