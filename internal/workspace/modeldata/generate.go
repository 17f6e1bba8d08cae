package modeldata

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/internal/workspace/config"
)

// Package is the npm package whose provider data the lists are made from.
const Package = "@earendil-works/pi-ai"

const (
	maxListBytes = 32 << 20 // the longest list has under 1 MB
	packTimeout  = 2 * time.Minute
)

// Dir returns the folder of refreshed model lists. Each release has its own,
// so that an old refresh never hides the lists of a newer binary.
func Dir() string { return filepath.Join(config.CacheDir(), "model-lists", version.Tau) }

// Generate writes the lists of a release of [Package], such as "latest", into
// dir, and returns the number of models. The npm command only downloads the
// archive, from the registry that the user has set up. None of its code runs.
func Generate(ctx context.Context, npm []string, release, dir string) (int, error) {
	scratch, err := os.MkdirTemp("", "tau-models-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(ctx, packTimeout)
	defer cancel()
	pack := exec.CommandContext(ctx, npm[0], slices.Concat(npm[1:], []string{"pack", Package + "@" + release, "--ignore-scripts", "--loglevel=error"})...)
	pack.Dir, pack.WaitDelay = scratch, time.Second
	if output, err := pack.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("npm cannot download %s: %s", Package, strings.TrimSpace(err.Error()+"\n"+string(output)))
	}
	files, err := os.ReadDir(scratch)
	if err != nil || len(files) != 1 {
		return 0, errors.Join(errors.New("npm left no archive of "+Package), err)
	}
	source, err := readArchive(filepath.Join(scratch, files[0].Name()))
	if err != nil {
		return 0, fmt.Errorf("%s: %w", Package, err)
	}
	return write(dir, source)
}

// readArchive returns the package's rows by provider.
func readArchive(name string) (map[string][]ai.Model, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	source := map[string][]ai.Model{}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return source, nil
		} else if err != nil {
			return nil, err
		}
		if isList, _ := path.Match("package/dist/providers/data/[^.]*.json", header.Name); isList {
			provider := strings.TrimSuffix(path.Base(header.Name), ".json")
			if source[provider], err = readRows(archive); err != nil {
				return nil, fmt.Errorf("%s: %w", header.Name, err)
			}
		}
	}
}

func readRows(file io.Reader) (rows []ai.Model, err error) {
	text, err := io.ReadAll(io.LimitReader(file, maxListBytes))
	if err != nil {
		return nil, err
	}
	var byProtocol map[string]map[string]ai.Model
	err = jsonx.Unmarshal(text, &byProtocol)
	for _, models := range byProtocol {
		rows = slices.AppendSeq(rows, maps.Values(models))
	}
	return rows, err
}
