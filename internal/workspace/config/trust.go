package config

import (
	"context"
	"iter"
	"os"
	"path/filepath"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/jsonfile"
)

// A Protected is a file or folder that has no effect until its project is trusted.
type Protected struct {
	Path   string // absolute
	Effect string // what it can do, for a person who decides
}

// NeedsTrust lists what the project in cwd supplies. If that is nothing, there is nothing to decide.
func NeedsTrust(cwd string) []Protected {
	var found []Protected
	add := func(path, effect string) {
		if _, err := os.Stat(path); err == nil {
			found = append(found, Protected{path, effect})
		}
	}
	for _, entry := range [...]Protected{
		{"settings.json", "changes settings and installs packages"},
		{"extensions", "runs code"},
		{"mcp.json", "starts MCP servers"},
		{"SYSTEM.md", "replaces the system prompt"},
		{"APPEND_SYSTEM.md", "adds to the system prompt"},
		{"skills", "adds skills"},
		{"prompts", "adds prompt templates"},
		{"themes", "adds themes"},
	} {
		add(filepath.Join(ProjectDir(cwd), entry.Path), entry.Effect)
	}
	home := canonical(ExpandHome("~"))
	for dir := range upFrom(canonical(cwd)) {
		if dir != home { // the user's own skills
			add(filepath.Join(dir, ".agents", "skills"), "adds skills")
		}
	}
	return found
}

// A Decision is a saved answer for a folder and all below it. The zero value is no answer.
type Decision struct {
	Dir     string
	Trusted bool
}

// SavedTrust returns the decision in trust.json that is nearest to cwd. With
// an error there is none, since the part that cannot be read might be a refusal.
func SavedTrust(agentDir, cwd string) (Decision, error) {
	var saved map[string]*bool
	if err := jsonfile.Read(trustPath(agentDir), &saved); err != nil {
		return Decision{}, err
	}
	for dir := range upFrom(MainCheckout(canonical(cwd))) {
		if trusted := saved[dir]; trusted != nil {
			return Decision{dir, *trusted}, nil
		}
	}
	return Decision{}, nil
}

// SaveTrust saves a decision for cwd or a folder above it. It forgets the
// decisions between the two, which would otherwise override it.
func SaveTrust(agentDir, cwd string, decision Decision) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	target := MainCheckout(canonical(decision.Dir))
	return jsonfile.Update(ctx, trustPath(agentDir), 0o600, func(doc *jsonfile.Doc) error {
		for dir := range upFrom(MainCheckout(canonical(cwd))) {
			if len(dir) > len(target) {
				doc.Delete(dir)
			}
		}
		return doc.Set([]string{target}, decision.Trusted)
	})
}

// ForgetTrust removes the decision that was saved for exactly this folder.
func ForgetTrust(ctx context.Context, agentDir, dir string) error {
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	return jsonfile.Update(ctx, trustPath(agentDir), 0o600, func(doc *jsonfile.Doc) error {
		doc.Delete(canonical(dir))
		return nil
	})
}

func trustPath(agentDir string) string { return filepath.Join(agentDir, "trust.json") }

// canonical returns an absolute path without links, as far as it exists.
func canonical(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	return fspath.Real(path)
}

// upFrom yields dir and each folder above it.
func upFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
	}
}
