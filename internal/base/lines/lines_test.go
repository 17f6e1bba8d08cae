package lines

import (
	"slices"
	"strings"
	"testing"
)

func TestALongLineIsRefusedAndTheNextOneRead(t *testing.T) {
	const limit = 40_000
	fits := strings.Repeat("a", limit-1)
	var got []string
	for line, err := range Read(strings.NewReader(fits+"\n"+strings.Repeat("b", 3*limit)+"\n\ufefflast\r"), limit) {
		if err != nil {
			line = []byte("refused")
		}
		got = append(got, string(line))
	}
	if !slices.Equal(got, []string{fits, "refused", "last"}) {
		t.Errorf("got %.20q", got)
	}
}
