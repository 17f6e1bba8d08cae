package protocol_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/ext/protocol"
)

// peer plays JavaScript, line by line.
type peer struct {
	t            *testing.T
	up           *io.PipeWriter
	down, answer *bufio.Reader
}

func connect(t *testing.T, object protocol.Object) (*protocol.Conn, *peer) {
	in, up := io.Pipe()
	down, out := io.Pipe()
	answer, answers := io.Pipe()
	conn := protocol.New()
	conn.Serve("go", object)
	go func() {
		_ = conn.Run(protocol.Pipes{In: in, Out: out, Answers: answers}, func(err error) { t.Error(err) })
	}()
	t.Cleanup(func() { _ = errors.Join(up.Close(), down.Close()) })
	return conn, &peer{t, up, bufio.NewReader(down), bufio.NewReader(answer)}
}

func (p *peer) send(line string) {
	if _, err := io.WriteString(p.up, line+"\n"); err != nil {
		p.t.Fatal(err)
	}
}

func (p *peer) expect(from *bufio.Reader, want string) {
	p.t.Helper()
	if got, err := from.ReadString('\n'); got != want+"\n" {
		p.t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

func TestAnAskSeesEarlierNotesAndSurvivesBadInput(t *testing.T) {
	var stored []int
	_, js := connect(t, protocol.Object{
		"add": protocol.Setter(func(n int) { stored = append(stored, n) }),
		"at":  protocol.Pure(func(p struct{ Index int }) int { return stored[p.Index] }),
	})
	js.send("n 0 go.add 7")
	for ask, want := range map[string]string{
		`go.at {"Index":0}`:   `r 1  7`,
		`go.at {"Index":"x"}`: `e 1  {"message":"invalid argument: Index cannot be a string"}`,
		`go.at {"Index":-1}`:  `e 1  {"message":"internal error: runtime error: index out of range [-1]"}`,
		`go.other `:           `e 1  {"message":"go.other is not available"}`,
	} {
		js.send("a 1 " + ask)
		js.expect(js.answer, want)
	}
}

func TestCancellationCrossesBothWays(t *testing.T) {
	conn, js := connect(t, protocol.Object{"wait": protocol.Action(func(ctx context.Context, _ struct{}) error {
		<-ctx.Done()
		return ctx.Err()
	})})
	js.send("c 5 go.wait ")
	js.send("x 5  ")
	js.expect(js.down, `e 5  {"message":"context canceled"}`)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := conn.Call(ctx, "js.wait", "a\nb", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	js.expect(js.down, `c 1 js.wait "a\nb"`)
	js.expect(js.down, "x 1  ")
}

func TestAnAskCannotWaitForJavaScript(t *testing.T) {
	var conn *protocol.Conn
	conn, js := connect(t, protocol.Object{"back": protocol.Action(func(ctx context.Context, _ struct{}) error {
		return conn.Call(ctx, "js.any", nil, nil)
	})})
	js.send("a 1 go.back ")
	js.expect(js.answer, `e 1  {"message":"js.any cannot run during a synchronous call from an extension"}`)
}

func TestAPeerThatDoesNotReadStallsNobodyAndItsEndFailsCalls(t *testing.T) {
	conn, js := connect(t, nil)
	for range 100 {
		conn.Notify("js.flood", strings.Repeat("x", 1<<16))
	}
	pending := conn.Start("js.never", nil)
	js.up.Close()
	if err := pending.Wait(t.Context(), nil); !errors.Is(err, protocol.ErrClosed) {
		t.Errorf("the call gave %v", err)
	}
}

func TestFractionsAreRoundedWhereverGoCountsAndNowhereElse(t *testing.T) {
	var got struct {
		Width    int
		Share    float64
		Messages ai.Messages
	}
	const reply = `{"role":"assistant","usage":{"input":2.5,"cost":{"total":0.5}},"timestamp":1.2}`
	const result = `{"role":"toolResult","details":{"timestamp":1.5},"timestamp":2.7}`
	if err := protocol.Decode([]byte(`{"Width":39.5,"Share":0.5,"Messages":[`+reply+`,`+result+`]}`), &got); err != nil {
		t.Fatal(err)
	}
	first, second := got.Messages[0].(*ai.AssistantMessage), got.Messages[1].(*ai.ToolResultMessage)
	text := fmt.Sprint(got.Width, got.Share, first.Usage.Input, first.Usage.Cost.Total, first.Timestamp, second.Timestamp, string(second.Details))
	if want := `40 0.5 3 0.5 1 3{"timestamp":1.5}`; text != want {
		t.Errorf("got %s, want %s", text, want)
	}
	if err := protocol.Decode([]byte(`{"Width":1e30}`), &got); err == nil || err.Error() != "Width cannot be this number" {
		t.Errorf("a number that no integer holds gave %v", err)
	}
}
