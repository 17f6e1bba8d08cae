package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/version"
)

// Object is a JSON object. Its members are encoded in the order of their names.
type Object = map[string]any

// Body is a JSON object whose last member is the conversation, so that each
// request starts with the bytes of the one before.
type Body struct {
	Fields   Object
	ListName string
	// Items are encoded items of the list, each with a comma in front. They are
	// sent from where they lie, without being copied into one buffer.
	Items [][]byte
}

func (b Body) buffers() (net.Buffers, error) {
	head, err := jsonx.Marshal(b.Fields)
	if err != nil {
		return nil, fmt.Errorf("cannot encode the request: %w", err)
	}
	head = head[:len(head)-len("}")]
	if len(b.Fields) > 0 {
		head = append(head, ',')
	}
	buffers := make(net.Buffers, 0, len(b.Items)+2)
	buffers = append(append(buffers, fmt.Appendf(head, "%q:[", b.ListName)), b.Items...)
	if len(b.Items) > 0 {
		buffers[1] = buffers[1][len(","):]
	}
	return append(buffers, []byte("]}")), nil
}

func (b Body) equal(other Body) bool {
	return slices.EqualFunc(b.Items, other.Items, bytes.Equal) && reflect.DeepEqual(b.Fields, other.Fields)
}

// Bearer returns a header that carries the token, or an empty one for servers that need none.
func Bearer(token string) http.Header {
	if token == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + token}}
}

// Key is [Bearer] for APIs that take the key in a header of their own.
func Key(name, key string) http.Header {
	header := http.Header{}
	if key != "" {
		header.Set(name, key)
	}
	return header
}

// Env returns the value of the first of the variables that is set, for the request or else for the process.
func Env(req *ai.Request, names ...string) string {
	for _, lookup := range []func(string) string{func(name string) string { return req.Env[name] }, os.Getenv} {
		for _, name := range names {
			if value := strings.TrimSpace(lookup(name)); value != "" {
				return value
			}
		}
	}
	return ""
}

// Endpoint adds a path, which may have a query, to a base URL, in which {NAME} stands for a variable.
func Endpoint(req *ai.Request, base, path string) (string, error) {
	var expanded string
	for {
		before, rest, _ := strings.Cut(base, "{")
		name, after, found := strings.Cut(rest, "}")
		if !found {
			break
		}
		value := Env(req, name)
		if value == "" {
			return "", fmt.Errorf("the provider %s needs the variable %s", req.Model.Provider, name)
		}
		expanded, base = expanded+strings.TrimSuffix(before, "$")+value, after
	}
	base, query, _ := strings.Cut(strings.TrimSpace(expanded+base), "?")
	if u, err := url.Parse(base); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", fmt.Errorf("the baseUrl of %s must be a URL that starts with http:// or https://", req.Model.Ref())
	}
	path, pathQuery, _ := strings.Cut(path, "?")
	query = strings.Trim(pathQuery+"&"+query, "&")
	return strings.TrimSuffix(strings.TrimRight(base, "/")+path+"?"+query, "?"), nil
}

func requestHeader(call *Call, req *ai.Request) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {version.UserAgent}}
	for name, values := range call.Header {
		header[name] = values
	}
	for _, overrides := range []map[string]string{req.Model.Headers, req.Headers} {
		for name, value := range overrides {
			if header.Set(name, value); value == "" {
				header.Del(name)
			}
		}
	}
	return header
}

func (c *Call) newRequest(ctx context.Context, req *ai.Request, header http.Header) (*http.Request, error) {
	if req.OnHeaders != nil {
		if err := req.OnHeaders(ctx, header); err != nil {
			return nil, err
		}
	}
	body, err := c.payload(ctx, req)
	if err != nil {
		return nil, err
	}
	httpReq, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, nil)
	if err != nil {
		return nil, errors.Unwrap(err) // the outer error quotes the URL, which may hold a key
	}
	httpReq.Header, httpReq.Host = header, header.Get("Host")
	SetBody(httpReq, body...)
	if c.Sign != nil {
		err = c.Sign(ctx, httpReq, bytes.Join(body, nil))
	}
	return httpReq, err
}

func (c *Call) payload(ctx context.Context, req *ai.Request) (net.Buffers, error) {
	body, err := c.Body.buffers()
	if err != nil || req.OnPayload == nil {
		return body, err
	}
	whole := bytes.Join(body, nil)
	payload, err := req.OnPayload(ctx, whole)
	c.shortened = len(payload) < len(whole)*9/10
	return net.Buffers{payload}, err
}

// SetBody gives a body that can be sent again, after a redirect or on finding that a kept connection had closed.
func SetBody(req *http.Request, body ...[]byte) {
	req.ContentLength = 0
	for _, buffer := range body {
		req.ContentLength += int64(len(buffer))
	}
	req.GetBody = func() (io.ReadCloser, error) {
		if req.ContentLength == 0 {
			return http.NoBody, nil
		}
		unread := net.Buffers(slices.Clone(body)) // reading consumes the list
		return io.NopCloser(&unread), nil
	}
}
