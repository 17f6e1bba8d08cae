package look

import "testing"

func TestTokens(t *testing.T) {
	for count, want := range map[int]string{999: "999", 1000: "1k", 1250: "1.2k", 9990: "10k", 200_000: "200k", 999_900: "1M", 1_048_576: "1M", 1_500_000: "1.5M"} {
		if got := Tokens(count); got != want {
			t.Errorf("Tokens(%d) = %s, want %s", count, got, want)
		}
	}
}

func TestKeepStyles(t *testing.T) {
	const kept = "\x1b[1;38;5;9mred\x1b[m \x1b]8;;https://a\x1b\\link\x1b]8;;\x1b\\\n你好"
	if got := KeepStyles("\x1b[2J\x1b]2;title\a\x1b[>4;2m\r" + kept + "\x1b]8;;open"); got != kept+"8;;open" {
		t.Errorf("got %q", got)
	}
}
