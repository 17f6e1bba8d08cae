package aitest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Server is a model on loopback that speaks Chat Completions, Responses,
// Anthropic Messages and Gemini, by the path that it is asked at. It answers
// each request with the next planned reply, and with "done" once they have run out.
//
// A [Reply.Error] that starts with a status is sent with that status, in place
// of any content. Another is sent in the stream, after the content.
type Server struct {
	// URL is the baseUrl of the server's models.
	URL string

	server *httptest.Server
	script script[Request]
}

// Request is a request that a [Server] received.
type Request struct {
	URL    string // the path and the query
	Header http.Header
	Body   []byte
}

// NewServer starts a server with the replies planned. Close it when it is no longer needed.
func NewServer(replies ...Reply) *Server {
	s := new(Server)
	s.Plan(replies...)
	s.server = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.server.URL
	return s
}

// Close stops the server, and ends replies that are still waiting.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// Plan adds replies to the end of the script.
func (s *Server) Plan(replies ...Reply) { s.script.plan(replies) }

// Requests returns the requests so far, oldest first.
func (s *Server) Requests() []Request { return s.script.recorded() }

// Model returns [Model] as this server offers it over api, such as "openai-completions".
func (s *Server) Model(api string) *ai.Model {
	model := Model()
	model.API, model.BaseURL = api, s.URL
	return model
}

// A dialect writes a reply as the events of one protocol.
type dialect interface {
	start()
	block(index int, content ai.Content)
	end(Reply)
}

// send writes one event.
type send func(event object)

type object = map[string]any

func dialectAt(path string, s send) dialect {
	switch {
	case strings.HasSuffix(path, "/chat/completions"):
		return completions{s}
	case strings.HasSuffix(path, "/messages"):
		return anthropic{s}
	case strings.HasSuffix(path, "/responses"):
		return responses{s}
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return gemini{s}
	}
	return nil
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	d := dialectAt(r.URL.Path, eventWriter(w))
	if err != nil || d == nil {
		http.NotFound(w, r)
		return
	}
	reply := s.script.next(Request{URL: r.URL.RequestURI(), Header: r.Header, Body: body})
	if refuse(w, reply.Error) {
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	d.start()
	for i, content := range reply.Content {
		d.block(i, content)
	}
	if reply.Wait != nil {
		_ = http.NewResponseController(w).Flush() // a client that has left ends the wait
	}
	switch {
	case reply.wait(r.Context()) != nil:
	case reply.Error != "":
		eventWriter(w)(errorBody(reply.Error))
	default:
		d.end(reply)
	}
}

func eventWriter(w io.Writer) send {
	return func(event object) {
		if name, ok := event["type"].(string); ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		if event == nil {
			fmt.Fprint(w, "data: [DONE]\n\n")
		} else {
			fmt.Fprintf(w, "data: %s\n\n", jsonx.Must(event))
		}
	}
}

func errorBody(message string) object {
	return object{"type": "error", "error": object{"message": message}}
}

func refuse(w http.ResponseWriter, failure string) bool {
	code, message, _ := strings.Cut(failure, " ")
	status, err := strconv.Atoi(code)
	if err != nil || http.StatusText(status) == "" {
		return false
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = jsonx.MarshalWrite(w, errorBody(message)) // a client that has left needs no answer
	return true
}
