// Package nestedcontext is the bundled extension for instructions that are
// spread over a project: the context files of its subfolders, the files that
// any context file imports with @path, and the skills in .claude/skills.
//
// What is known at the start joins the system prompt, and stays the same until
// the next load. What is found later is added as a message at the end of the
// conversation, so the prefix that the provider has cached never changes.
package nestedcontext

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/harness/prompt"
)

// Name is what follows builtin: in the extension's path.
const Name = "nested-context"

const messageType = "tau.nested-context"

// Extension is the extension. Its fields stand for --no-context-files and --no-skills.
type Extension struct{ NoFiles, NoSkills bool }

// Load implements [harness.Extension].
func (e Extension) Load(_ context.Context, api *harness.API) error {
	session := api.Session()
	if !e.NoSkills {
		harness.On(api, func(_ context.Context, event *hook.DiscoverResources) error {
			skills := filepath.Join(session.Dir(), ".claude", "skills")
			if _, err := os.Stat(skills); err == nil && session.Trusted() {
				event.SkillPaths = append(event.SkillPaths, skills)
			}
			return nil
		})
	}
	if e.NoFiles {
		return nil
	}
	// Handlers of one session do not overlap, so they share p and imported without a lock.
	p := newProject(session)
	var imported []prompt.File
	harness.On(api, func(ctx context.Context, _ *hook.SessionStart) error {
		imported = p.importsOf(ctx, session.PromptOptions().ContextFiles)
		return nil
	})
	harness.On(api, func(_ context.Context, event *hook.BeforeRun) error {
		for _, file := range imported {
			event.Prompt.ContextFiles = append(slices.Clip(event.Prompt.ContextFiles), file)
			if event.Tracing {
				event.Steps = append(event.Steps, hook.Step{By: "builtin:" + Name, Prompt: event.Prompt.Text()})
			}
		}
		return nil
	})
	harness.On(api, func(ctx context.Context, turn *hook.TurnEnd) error {
		if len(turn.ToolResults) == 0 {
			return nil
		}
		files := p.instructionsFor(ctx, touched(session.Dir(), turn.Message.Content.ToolCalls()))
		if len(files) == 0 {
			return nil
		}
		return add(p, slices.DeleteFunc(files, func(file prompt.File) bool {
			return slices.Contains(imported, file) || slices.Contains(session.PromptOptions().ContextFiles, file)
		}), turn)
	})
	return nil
}

// add proposes a message for each file that the model does not have. The context itself is the
// record of that, so a file comes again after a compaction, on another branch, or once it has changed.
func add(p *project, files []prompt.File, turn *hook.TurnEnd) error {
	present := map[string]bool{}
	for _, message := range p.session.Store().Context().Messages {
		if custom, ok := message.(*ai.CustomMessage); ok && custom.CustomType == messageType {
			present[custom.Content.Text()] = true
		}
	}
	for _, file := range files {
		name := p.name(file.Path)
		text := fmt.Sprintf("%s has instructions for the part of the project that you have just touched. Keep to them as you go on; there, they win over more general ones.\n%s", name, file.Text())
		if present[text] {
			continue
		}
		draft, err := json.Marshal(map[string]any{"type": "custom_message", "customType": messageType, "content": text, "display": false})
		if err != nil {
			return err
		}
		turn.Entries = append(turn.Entries, draft)
		p.session.Show(&harness.Notice{Message: "Added " + name + " to the context."})
	}
	return nil
}
