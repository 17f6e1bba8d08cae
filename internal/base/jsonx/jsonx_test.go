package jsonx

import (
	"strings"
	"testing"
)

func TestTaggedResultsOutlastLaterCalls(t *testing.T) {
	long := strings.Repeat("x", 2*maxPooled)
	var results [][]byte
	for _, members := range []map[string]string{{"a": long}, {"a": "b"}, {}, {"c": "d"}} {
		data, err := Tagged("type", "t", members)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, data)
	}
	for i, want := range []string{`{"type":"t","a":"` + long + `"}`, `{"type":"t","a":"b"}`, `{"type":"t"}`, `{"type":"t","c":"d"}`} {
		if string(results[i]) != want {
			t.Errorf("got %.60s, want %.60s", results[i], want)
		}
	}
}
