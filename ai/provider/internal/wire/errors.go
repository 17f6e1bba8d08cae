package wire

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/internal/base/jsonx"
)

const (
	maxErrorBytes   = 64 << 10 // read from the body of a refusal
	maxMessageBytes = 2000     // kept of it
	ellipsis        = "…"
)

// Cut returns the error for a stream that stopped short, after readErr if that is not nil.
func Cut(readErr error) error {
	if _, explained := errors.AsType[*reply.Error](readErr); explained {
		return readErr
	}
	message := "The stream ended before the reply was complete"
	if readErr != nil {
		message += ": " + readErr.Error()
	}
	return reply.Transient(message)
}

// ServerError returns the error that a provider reported in a response of status 200.
func ServerError(data []byte) error {
	report := parseReport(data)
	return report.asError(report.status)
}

// orComplaint explains why a reply is not whole with the last thing that the
// server sent in its place. Gateways have errors of their own shapes.
func orComplaint(err error, last []byte, b *reply.Builder) error {
	switch {
	case err == nil || len(last) == 0 || b.Message.RawStopReason != "":
		return err
	case readReport(last).text != "":
		return ServerError(last)
	case len(b.Message.Content) == 0 || !isEvent(last):
		return reply.Transient(err.Error() + ". The last that the provider sent: " + excerpt(last))
	}
	return err
}

func refusal(resp *http.Response) error {
	if target, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		err := &reply.Error{Message: fmt.Sprintf("%d The provider redirects to %s://%s%s. The request was not sent there; change the baseUrl if you trust it",
			resp.StatusCode, target.Scheme, target.Host, target.Path)}
		err.Status = resp.StatusCode
		return err
	}
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status stands without it
	report := parseReport(body)
	report.text = cmp.Or(report.text, http.StatusText(resp.StatusCode))
	if awsType, _, _ := strings.Cut(resp.Header.Get("X-Amzn-Errortype"), ":"); awsType != "" {
		report.code = awsType
	}
	err := report.asError(resp.StatusCode)
	err.RetryAfter = cmp.Or(retryAfter(resp.Header), err.RetryAfter)
	return err
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return cmp.Or(duration(header.Get("Retry-After-Ms")+"ms"), duration(value+"s"))
}

func duration(text string) time.Duration {
	d, _ := time.ParseDuration(text) // what cannot be read asks for no wait
	return max(d, 0)
}

// report is what an error body says, in any of the providers' shapes.
type report struct {
	text, code string
	status     int
	retryAfter time.Duration
	dailyQuota string    // the name of one that is used up
	resets     time.Time // when a used-up allowance is renewed
}

// parseReport takes a body that is in none of the shapes as the message itself.
func parseReport(data []byte) report {
	r := readReport(data)
	r.text = excerpt([]byte(cmp.Or(r.text, string(data))))
	return r
}

func readReport(data []byte) report {
	var r report
	var value any
	if jsonx.Unmarshal(data, &value) == nil {
		r.read(value)
	}
	return r
}

func (r *report) read(value any) {
	switch v := value.(type) {
	case string:
		if v != "" && len(r.text) < maxMessageBytes {
			r.text = strings.TrimPrefix(r.text+": "+v, ": ")
		}
	case []any:
		for _, item := range v {
			r.read(item)
		}
	case Object:
		r.readCodes(v)
		r.readQuota(v)
		// "metadata" and "raw" hold what the provider behind OpenRouter said.
		for _, name := range []string{"error", "errors", "message", "Message", "msg", "detail", "details", "metadata", "raw"} {
			r.read(v[name])
		}
	}
}

func (r *report) readCodes(object Object) {
	for _, name := range []string{"type", "status", "code"} {
		text, _ := object[name].(string)
		number, _ := object[name].(float64)
		if status, err := strconv.Atoi(text); err == nil { // Azure and LiteLLM quote it
			number = float64(status)
		}
		if number >= 400 && number <= 599 {
			r.status = int(number)
		} else if text != "error" && text != "" {
			r.code = text
		} else if number >= 1000 { // a vendor's own code
			r.code = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	if delay, ok := object["retryDelay"].(string); ok { // Google's RetryInfo
		r.retryAfter = duration(delay)
	}
}

func (r *report) readQuota(object Object) {
	violations, _ := object["violations"].([]any) // Google's QuotaFailure, whose message is the same for a minute and a day
	for _, violation := range violations {
		members, _ := violation.(Object)
		if id, _ := members["quotaId"].(string); strings.Contains(id, "PerDay") || strings.Contains(id, "Daily") {
			r.dailyQuota = excerpt([]byte(id))
		}
	}
	if at, _ := object["resets_at"].(float64); at > 0 { // ChatGPT's
		r.resets = time.Unix(int64(at), 0)
	} else if seconds, _ := object["resets_in_seconds"].(float64); seconds > 0 {
		r.resets = time.Now().Add(time.Duration(seconds) * time.Second)
	}
}

func (r report) asError(status int) *reply.Error {
	message := cmp.Or(r.text, "The provider reported an error without details")
	if !strings.Contains(message, r.code) {
		message += " (" + r.code + ")"
	}
	if r.dailyQuota != "" {
		message += ". The daily quota is used up: " + r.dailyQuota
	}
	if !r.resets.IsZero() {
		message += ". The limit resets at " + r.resets.Format("2 Jan 2006 15:04 MST")
	}
	if status != 0 {
		message = strconv.Itoa(status) + " " + message
	}
	err := reply.Classified(message)
	err.Status, err.RetryAfter = status, r.retryAfter
	return err
}

// excerpt returns the start of text as one line.
func excerpt(text []byte) string {
	line := string(bytes.Join(bytes.Fields(text[:min(len(text), maxMessageBytes)]), []byte(" ")))
	if len(text) > maxMessageBytes {
		line += ellipsis
	}
	return strings.ToValidUTF8(line, "")
}
