package web

import (
	"errors"
	"io/fs"
	"net/http"
	"strings"
	"syscall"
	"unicode"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/session"
)

type failurePage struct {
	Title, Text string
	Back        string // the project's page, if the request was for another of its pages
}

// fail answers a form with the reason in plain text, and a link with a page.
func (c call) fail(err error) {
	status, reason := statusOf(err), explain(err)
	if c.r.Method != http.MethodGet {
		http.Error(c.w, reason, status)
		return
	}
	page := failurePage{Title: "That did not work", Text: sentence(reason)}
	switch status {
	case http.StatusNotFound:
		page.Title = "Nothing is here"
	case http.StatusForbidden:
		page.Title = "That is not shown"
	}
	if key := c.r.PathValue("project"); key != "" && !errors.Is(err, session.ErrNotFound) {
		page.Back = "/p/" + key + "/"
	}
	c.pageWithStatus(status, "failure", page)
}

func (c call) pageWithStatus(status int, name string, data any) {
	c.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	c.w.WriteHeader(status)
	_ = c.page(name, data) // the browser has gone
}

// explain words an error of the file system for a person, without the name of the system call.
func explain(err error) string {
	failed, ok := errors.AsType[*fs.PathError](err)
	if !ok {
		return err.Error()
	}
	reason := short(failed.Path) + ": " + failed.Err.Error()
	if isMissing(failed) {
		reason = "there is nothing at " + short(failed.Path) + ". It may have been moved or deleted"
	}
	return strings.Replace(err.Error(), failed.Error(), reason, 1)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// sentence gives an error's text its full stop and, unless it begins with a file's name, its capital.
func sentence(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if first != "" && strings.TrimFunc(first, unicode.IsLower) == "" && first[0] <= unicode.MaxASCII {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, errTooLarge):
		return http.StatusRequestEntityTooLarge
	case isMissing(err), errors.Is(err, session.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, fs.ErrPermission):
		return http.StatusForbidden
	case errors.Is(err, harness.ErrBusy), errors.Is(err, harness.ErrCancelled), errors.Is(err, live.ErrElsewhere), errors.Is(err, session.ErrInUse):
		return http.StatusConflict
	}
	return http.StatusUnprocessableEntity
}
