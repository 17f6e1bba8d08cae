package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace/oauth"
)

// NewServer is the provider of the [Method] that adds an OpenAI-compatible server to models.json.
const NewServer = "openai-compatible"

const (
	minContextSize = 1024
	maxContextSize = 100_000_000
	// maxServerOutput is a limit that few servers refuse.
	maxServerOutput = 16_384
)

// A listedModel has the members in which servers state a context size.
type listedModel struct {
	ID            string `json:"id"`
	MaxModelLen   int    `json:"max_model_len"`      // vLLM, SGLang
	ContextLength int    `json:"context_length"`     // OpenRouter, Together
	ContextWindow int    `json:"context_window"`     // Groq
	MaxContext    int    `json:"max_context_length"` // Mistral
	Meta          struct {
		Context int `json:"n_ctx"` // llama.cpp
	} `json:"meta"`
}

func (m listedModel) contextSize() int {
	return cmp.Or(m.MaxModelLen, m.Meta.Context, m.ContextLength, m.ContextWindow, m.MaxContext)
}

// addServer asks for a server and one of its models, and saves them.
func (s *Store) addServer(ctx context.Context, ui UI) (Connection, error) {
	typed, err := ui.Ask(ctx, Prompt{Type: PromptText, Message: "Server address", Placeholder: "http://127.0.0.1:8080/v1"})
	if err != nil {
		return Connection{}, err
	}
	base, err := parseBaseURL(typed)
	if err != nil {
		return Connection{}, err
	}
	key, err := ui.Ask(ctx, Prompt{Type: PromptSecret, Message: "API key (empty if the server needs none)"})
	if key = strings.TrimSpace(key); err != nil {
		return Connection{}, err
	}
	listed, err := s.listModels(ctx, base, key)
	if err != nil {
		return Connection{}, err
	}
	model, err := chooseListed(ctx, listed, ui)
	if err != nil {
		return Connection{}, err
	}
	size := model.contextSize()
	if size < minContextSize {
		if size, err = askContextSize(ctx, model.ID, ui); err != nil {
			return Connection{}, err
		}
	}
	added := Connection{Provider: s.serverName(base), Name: base.Host, Model: model.ID}
	if err := s.saveServer(ctx, added, base.String(), size); err != nil || key == "" {
		return added, err
	}
	return added, s.Save(ctx, added.Provider, Credential{Type: TypeAPIKey, Key: key})
}

// parseBaseURL takes an address as people copy it: perhaps without a scheme, or with an endpoint at its end.
func parseBaseURL(typed string) (*url.URL, error) {
	address := strings.TrimSpace(typed)
	hasScheme := strings.Contains(address, "://")
	if !hasScheme {
		address = "https://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" || base.User != nil || base.RawQuery != "" {
		// What was typed is not quoted, because it may hold a key.
		return nil, errors.New("that is not a server's address; write one like http://127.0.0.1:8080/v1, without a password or a query")
	}
	if !hasScheme && (base.Port() != "" && base.Port() != "443" || base.Hostname() == "localhost") {
		base.Scheme = "http"
	}
	for _, end := range []string{"/", "/chat/completions", "/models"} {
		base.Path = strings.TrimSuffix(base.Path, end)
	}
	base.Path = cmp.Or(base.Path, "/v1")
	return base, nil
}

// listModels returns no models and no error for a server that answers but has no list.
func (s *Store) listModels(ctx context.Context, base *url.URL, keyText string) ([]listedModel, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("models").String(), nil)
	if err != nil {
		return nil, err
	}
	key, err := Value(ctx, keyText, s.env)
	if err != nil {
		return nil, fmt.Errorf("the API key: %w", err)
	} else if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	var list struct {
		Data []listedModel `json:"data"`
	}
	err = s.oauth.Do(request, &list)
	if _, unreachable := errors.AsType[*url.Error](err); unreachable {
		return nil, fmt.Errorf("cannot reach the server: %w", err)
	}
	if refusal, ok := errors.AsType[*oauth.Error](err); ok && refusal.Status == http.StatusUnauthorized {
		return nil, errors.New("the server wants a valid API key")
	}
	return slices.DeleteFunc(list.Data, func(m listedModel) bool { return m.ID == "" }), nil
}

func chooseListed(ctx context.Context, listed []listedModel, ui UI) (listedModel, error) {
	if len(listed) == 1 {
		return listed[0], nil
	}
	prompt := Prompt{Type: PromptText, Message: "The server lists no models at that address. Id of the model"}
	for _, model := range listed {
		prompt = Prompt{Type: PromptSelect, Message: "Model", Options: append(prompt.Options, Option{model.ID, model.ID})}
	}
	id, err := ui.Ask(ctx, prompt)
	if id = strings.TrimSpace(id); err == nil && id == "" {
		err = errors.New("no model was named")
	}
	if i := slices.IndexFunc(listed, func(m listedModel) bool { return m.ID == id }); i >= 0 {
		return listed[i], err
	}
	return listedModel{ID: id}, err
}

// askContextSize has no default: a guess that is too large loses the start of a conversation without a word.
func askContextSize(ctx context.Context, model string, ui UI) (int, error) {
	message := "The server does not tell the context size of " + model + ". Its size in tokens"
	for {
		answer, err := ui.Ask(ctx, Prompt{Type: PromptText, Message: message, Placeholder: "32768 or 32k"})
		if err != nil {
			return 0, err
		}
		if size := parseContextSize(answer); size >= minContextSize && size <= maxContextSize {
			return size, nil
		}
		message = fmt.Sprintf("Enter the context size as a number of tokens, at least %d", minContextSize)
	}
}

// parseContextSize returns 0 for what is no size. It reads "k" as 1000, which is never too much.
func parseContextSize(text string) int {
	digits := strings.NewReplacer(",", "", "_", "", " ", "", "k", "000", "m", "000000").Replace(strings.ToLower(strings.TrimSpace(text)))
	size, _ := strconv.Atoi(digits)
	return size
}

// serverName returns the provider that already has an address, or else a free name made from its host.
func (s *Store) serverName(base *url.URL) string {
	words := strings.FieldsFunc(base.Host, func(r rune) bool { return r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := strings.Replace(strings.Join(words, "-"), "127.0.0.1", "localhost", 1)
	for name, n := stem, 2; ; name, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		if provider, taken := s.models.Provider(name); !taken || provider.BaseURL == base.String() {
			return name
		}
	}
}

// saveServer adds a model to models.json, with its provider if that is new.
func (s *Store) saveServer(ctx context.Context, added Connection, base string, contextSize int) error {
	return s.updateModels(ctx, func(doc *jsonfile.Doc) error {
		keys := []string{"providers", added.Provider}
		if doc.JSON(keys...) == nil {
			if err := doc.Set(keys, newProvider(base)); err != nil {
				return err
			}
		}
		keys = append(keys, "models")
		var models []json.RawMessage
		_ = jsonx.Unmarshal(doc.JSON(keys...), &models) // a new provider has none
		model := jsonx.Must(savedModel{added.Model, contextSize, min(contextSize/2, maxServerOutput)})
		i := slices.IndexFunc(models, func(raw json.RawMessage) bool {
			var other savedModel
			return jsonx.Unmarshal(raw, &other) == nil && other.ID == added.Model
		})
		if i < 0 {
			return doc.Set(keys, append(models, model))
		}
		models[i] = jsonx.MergeObjects(models[i], model)
		return doc.Set(keys, models)
	})
}

// settleContextSize asks for the context size of a server's first model if the server does
// not tell it. That model is the one to go on with; a guess about another is said when it is chosen.
func (s *Store) settleContextSize(ctx context.Context, provider string, ui UI) error {
	model := s.models.Default(func(id string) bool { return id == provider })
	if model == nil || !model.Guessed.ContextWindow {
		return nil
	}
	size, err := askContextSize(ctx, model.ID, ui)
	if err != nil {
		return err
	}
	return s.updateModels(ctx, func(doc *jsonfile.Doc) error {
		keys := []string{"providers", provider, "modelOverrides", model.ID}
		limits := jsonx.Must(map[string]int{"contextWindow": size, "maxTokens": min(size/2, maxServerOutput)})
		return doc.Set(keys, json.RawMessage(jsonx.MergeObjects(limits, doc.JSON(keys...))))
	})
}

// updateModels changes models.json, which keeps its comments, and loads it again.
func (s *Store) updateModels(ctx context.Context, change func(*jsonfile.Doc) error) error {
	path := filepath.Join(filepath.Dir(s.path), "models.json")
	err := jsonfile.Update(ctx, path, 0o600, change)
	if err == nil {
		_ = s.models.Load(path) // the faults of other entries were reported at the start
	}
	return err
}

type savedModel struct {
	ID            string `json:"id"`
	ContextWindow int    `json:"contextWindow"`
	MaxTokens     int    `json:"maxTokens"`
}

// newProvider leaves out of requests what only OpenAI's own servers know. A key in auth.json outranks its apiKey.
func newProvider(base string) json.RawMessage {
	return fmt.Appendf(nil, `{"baseUrl": %s, "api": "openai-completions", "apiKey": "none",
		"compat": {"supportsStore": false, "supportsDeveloperRole": false, "maxTokensField": "max_tokens"}}`, jsonx.Must(base))
}
