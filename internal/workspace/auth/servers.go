package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/workspace/localmodels"
)

// listTimeout is short, because a list of all models waits for each server.
const listTimeout = 3 * time.Second

// A server is a provider that the user runs. It needs an address, and a key only if it asks for one.
type server struct {
	provider    string
	urlVariable string
	port        string
	list        localmodels.Lister
}

var servers = [...]server{
	{"llama.cpp", "LLAMA_BASE_URL", "9931", localmodels.LlamaCpp},
	{"ollama", "OLLAMA_BASE_URL", "11434", localmodels.Ollama},
	{"lmstudio", "LMSTUDIO_BASE_URL", "1234", localmodels.LMStudio},
	{"vllm", "VLLM_BASE_URL", "8000", localmodels.VLLM},
}

func serverOf(provider string) (server, bool) {
	for _, known := range servers {
		if known.provider == provider {
			return known, true
		}
	}
	return server{}, false
}

// IsServer reports whether a provider is one that the user runs, so that signing in asks for its address.
func IsServer(provider string) bool {
	_, ok := serverOf(provider)
	return ok
}

// savedAddress is the label of an address that comes from a file.
const savedAddress = "server address"

// serverURL returns the address of a provider that is a server, as the user gave it, and from where.
func (src source) serverURL() (address, label string) {
	known, ok := serverOf(src.provider.ID)
	if !ok {
		return "", ""
	}
	if address := cmp.Or(src.saved.Env[known.urlVariable], src.provider.BaseURL); address != "" {
		return address, savedAddress
	}
	name := firstSet(src.env, known.urlVariable)
	if name == "" && known.provider == "ollama" {
		name = firstSet(src.env, "OLLAMA_HOST")
	}
	return src.env.Get(name), name
}

// Rediscover makes the user's own servers be asked again when their models are
// next needed. One that does not answer then is named by [Store.Problem].
func (s *Store) Rediscover() {
	for i, known := range servers {
		s.models.SetSource(known.provider, func() []ai.Model {
			models, err := s.discover(context.Background(), known, s.source(known.provider))
			s.mu.Lock()
			defer s.mu.Unlock()
			s.serverProblems[i] = err
			return models
		})
	}
}

func (s *Store) discover(ctx context.Context, known server, src source) ([]ai.Model, error) {
	address, _ := src.serverURL()
	if address == "" {
		return nil, nil
	}
	grant, err := s.resolveFrom(ctx, providerAsSuch(known.provider), src)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	models, err := known.list(ctx, localmodels.Server{Root: localmodels.Root(address, known.port), APIKey: grant.APIKey, Headers: grant.Headers})
	if err != nil {
		return nil, fmt.Errorf("cannot list the models of %s: %w", known.provider, err)
	}
	return models, nil
}

// askForServer tries the address before it is saved, and asks for a key only if the server wants one.
func (s *Store) askForServer(ctx context.Context, known server, ui UI) (Credential, error) {
	usual := "http://127.0.0.1:" + known.port
	address, err := ui.Ask(ctx, Prompt{Type: PromptText, Message: "Server address (empty for " + usual + ")", Placeholder: usual})
	if err != nil {
		return Credential{}, err
	}
	root := localmodels.Root(cmp.Or(strings.TrimSpace(address), usual), known.port)
	credential := Credential{Env: map[string]string{known.urlVariable: root}}
	models, err := s.discover(ctx, known, s.sourceWith(known.provider, credential, ""))
	if errors.Is(err, localmodels.ErrNeedsKey) {
		if credential.Key, err = ui.Ask(ctx, Prompt{Type: PromptSecret, Message: "API key of the server"}); err == nil {
			models, err = s.discover(ctx, known, s.sourceWith(known.provider, credential, ""))
		}
	}
	if err == nil {
		ui.Show(Notice{Type: NoticeInfo, Message: fmt.Sprintf("Models at %s: %d", root, len(models))})
	}
	return credential, err
}
