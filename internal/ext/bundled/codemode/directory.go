package codemode

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
)

// namespaceWait is how long a script waits for tools that are still coming.
const namespaceWait = time.Minute

// tool is one that scripts can call.
type tool struct{ harness.Tool }

type metadata struct {
	Namespace    namespace       `json:"namespace"`
	OutputSchema json.RawMessage `json:"outputSchema"`
}

type namespace struct {
	Name         string   `json:"name"`
	Description  string   `json:"description,omitempty"`
	Instructions string   `json:"instructions,omitempty"`
	Aliases      []string `json:"aliases,omitempty"`
	tools        []tool
}

func (t tool) metadata() (m metadata) {
	_ = jsonx.Unmarshal(t.Metadata, &m) // most tools have none
	return m
}

// identifier is the tool's name as a member of `tools`.
func (t tool) identifier() string {
	name := strings.Map(func(r rune) rune {
		if r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, t.Name)
	if strings.IndexFunc(name, unicode.IsDigit) == 0 {
		return "_" + name
	}
	return name
}

// output returns the schema of what a call resolves to, or nil if that is its text.
func (t tool) output() json.RawMessage {
	switch declared := t.metadata().OutputSchema; {
	case declared != nil:
		return declared
	case t.Name == "bash":
		return []byte(`{"properties":{"output":{"type":"string"},"exit_code":{"type":"number"},"truncated":{"type":"boolean"},
			"full_output_path":{"type":"string"},"wall_time_seconds":{"type":"number"}},"required":["output","exit_code","truncated","wall_time_seconds"]}`)
	case t.Name == "read":
		return []byte(`{"anyOf":[{"type":"string"},{"properties":{"type":{"const":"image"},"data":{"type":"string"},"mimeType":{"type":"string"},
			"note":{"type":"string"}},"required":["type","data","mimeType"]}]}`)
	}
	return nil
}

// plain drops case and punctuation, in which models that were trained elsewhere differ.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// bare is plain, without the start that the names of MCP's tools and namespaces have.
func bare(name string) string { return plain(strings.TrimPrefix(name, "mcp__")) }

// A directory is what scripts can call at one moment.
type directory struct {
	tools     []tool
	announced []harness.Namespace
}

func newDirectory(session *harness.Session) directory {
	d := directory{announced: session.Namespaces()}
	for _, callable := range session.CallableTools() {
		d.tools = append(d.tools, tool{callable})
	}
	return d
}

func (d directory) identifiers() []string { return identifiersOf(d.tools) }

func identifiersOf(tools []tool) []string {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.identifier()
	}
	return names
}

// named returns the tools that a name means, by the strictest spelling that finds any.
func (d directory) named(name string) []tool {
	loose := plain(name)
	for _, matches := range []func(tool) bool{
		func(t tool) bool { return t.Name == name },
		func(t tool) bool { return t.identifier() == name },
		func(t tool) bool { return plain(t.Name) == loose },
		func(t tool) bool { return bare(t.Name) == loose },
	} {
		if found := d.filter(matches); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (d directory) filter(keep func(tool) bool) (found []tool) {
	for _, t := range d.tools {
		if keep(t) {
			found = append(found, t)
		}
	}
	return found
}

// resolve returns the one tool that a call means.
func (d directory) resolve(name string) (tool, error) {
	switch found := d.named(name); len(found) {
	case 0:
		return tool{}, fmt.Errorf("tools.%s does not exist; await api(%[1]q) shows what it may mean", name)
	case 1:
		return found[0], nil
	default:
		return tool{}, fmt.Errorf("tools.%s could mean tools[%q] or tools[%q]", name, found[0].Name, found[1].Name)
	}
}

// namespaces returns those that were announced and those of the tools, by name.
func (d directory) namespaces() (all []*namespace) {
	byName := map[string]*namespace{}
	for _, t := range d.tools {
		if n := t.metadata().Namespace; n.Name != "" {
			if byName[n.Name] == nil {
				byName[n.Name], all = &n, append(all, &n)
			}
			byName[n.Name].tools = append(byName[n.Name].tools, t)
		}
	}
	for _, n := range d.announced {
		if byName[n.Name] == nil {
			all = append(all, &namespace{Name: n.Name, Description: n.Description, Aliases: n.Aliases})
		}
	}
	slices.SortFunc(all, func(a, b *namespace) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func (d directory) namespace(name string) *namespace {
	for _, n := range d.namespaces() {
		if slices.Contains(spellings(n.Name, n.Aliases), plain(name)) {
			return n
		}
	}
	return nil
}

func spellings(name string, aliases []string) []string {
	all := []string{plain(name), bare(name)}
	for _, alias := range aliases {
		all = append(all, plain(alias))
	}
	return all
}

// ownsName reports whether a name could be that of a namespace or of one of its tools.
func ownsName(n harness.Namespace, name string) bool {
	return slices.ContainsFunc(spellings(n.Name, n.Aliases), func(start string) bool { return strings.HasPrefix(plain(name), start) })
}

// awaitNamespaces waits for the tools of some namespaces, and says why any are not there.
func awaitNamespaces(ctx context.Context, session *harness.Session, wanted func(harness.Namespace) bool) (failures error) {
	ctx, cancel := context.WithTimeout(ctx, namespaceWait)
	defer cancel()
	for _, n := range session.Namespaces() {
		if !wanted(n) {
			continue
		}
		if err := n.Wait(ctx); err != nil && errors.Is(err, ctx.Err()) {
			failures = errors.Join(failures, fmt.Errorf("%s is still connecting", n.Name))
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s is not available: %w", n.Name, err))
		}
	}
	return failures
}
