package gemini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/hosts"
	"github.com/tau/tau/ai/provider/internal/wire"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/textfile"
)

// vertex authenticates to Vertex AI, with an API key or else with application default credentials.
type vertex struct {
	credentials sync.Map // *google.Credentials, which keep their token, by the path of their file
}

func (v *vertex) target(ctx context.Context, req *ai.Request) (hosts.Target, error) {
	if wire.IsKey(req.APIKey) {
		return vertexTarget(req, "global", "", wire.Key(keyHeader, req.APIKey))
	}
	grant, err := v.grant(ctx, wire.Env(req, "GOOGLE_APPLICATION_CREDENTIALS"))
	if err != nil {
		return hosts.Target{}, wire.NoCredentials("Google Cloud", err)
	}
	project := cmp.Or(wire.Env(req, "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT"), grant.project)
	if project == "" {
		return hosts.Target{}, errors.New("set GOOGLE_CLOUD_PROJECT or GOOGLE_CLOUD_API_KEY to use Vertex AI")
	}
	location := cmp.Or(wire.Env(req, "GOOGLE_CLOUD_LOCATION"), "global")
	return vertexTarget(req, location, "/projects/"+url.PathEscape(project)+"/locations/"+url.PathEscape(location), grant.header)
}

func vertexTarget(req *ai.Request, location, scope string, header http.Header) (hosts.Target, error) {
	base, version := req.Model.BaseURL, "/v1"
	if base == "" || strings.HasSuffix(strings.TrimRight(base, "/"), "aiplatform.googleapis.com") {
		base = "https://" + vertexHost(location)
	} else if strings.Contains(base, "/v1") {
		version = ""
	}
	endpoint, err := wire.Endpoint(req, base, version+scope+"/publishers/google"+method(req.Model))
	return hosts.Target{URL: endpoint, Header: header}, err
}

func vertexHost(location string) string {
	switch location {
	case "global":
		return "aiplatform.googleapis.com"
	case "us", "eu":
		return "aiplatform." + location + ".rep.googleapis.com"
	}
	return url.PathEscape(location) + "-aiplatform.googleapis.com"
}

type grant struct {
	header  http.Header
	project string
	err     error
}

// grant gets a token on another goroutine, because a token source cannot be cancelled.
func (v *vertex) grant(ctx context.Context, file string) (grant, error) {
	result := make(chan grant, 1)
	go func() { result <- v.fetch(context.WithoutCancel(ctx), file) }()
	select {
	case g := <-result:
		return g, g.err
	case <-ctx.Done():
		return grant{}, ctx.Err()
	}
}

func (v *vertex) fetch(ctx context.Context, file string) grant {
	cached, _ := v.credentials.Load(file)
	credentials, ok := cached.(*google.Credentials)
	if !ok {
		var err error
		if credentials, err = findCredentials(ctx, file); err != nil {
			return grant{err: err}
		}
		v.credentials.Store(file, credentials)
	}
	token, err := credentials.TokenSource.Token()
	if err != nil {
		v.credentials.Delete(file) // the user may sign in again
		return grant{err: err}
	}
	header := wire.Bearer(token.AccessToken)
	quotaProject, _ := jsonx.Tag(credentials.JSON, "quota_project_id") // a machine's credentials have no file
	if quotaProject != "" {
		header.Set("X-Goog-User-Project", quotaProject)
	}
	return grant{header: header, project: cmp.Or(credentials.ProjectID, quotaProject)}
}

func findCredentials(ctx context.Context, file string) (*google.Credentials, error) {
	const scope = "https://www.googleapis.com/auth/cloud-platform"
	ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Timeout:       time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	if file == "" {
		return google.FindDefaultCredentials(ctx, scope)
	}
	text, err := textfile.Read(file)
	if err != nil {
		return nil, err
	}
	kind, err := jsonx.Tag([]byte(text), "type")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return google.CredentialsFromJSONWithType(ctx, []byte(text), google.CredentialsType(kind), scope)
}
