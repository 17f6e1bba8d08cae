package system

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

func (s *System) fetchFuncs() map[string]any {
	return map[string]any{"fetch.open": s.openExchange, "fetch.send": s.send}
}

// exchange is one request and, once that is answered, its response's body.
// It has a handle before it is sent, so that closing it aborts either.
type exchange struct {
	ctx    context.Context
	cancel context.CancelFunc
	body   io.Reader
}

func (e *exchange) Read(p []byte) (int, error) { return e.body.Read(p) }

func (e *exchange) Close() error {
	e.cancel()
	return nil
}

func (s *System) openExchange(ctx context.Context) int {
	ctx, cancel := context.WithCancel(ctx)
	return s.add(&exchange{ctx: ctx, cancel: cancel})
}

type fetchRequest struct {
	URL      string      `json:"url"`
	Method   string      `json:"method"`
	Headers  [][2]string `json:"headers"`
	Redirect string      `json:"redirect"`
}

type fetchResponse struct {
	URL        string      `json:"url"`
	Status     int         `json:"status"`
	StatusText string      `json:"statusText"`
	Headers    [][2]string `json:"headers"`
	Redirected bool        `json:"redirected"`
}

func (s *System) send(handle int, r fetchRequest, body []byte) (fetchResponse, error) {
	e, err := get[*exchange](s, handle)
	if err != nil {
		return fetchResponse{}, err
	}
	request, err := http.NewRequestWithContext(e.ctx, r.Method, r.URL, bytes.NewReader(body))
	if err != nil {
		return fetchResponse{}, err
	}
	for _, header := range r.Headers {
		if header[0] != "accept-encoding" { // the transport unpacks only what it asked for itself
			request.Header.Add(header[0], header[1])
		}
	}
	response, err := (&http.Client{CheckRedirect: r.checkRedirect}).Do(request)
	if err != nil {
		return fetchResponse{}, err
	}
	e.body = response.Body
	context.AfterFunc(e.ctx, func() { response.Body.Close() })
	return describeResponse(response), nil
}

func (r fetchRequest) checkRedirect(_ *http.Request, via []*http.Request) error {
	const most = 20 // as the Fetch standard says
	switch {
	case r.Redirect == "manual":
		return http.ErrUseLastResponse
	case r.Redirect == "error":
		return errors.New("unexpected redirect")
	case len(via) > most:
		return errors.New("redirect count exceeded")
	}
	return nil
}

func describeResponse(response *http.Response) fetchResponse {
	return fetchResponse{
		URL:        response.Request.URL.String(),
		Status:     response.StatusCode,
		StatusText: strings.TrimSpace(strings.TrimPrefix(response.Status, strconv.Itoa(response.StatusCode))),
		Redirected: response.Request.Response != nil,
		Headers:    headerPairs(response.Header),
	}
}

func headerPairs(header http.Header) (pairs [][2]string) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			pairs = append(pairs, [2]string{name, value})
		}
	}
	return pairs
}
