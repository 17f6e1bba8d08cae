package rpc

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/front/headless"
)

// dialogs puts extensions' questions and displays to the client.
type dialogs struct {
	out        *headless.Records
	waiting    sync.Map // id → chan uiResponse
	gone       chan struct{}
	dismissAll func()
}

type uiRequest struct {
	Type    string         `json:"type"`
	ID      string         `json:"id"`
	Method  string         `json:"method"`
	Members jsontext.Value `json:",embed"`
}

type uiResponse struct {
	ID        string  `json:"id"`
	Value     *string `json:"value"`
	Confirmed bool    `json:"confirmed"`
	Cancelled bool    `json:"cancelled"`
}

func newDialogs(out *headless.Records) *dialogs {
	gone := make(chan struct{})
	return &dialogs{out: out, gone: gone, dismissAll: func() { close(gone) }}
}

func (d *dialogs) request(id, method string, members any) {
	d.out.Write(uiRequest{"extension_ui_request", id, method, jsonx.Must(members)})
}

func (d *dialogs) show(display harness.Display) { d.request(rand.Text(), display.Type(), display) }

func (d *dialogs) ask(ctx context.Context, dialog harness.Dialog) (string, bool) {
	id, answers := rand.Text(), make(chan uiResponse, 1)
	d.waiting.Store(id, answers)
	defer d.waiting.Delete(id)
	d.request(id, string(dialog.Kind), members(dialog))
	var answer uiResponse
	select {
	case answer = <-answers:
	case <-ctx.Done():
	case <-d.gone:
		if len(answers) > 0 { // the answer was the client's last line
			answer = <-answers
		}
	}
	if dialog.Kind == harness.DialogConfirm || answer.Value == nil {
		return "", dialog.Kind == harness.DialogConfirm && answer.Confirmed && !answer.Cancelled
	}
	return *answer.Value, !answer.Cancelled
}

func members(dialog harness.Dialog) any {
	wire := struct {
		Title       string   `json:"title"`
		Message     *string  `json:"message,omitzero"`
		Options     []string `json:"options,omitzero"`
		Placeholder string   `json:"placeholder,omitempty"`
		Prefill     string   `json:"prefill,omitempty"`
		Timeout     int64    `json:"timeout,omitzero"`
	}{dialog.Title, nil, dialog.Options, dialog.Placeholder, dialog.Prefill, dialog.Timeout.Milliseconds()}
	if dialog.Kind == harness.DialogConfirm {
		wire.Message = &dialog.Message
	}
	return wire
}

// answer ignores a response to a dialog that is over, since it may have timed out.
func (d *dialogs) answer(line []byte) {
	var response uiResponse
	if err := jsonx.Unmarshal(line, &response); err != nil {
		d.out.Write(parseFailure(err))
	} else if answers, ok := d.waiting.LoadAndDelete(response.ID); ok {
		answers.(chan uiResponse) <- response
	}
}
