package toolargs

import (
	"strings"
	"testing"
)

const schema = `{"type":"object","required":["path"],"properties":{
	"path":{"type":"string"},"limit":{"type":"integer"},"all":{"type":"boolean"},
	"how":{"type":"string","enum":["loud","soft"]},
	"maybe":{"anyOf":[{"type":"number"},{"type":"null"}]},
	"edits":{"type":"array","items":{"type":"object","required":["n"],"properties":{"n":{"type":"number"}}}}}}`

func TestMendsWhatIsCertain(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"path": "a", "limit": 2}`:               `{"path": "a", "limit": 2}`,
		`{"path":"a","limit":" 2"}`:               `{"limit":2,"path":"a"}`,
		`{"path":7,"all":"true"}`:                 `{"all":true,"path":"7"}`,
		`{"path":"a","limit":null,"how":null}`:    `{"path":"a"}`,
		`{"path":1.10,"all":"True"}`:              `{"all":true,"path":"1.10"}`,
		`{"path":7,"limit":12345678901234567890}`: `{"limit":12345678901234567890,"path":"7"}`,
		`{"path":"","limit":"","all":"None"}`:     `{"path":""}`,
		`{"path":"a","maybe":null}`:               `{"path":"a","maybe":null}`,
		`{"path":"a","maybe":"1.5"}`:              `{"maybe":1.5,"path":"a"}`,
		`{"path":"a","edits":{"n":"1"}}`:          `{"edits":[{"n":1}],"path":"a"}`,
		`{"path":"a","edits":"[{\"n\":1}]"}`:      `{"edits":[{"n":1}],"path":"a"}`,
		`"{\"path\":\"a\"}"`:                      `{"path":"a"}`,
	} {
		if got, err := Check([]byte(schema), []byte(arguments)); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", arguments, got, err, want)
		}
	}
}

func TestNamesWhatIsWrong(t *testing.T) {
	for arguments, want := range map[string]string{
		`{}`:                                `"path"`,
		`{"path":null}`:                     "path: type: null",
		`{"path":"a","limit":"1.5"}`:        "limit: type",
		`{"path":"a","how":"wrong"}`:        "how: enum",
		`{"path":"a","edits":[{"n":true}]}`: "edits/items/n: type",
		`{"path":"a","limit":"` + strings.Repeat("x", 9999) + `"}`: `want "integer"`,
	} {
		_, err := Check([]byte(schema), []byte(arguments))
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 2*maxProblem {
			t.Errorf("%.60s: got %.200v, want %s", arguments, err, want)
		}
	}
}

func TestASchemaThatGoCannotCompileLetsCallsThrough(t *testing.T) {
	lookahead := `{"type":"object","properties":{"a":{"type":"string","pattern":"^(?!x)"}}}`
	if got, err := Check([]byte(lookahead), []byte(`{"a":"b"}`)); err != nil || string(got) != `{"a":"b"}` {
		t.Errorf("got %s, %v", got, err)
	}
}
