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

func TestSaysWhatIsWrongInSentences(t *testing.T) {
	for arguments, want := range map[string]string{
		`{}`:                                `"path" is missing.`,
		`[]`:                                `The arguments must be an object, not a list.`,
		`{"path":null}`:                     `"path" must be a string, not null.`,
		`{"limit":"1.5"}`:                   `"path" is missing. "limit" must be a whole number, not "1.5".`,
		`{"path":"a","how":"wrong"}`:        `"how" must be "loud" or "soft", not "wrong".`,
		`{"path":"a","maybe":true}`:         `"maybe" must be a number or null, not true.`,
		`{"path":"a","edits":[{"n":true}]}`: `"edits[0].n" must be a number, not true.`,
		`{"path":"a","limit":"` + strings.Repeat("x", 9999) + `"}`: `"limit" must be a whole number, not a long string.`,
	} {
		if _, err := Check([]byte(schema), []byte(arguments)); err == nil || err.Error() != want {
			t.Errorf("%.60s: got %.200v, want %s", arguments, err, want)
		}
	}
}

func TestExplainsEachKindOfRule(t *testing.T) {
	for _, test := range [][3]string{
		{`{"minimum":1}`, `0`, `"a" must be at least 1, not 0.`},
		{`{"exclusiveMaximum":0.5}`, `2`, `"a" must be less than 0.5, not 2.`},
		{`{"maxLength":1}`, `"éé"`, `The length of "a" must be at most 1, not 2.`},
		{`{"minItems":1}`, `[]`, `The number of items in "a" must be at least 1, not 0.`},
		{`{"pattern":"^x"}`, `"y"`, `"a" must match the pattern ^x.`},
		{`{"anyOf":[{"const":"x"},{"const":1}]}`, `"y"`, `"a" must be "x" or 1, not "y".`},
		{`{"anyOf":[{"type":"null"},{"type":"number","maximum":3}]}`, `4`, `"a" must be at most 3, not 4.`},
		{`{"anyOf":[{"required":["x"]},{"required":["y"]}]}`, `{}`, `"a" has none of the allowed forms. In the nearest, "a.x" is missing.`},
		{`{"properties":{"x":{}},"additionalProperties":false}`, `{"y":1}`, `There is no argument "a.y". "a" takes only "x".`},
		{`{"$ref":"#/$defs/small"}`, `9`, `"a" must be at most 1, not 9.`},
		{`{"uniqueItems":true}`, `[1,1]`, `"a" must not hold the same item twice.`},
		{`{"not":{"const":1}}`, `1`, `The arguments break a rule of the tool's schema. Compare them with it.`},
	} {
		schema := `{"$defs":{"small":{"maximum":1}},"properties":{"a":` + test[0] + `}}`
		if _, err := Check([]byte(schema), []byte(`{"a":`+test[1]+`}`)); err == nil || err.Error() != test[2] {
			t.Errorf("%s: got %v, want %s", test[0], err, test[2])
		}
	}
}

func TestAnUndeclaredArgumentPassesOnlyIfItAsksForNothing(t *testing.T) {
	for arguments, refused := range map[string]string{
		`{"path":"a","description":"why","cwd":null,"stdin":""}`:   "",
		`{"path":"a","replace_all":false,"runInBackground":false}`: "",
		`{"path":"a","replace_all":true}`:                          `"replace_all"`,
		`{"path":"a","overwrite":false}`:                           `"overwrite"`,
		`{"path":"a","edits":[{"n":1},{"n":1,"line":3}]}`:          `"edits[1].line"`,
	} {
		err := CheckNames([]byte(schema), []byte(arguments))
		if (err == nil) != (refused == "") || err != nil && !strings.Contains(err.Error(), refused) {
			t.Errorf("%s: got %v", arguments, err)
		}
	}
}

func TestASchemaThatGoCannotCompileLetsCallsThrough(t *testing.T) {
	lookahead := `{"type":"object","properties":{"a":{"type":"string","pattern":"^(?!x)"}}}`
	if got, err := Check([]byte(lookahead), []byte(`{"a":"b"}`)); err != nil || string(got) != `{"a":"b"}` {
		t.Errorf("got %s, %v", got, err)
	}
}
