package catwalk

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/jsonx"
	"github.com/tau/tau/internal/version"
)

const (
	defaultURL = "https://catwalk.charm.land"
	maxBytes   = 32 << 20 // the database has under 1 MB
	timeout    = time.Minute
)

// Dir returns the folder of refreshed model lists. Each release has its own,
// so that an old refresh never hides the lists of a newer binary.
func Dir() string { return filepath.Join(config.CacheDir(), "models", version.Tau) }

// Refresh downloads the current database into [Dir] and returns the number of
// models. CATWALK_URL names another server.
func Refresh(ctx context.Context) (int, error) {
	url := strings.TrimRight(cmp.Or(os.Getenv("CATWALK_URL"), defaultURL), "/") + "/v2/providers"
	source, err := download(ctx, url)
	if err != nil {
		return 0, fmt.Errorf("cannot refresh the models: %w", err)
	}
	return Write(Dir(), source)
}

func download(ctx context.Context, url string) (source []Provider, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", version.UserAgent)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxBytes))
	if err == nil {
		err = jsonx.Unmarshal(data, &source)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	return source, nil
}
