package argjson_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/toolkit/argjson"
)

func compact(t interface{ Fatalf(string, ...any) }, data []byte) string {
	var object map[string]any
	if err := json.Unmarshal(data, &object); err != nil || object == nil {
		t.Fatalf("%q is not an object: %v", data, err)
	}
	out, _ := json.Marshal(object)
	return string(out)
}

func TestParseMendsWhatHasOneMeaning(t *testing.T) {
	for text, want := range map[string]string{
		``:                         `{}`,
		`null`:                     `{}`,
		` {"a": 1} `:               `{"a":1}`,
		`{}{"a":1}`:                `{"a":1}`,
		`{"a":1}{}`:                `{"a":1}`,
		`{"a":1}{"a":1}`:           `{"a":1}`,
		`{"a":[1,],}`:              `{"a":[1]}`,
		`"{\"a\":1}"`:              `{"a":1}`,
		"```json\n{\"a\":1}\n```":  `{"a":1}`,
		"{\"a\":\"x\n\ty\"}":       `{"a":"x\n\ty"}`,
		`{"a":"\d+ \\ \" \u00e9"}`: `{"a":"\\d+ \\ \" é"}`,
	} {
		if got, problem := argjson.Parse(text); problem != "" || compact(t, got) != want {
			t.Errorf("Parse(%q) = %s, %q; want %s", text, got, problem, want)
		}
	}
}

func TestParseRefusesToGuess(t *testing.T) {
	for _, text := range []string{
		`{"path":"f","content":"half`, `{"a":1`, `{"a":1}{"a":2}`, `[1]`, `"ls"`, `{a:1}`, `{"a":"say "hi""}`, "```",
		`{"path":"C:\dir\new"}`, // is \n a line break?
		`{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + `}`, strings.Repeat("[", 5<<20), `"` + strings.Repeat("[", 5<<20) + `"`,
	} {
		if got, problem := argjson.Parse(text); problem == "" || string(got) != "{}" {
			t.Errorf("Parse(%.50q) = %.50s, %q", text, got, problem)
		}
	}
}

func TestPartial(t *testing.T) {
	for text, want := range map[string]string{
		``:                    `{}`,
		`[1`:                  `{}`,
		`{"pa`:                `{}`,
		`{"path":`:            `{}`,
		`{"path": "a`:         `{"path":"a"}`,
		`{"a":"x\`:            `{"a":"x"}`,
		`{"a":"x\\`:           `{"a":"x\\"}`,
		`{"a":"x\ud83d\ud`:    `{"a":"x"}`,
		"{\"a\":\"x\ny":       `{"a":"x\ny"}`,
		`{"a":1,"b":tr`:       `{"a":1}`,
		`{"a":[{"b":"c"},{"d`: `{"a":[{"b":"c"},{}]}`,
		`{"a":["b",`:          `{"a":["b"]}`,
		`{"a":1} and more`:    `{"a":1}`,
	} {
		if got := compact(t, argjson.Partial(text)); got != want {
			t.Errorf("Partial(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestPartialShowsAPrefixOfTheValue(t *testing.T) {
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.String().Draw(t, "value")
		text, _ := json.Marshal(map[string]string{"a": value})
		var got struct{ A string }
		err := json.Unmarshal(argjson.Partial(string(text[:rapid.IntRange(0, len(text)).Draw(t, "cut")])), &got)
		if err != nil || !strings.HasPrefix(value, got.A) {
			t.Fatalf("got %q, %v", got.A, err)
		}
	})
}

func FuzzAlwaysAnObject(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"c\u00e9`, `{"a":-`, `{"a":1e`, `{"a":1}{}`, "```{}```", `{"a":"\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, _ := argjson.Parse(text)
		for _, got := range []json.RawMessage{parsed, argjson.Partial(text)} {
			if !json.Valid(got) || !strings.HasPrefix(strings.TrimSpace(string(got)), "{") {
				t.Fatalf("%q gave %q", text, got)
			}
		}
	})
}
