// Package mcpclient reads mcp.json and keeps connections to the servers in it.
// It knows no session: the bundled extension and `tau mcp` both use it.
package mcpclient

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/oauth"
)

// Config is a member of "mcpServers".
type Config struct {
	Type string `json:"type,omitempty"`

	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Dir     string            `json:"cwd,omitempty"`

	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	OAuth   OAuthConfig       `json:"oauth,omitzero"`
	Auth    struct {
		Provider string `json:"provider"`
	} `json:"auth,omitzero"`

	Timeout      float64             `json:"timeout,omitzero"` // seconds
	Protocol     string              `json:"protocol,omitempty"`
	Enabled      *bool               `json:"enabled,omitzero"`
	Exposure     Exposure            `json:"exposure,omitempty"`
	ToolExposure map[string]Exposure `json:"toolExposure,omitempty"`
	Description  string              `json:"description,omitempty"`
}

// OAuthConfig overrides what a sign-in would discover.
type OAuthConfig struct {
	ClientID     string `json:"clientId,omitempty"`
	ClientSecret string `json:"clientSecret,omitempty"`
	ClientName   string `json:"clientName,omitempty"`
	Registration string `json:"clientRegistration,omitempty"`
	CallbackPort int    `json:"callbackPort,omitzero"`
	CallbackURL  string `json:"callbackUrl,omitempty"`
	Scope        string `json:"scope,omitempty"`
	MetadataURL  string `json:"authServerMetadataUrl,omitempty"`
}

// Exposure is how a model reaches a tool.
type Exposure string

// The exposures. A tool for which none is written is Deferred, and also switches codemode on.
const (
	Deferred Exposure = "deferred"
	Codemode Exposure = "codemode"
	Direct   Exposure = "direct"
	Hidden   Exposure = "hidden"
)

func (e Exposure) valid() bool {
	return slices.Contains([]Exposure{"", Deferred, Direct, Hidden, Codemode, "codemode-deferred"}, e)
}

// Scope is where a server is defined.
type Scope string

// The scopes.
const (
	User      Scope = "global"
	Project   Scope = "project"
	Extension Scope = "extension"
)

// An Entry is a valid server and its origin.
type Entry struct {
	Config
	Name   string
	Scope  Scope
	Source string // the file or extension that defines it
	// Settings is the file in which to switch it on or off: Source, or a project's override.
	Settings string
	patterns []string // the keys of ToolExposure, in order
}

// On reports whether the server is enabled.
func (e *Entry) On() bool { return e.Enabled == nil || *e.Enabled }

// Namespace returns what the names of the server's tools start with.
func (e *Entry) Namespace() string { return "mcp__" + strings.ReplaceAll(e.Name, "-", "_") }

// Address describes the command or URL, without the parts that often hold secrets.
func (e *Entry) Address() string {
	if u, err := url.Parse(e.URL); err == nil && e.URL != "" {
		return u.Scheme + "://" + u.Host + u.Path
	}
	return e.Command
}

// ExposureOf returns a tool's exposure, or the server's for the name "".
func (e *Entry) ExposureOf(tool string) Exposure {
	exposure := e.ToolExposure[tool]
	if i := slices.IndexFunc(e.patterns, func(p string) bool { return tool != "" && matches(p, tool) }); i >= 0 {
		exposure = cmp.Or(exposure, e.ToolExposure[e.patterns[i]])
	}
	if exposure = cmp.Or(exposure, e.Exposure, Deferred); exposure == "codemode-deferred" {
		return Codemode
	}
	return exposure
}

// WantsCodemode reports whether the server is a reason to give the model codemode.
func (e *Entry) WantsCodemode() bool { return e.On() && e.Exposure == "" || e.Exposes(Codemode) }

// Exposes reports whether the server is on and any of its tools can have an exposure.
func (e *Entry) Exposes(exposure Exposure) bool {
	return e.On() && slices.ContainsFunc(append([]string{""}, e.patterns...), func(tool string) bool { return e.ExposureOf(tool) == exposure })
}

// matches knows only *, so that every other character in a tool's name is itself.
func matches(pattern, name string) bool {
	parts := strings.Split(pattern, "*")
	name, ok := strings.CutPrefix(name, parts[0])
	if len(parts) == 1 {
		return ok && name == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, name, ok = strings.Cut(name, part)
		}
	}
	return ok && strings.HasSuffix(name, parts[len(parts)-1])
}

// Check returns what is wrong with an entry.
func (e *Entry) Check() error {
	u, err := url.Parse(e.URL)
	switch {
	case e.Name == "" || strings.ContainsFunc(e.Name, func(r rune) bool { return r != '-' && !IsNameCharacter(r) }):
		return errors.New("a server's name may hold only letters, digits, _ and -")
	case e.Type == "sse":
		return errors.New("the SSE transport is not supported; most such servers also have streamable HTTP, often at /mcp")
	case !slices.Contains([]string{"", "stdio", "http", "streamable-http"}, e.Type):
		return errors.New(`"type" must be stdio, http or streamable-http`)
	case (e.Command == "") == (e.URL == ""):
		return errors.New(`a server needs either "command" or "url"`)
	case e.URL != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https"):
		return errors.New(`"url" must start with https:// or http://`)
	case !slices.Contains([]string{"", "auto", statelessProtocol}, e.Protocol):
		return fmt.Errorf(`"protocol" must be auto or %s`, statelessProtocol)
	case e.Timeout < 0:
		return errors.New(`"timeout" must not be negative`)
	case e.Auth.Provider != "" && e.Scope == Project:
		return errors.New(`only the user's own mcp.json can set "auth"`)
	case e.Auth.Provider != "" && !oauth.IsWebAddress(e.URL):
		return errors.New(`"auth" needs a "url" with HTTPS, or one on this machine`)
	case !e.Exposure.valid() || slices.ContainsFunc(e.patterns, func(p string) bool { return !e.ToolExposure[p].valid() }):
		return errors.New("an exposure must be deferred, direct or hidden")
	}
	return nil
}

// IsNameCharacter reports whether all providers accept r in a tool's name.
func IsNameCharacter(r rune) bool {
	return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

const serversKey = "mcpServers"

// UserFile returns the path of the user's mcp.json.
func UserFile(agentDir string) string { return filepath.Join(agentDir, "mcp.json") }

// ProjectFile returns the path of a project's mcp.json.
func ProjectFile(dir string) string { return filepath.Join(config.ProjectDir(dir), "mcp.json") }

// A Set is the servers that a session or a command has, and the faults of those left out.
type Set struct {
	Entries  []Entry
	Problems []error
	// NoAutoCodemode says that the last file with autoEnableCodemode has it false.
	NoAutoCodemode bool
}

// Load reads the user's servers and, if it is trusted, those of the project in dir.
func Load(agentDir, dir string, trusted bool) *Set {
	set := new(Set)
	set.addFile(UserFile(agentDir), User)
	if trusted {
		set.addFile(ProjectFile(dir), Project)
	}
	return set
}

func (s *Set) addFile(path string, scope Scope) {
	if doc, err := jsonfile.Load(path); err != nil {
		s.Problems = append(s.Problems, err)
	} else {
		s.add(doc, path, scope)
		s.readAutoCodemode(doc)
	}
}

func (s *Set) readAutoCodemode(doc *jsonfile.Doc) {
	const key = "autoEnableCodemode"
	switch value := string(doc.JSON(key)); value {
	case "true", "false":
		s.NoAutoCodemode = value == "false"
	case "", "null":
	default:
		s.Problems = append(s.Problems, doc.Errorf([]string{key}, "expected true or false"))
	}
}

// Register adds an extension's server, unless a file has one of that name.
func (s *Set) Register(extension, name string, definition []byte) {
	doc, err := jsonfile.Parse(extension, fmt.Sprintf(`{%q: {%q: %s}}`, serversKey, name, definition))
	if err != nil {
		s.Problems = append(s.Problems, err)
	} else if s.index(name) < 0 {
		s.add(doc, extension, Extension)
	}
}

func (s *Set) index(name string) int {
	return slices.IndexFunc(s.Entries, func(e Entry) bool { return e.Namespace() == (&Entry{Name: name}).Namespace() })
}

func (s *Set) add(doc *jsonfile.Doc, source string, scope Scope) {
	names := doc.Keys(serversKey)
	if doc.JSON(serversKey) == nil && doc.JSON("servers") != nil {
		s.Problems = append(s.Problems, doc.Errorf([]string{"servers"}, "expected the servers under %q", serversKey))
	}
	if doc.JSON(serversKey) == nil {
		return
	}
	_ = doc.Decode(new(struct{})) // whole numbers get their plain form before they are compared
	written := map[string][]byte{}
	for _, name := range names {
		written[name] = doc.JSON(serversKey, name)
	}
	var file struct {
		Servers map[string]Config `json:"mcpServers"`
	}
	s.Problems = append(s.Problems, doc.Decode(&file)...)
	for _, name := range names {
		// A server that lost a mistyped member, such as "enabled": "false", must not start.
		if !bytes.Equal(written[name], doc.JSON(serversKey, name)) {
			continue
		}
		entry := Entry{Config: file.Servers[name], Name: name, Scope: scope, Source: source, Settings: source, patterns: doc.Keys(serversKey, name, "toolExposure")}
		if err := s.put(entry); err != nil {
			s.Problems = append(s.Problems, doc.Errorf([]string{serversKey, name}, "%w", err))
		}
	}
}

func (s *Set) put(entry Entry) error {
	i := s.index(entry.Name)
	if i >= 0 && s.Entries[i].Scope == entry.Scope {
		return fmt.Errorf("its tools would have the same names as those of %s", s.Entries[i].Name)
	}
	if i >= 0 && entry.Command+entry.URL+entry.Type == "" {
		entry = s.Entries[i].overriddenBy(entry)
	}
	if err := entry.Check(); err != nil {
		return err
	}
	if i < 0 {
		s.Entries = append(s.Entries, entry)
	} else {
		s.Entries[i] = entry
	}
	return nil
}

// overriddenBy applies a project's entry that only adjusts one of the user's servers.
func (e Entry) overriddenBy(project Entry) Entry {
	e.Settings, e.Enabled, e.Exposure = project.Source, cmp.Or(project.Enabled, e.Enabled), cmp.Or(project.Exposure, e.Exposure)
	if project.ToolExposure != nil {
		e.ToolExposure, e.patterns = project.ToolExposure, project.patterns
	}
	return e
}
