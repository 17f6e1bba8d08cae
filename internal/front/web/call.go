package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/base/jsonx"
)

// call is a request and its response.
type call struct {
	w http.ResponseWriter
	r *http.Request
}

func (c call) ctx() context.Context { return c.r.Context() }

// field returns a value of the form or the query, with the line ends that the user typed.
func (c call) field(name string) string {
	return strings.ReplaceAll(c.r.FormValue(name), "\r\n", "\n")
}

// number returns a count from the form or the query, or 0 if there is none.
func (c call) number(name string) int {
	n, _ := strconv.ParseUint(c.field(name), 10, 30) // what is too large counts as the largest
	return int(n)
}

// outcome tells the script what to do after a form. An empty response means nothing.
type outcome struct {
	Go            string `json:"go,omitempty"`
	Download      bool   `json:"download,omitzero"` // Go is a file to save, and the page stays
	command.Draft        // for the editor, on the page that Go names if any
}

func (c call) reply(o outcome) error {
	c.w.Header().Set("Content-Type", "application/json")
	return jsonx.MarshalWrite(c.w, o)
}

// page writes a template whole or, if it fails, not at all.
func (c call) page(name string, data any) error {
	var out bytes.Buffer
	if err := templates().ExecuteTemplate(&out, name, data); err != nil {
		return err
	}
	c.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, err := out.WriteTo(c.w)
	return err
}

// handle reads the form, within its limit, and turns an error into a response.
func handle(serve func(call) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := call{w, r}
		err := c.readForm()
		if err == nil {
			err = serve(c)
		}
		if err != nil {
			c.fail(err)
		}
	})
}

func (c call) readForm() error {
	limit := int64(maxForm)
	if strings.HasSuffix(c.r.Pattern, "/send") {
		limit = maxMessage
	}
	err := error(&http.MaxBytesError{Limit: limit})
	if c.r.ContentLength <= limit {
		c.r.Body = http.MaxBytesReader(c.w, c.r.Body, limit)
		if err = c.r.ParseForm(); err == nil {
			err = c.r.ParseMultipartForm(limit)
		}
	}
	if errors.As(err, new(*http.MaxBytesError)) {
		return fmt.Errorf("%w: the limit is %d MiB", errTooLarge, limit>>20)
	} else if errors.Is(err, http.ErrNotMultipart) {
		return nil
	}
	return err
}

var errTooLarge = errors.New("that is too much to send")

// attach makes the response a download.
func (c call) attach(name string) {
	c.w.Header().Set("Content-Type", "application/octet-stream")
	c.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	c.w.Header().Set("Tau-File-Name", url.PathEscape(name)) // It spares the script the parsing of that.
}

// inProject serves a route of the project in the path, or else of the one that the server started in.
func (s *Server) inProject(serve func(call, place) error) http.Handler {
	return handle(func(c call) error {
		p, err := s.library.place(c.ctx(), c.r.PathValue("project"))
		if err != nil {
			return err
		}
		return serve(c, p)
	})
}

// inSession serves a route of the session in the path.
func (s *Server) inSession(serve func(call, *live.Session) error) http.Handler {
	return handle(func(c call) error {
		path, err := s.library.path(c.ctx(), c.r.PathValue("session"))
		if err != nil {
			return err
		}
		sess, leave, err := s.pool.Watch(path)
		if err != nil {
			return err
		}
		defer leave()
		sess.Poll()
		return serve(c, sess)
	})
}

// action is something done to a session with one argument, which comes from a form.
type action func(c call, sess *live.Session, argument string) error

// withField serves an action with a field of the form.
func (s *Server) withField(name string, act action) http.Handler {
	return s.inSession(func(c call, sess *live.Session) error { return act(c, sess, c.field(name)) })
}
