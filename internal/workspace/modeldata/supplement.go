package modeldata

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/workspace/config"
)

// askAgainAfter keeps an id that its provider does not describe from costing a request at every start.
const askAgainAfter = 24 * time.Hour

// A Supplement knows models that the lists lack: those that Pi has cached, and
// those that providers have told of. It reads no file until it is asked, and is safe for concurrent use.
type Supplement struct {
	piStore func() map[string]json.RawMessage

	mu      sync.Mutex
	decoded map[catalog.Provider][]ai.Model // from piStore
	answers map[string]answer               // by file
}

// An answer is what a provider said about its models.
type answer struct {
	Models []ai.Model `json:"models"`
	// Asked holds when Tau last asked because of an id.
	Asked map[string]time.Time `json:"asked,omitempty"`
}

// NewSupplement returns the supplement for the Pi folder agentDir.
func NewSupplement(agentDir string) *Supplement {
	return &Supplement{decoded: map[catalog.Provider][]ai.Model{}, answers: map[string]answer{}, piStore: sync.OnceValue(func() (byProvider map[string]json.RawMessage) {
		// The file is Pi's cache. If it is missing or damaged, the provider is asked instead.
		if text, err := textfile.Read(filepath.Join(agentDir, "models-store.json")); err == nil {
			_ = jsonx.Unmarshal([]byte(text), &byProvider)
		}
		return byProvider
	})}
}

// Models returns what is known of a provider's models. Pi's come first, as they have prices and thinking levels.
func (s *Supplement) Models(provider catalog.Provider) []ai.Model {
	return slices.Concat(s.fromPi(provider), s.answer(provider).Models)
}

func (s *Supplement) fromPi(provider catalog.Provider) []ai.Model {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, done := s.decoded[provider]; !done {
		var stored struct {
			Models []ai.Model `json:"models"`
		}
		if jsonx.Unmarshal(s.piStore()[provider.ID], &stored) != nil {
			stored.Models = nil
		}
		s.decoded[provider] = convert(provider, stored.Models)
	}
	return s.decoded[provider]
}

// HasAsked reports whether the provider was lately asked because of this id.
func (s *Supplement) HasAsked(provider catalog.Provider, id string) bool {
	return time.Since(s.answer(provider).Asked[id]) < askAgainAfter
}

// Ask asks the server of an authorized request for its models, and remembers the
// answer. It returns how many had their limits, which is none for a server without such a list.
func (s *Supplement) Ask(ctx context.Context, provider catalog.Provider, req *ai.Request) (int, error) {
	models, err := ask(ctx, req)
	if err != nil && !errors.Is(err, errNoList) {
		return 0, err
	}
	next := answer{Models: models, Asked: map[string]time.Time{req.Model.ID: time.Now()}}
	for id, when := range s.answer(provider).Asked {
		if id != req.Model.ID && time.Since(when) < askAgainAfter {
			next.Asked[id] = when
		}
	}
	file := answerFile(provider)
	s.mu.Lock()
	s.answers[file] = next
	s.mu.Unlock()
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return len(models), err
	}
	return len(models), atomicfile.Write(file, jsonx.Must(next), 0o600)
}

func (s *Supplement) answer(provider catalog.Provider) answer {
	file := answerFile(provider)
	s.mu.Lock()
	defer s.mu.Unlock()
	a, read := s.answers[file]
	if !read {
		if text, err := os.ReadFile(file); err != nil || jsonx.Unmarshal(text, &a) != nil {
			a = answer{} // it can be asked for again
		}
		s.answers[file] = a
	}
	return a
}

// answerFile depends on the address too, since one id can stand for another server tomorrow.
func answerFile(provider catalog.Provider) string {
	sum := sha256.Sum256([]byte(provider.ID + "\n" + provider.BaseURL))
	return filepath.Join(config.CacheDir(), "model-answers", hex.EncodeToString(sum[:12])+".json")
}
