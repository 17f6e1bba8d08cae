package catalog

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
)

// A Definition adds or changes a provider. Its JSON is an entry of models.json.
type Definition struct {
	Name    string `json:"name,omitempty"`
	BaseURL string `json:"baseUrl,omitempty"`
	API     string `json:"api,omitempty"`
	// APIKey and the values of Headers are text with $VARIABLES, or a !command.
	APIKey     string            `json:"apiKey,omitempty"`
	Headers    map[string]string `json:"headers,omitempty"`
	AuthHeader bool              `json:"authHeader,omitzero"`
	// Compat holds the defaults for each model's Compat.
	Compat json.RawMessage `json:"compat,omitzero"`
	// Models need only an ID. Other fields that are empty get defaults.
	Models []ai.Model `json:"models,omitzero"`
	// ModelOverrides holds, by model id, JSON objects to merge into models.
	ModelOverrides map[string]json.RawMessage `json:"modelOverrides,omitempty"`
}

// over fills what d leaves empty from an earlier definition.
func (d Definition) over(earlier Definition) Definition {
	d.Name = cmp.Or(d.Name, earlier.Name)
	d.BaseURL = cmp.Or(d.BaseURL, earlier.BaseURL)
	d.API = cmp.Or(d.API, earlier.API)
	d.APIKey = cmp.Or(d.APIKey, earlier.APIKey)
	d.AuthHeader = d.AuthHeader || earlier.AuthHeader
	d.Compat = jsonx.MergeObjects(earlier.Compat, d.Compat)
	if d.Headers == nil {
		d.Headers = earlier.Headers
	}
	if d.Models == nil {
		d.Models = earlier.Models
	}
	if d.ModelOverrides == nil {
		d.ModelOverrides = earlier.ModelOverrides
	}
	return d
}

// check returns what is wrong with the first faulty model, given the layers below d.
func (d Definition) check(below Provider) error {
	for i := range d.Models {
		if err := d.checkModel(&d.Models[i], below); err != nil {
			return fmt.Errorf("provider %s: %w", below.ID, err)
		}
	}
	return nil
}

func (d Definition) checkModel(m *ai.Model, below Provider) error {
	_, isBuiltin := builtin(below.ID)
	switch {
	case m.ID == "":
		return errors.New(`a model has no "id"`)
	case cmp.Or(m.API, d.API, below.API) == "":
		return fmt.Errorf(`model %s needs an "api", of its own or its provider's, such as %q`, m.ID, chat)
	case cmp.Or(m.BaseURL, d.BaseURL, below.BaseURL) == "" && !isBuiltin:
		return fmt.Errorf(`model %s needs a "baseUrl", of its own or its provider's`, m.ID)
	case m.ContextWindow < 0 || m.MaxTokens < 0:
		return fmt.Errorf("model %s has a negative limit", m.ID)
	}
	return nil
}

// Load reads a models.json, in place of the one that was loaded before. A
// missing file is an empty one. The error names each fault with its line, and
// all that is not at fault applies. If the file cannot be parsed, nothing changes.
func (c *Catalog) Load(path string) error {
	doc, err := jsonfile.Load(path)
	if err != nil {
		return err
	}
	file, problems := decodeFile(doc)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.file = file
	clear(c.models)
	return errors.Join(problems...)
}

// A server compares bytes, and only the user knows which form it has.
const decomposed = "the model id %+q is in decomposed Unicode (NFD) and is sent that way; most servers expect %+q"

func decodeFile(doc *jsonfile.Doc) (file layer, problems []error) {
	file.ids = doc.Keys("providers")
	if len(doc.Keys()) == 0 {
		return file, nil
	}
	if slices.ContainsFunc(file.ids, func(id string) bool { return doc.JSON("providers", id, "modelOverrides") != nil }) {
		// Overrides are kept as JSON, so their types are checked apart.
		var typed struct {
			Providers map[string]struct {
				ModelOverrides map[string]ai.Model `json:"modelOverrides"`
			} `json:"providers"`
		}
		problems = doc.Decode(&typed)
	}
	var content struct {
		Providers map[string]Definition `json:"providers"`
	}
	problems = slices.Concat(problems, jsonfile.Misspelt[map[string]Definition](doc, "providers"), doc.Decode(&content))
	if content.Providers == nil && problems == nil && !slices.Equal(doc.Keys(), []string{"$schema"}) {
		problems = append(problems, doc.Errorf(nil, `expected the providers under a "providers" key`))
	}
	file.ids, file.byID = doc.Keys("providers"), content.Providers
	for _, id := range file.ids {
		def := file.byID[id]
		def.Models = slices.DeleteFunc(def.Models, func(m ai.Model) bool {
			err := def.checkModel(&m, describe(id))
			if err != nil {
				problems = append(problems, doc.Errorf([]string{"providers", id}, "%w", err))
			}
			if !norm.NFC.IsNormalString(m.ID) {
				problems = append(problems, doc.Errorf([]string{"providers", id}, decomposed, m.ID, norm.NFC.String(m.ID)))
			}
			return err != nil
		})
		if file.byID != nil {
			file.byID[id] = def
		}
	}
	return file, problems
}
