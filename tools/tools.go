// Package tools holds the built-in tools: read, write, edit, bash, grep, find and ls.
//
// They have Pi's names, arguments, limits and result details. All reach the
// outside through [Files] and [Shell] alone, so that replacing those two moves
// them into a sandbox or onto another machine.
package tools

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"sync"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/toolkit/jobs"
)

// Options configure a [Set]. Only Dir is required. The functions are called
// at each use, and may be called concurrently.
type Options struct {
	// Dir is the absolute path of the working directory.
	Dir string
	// Home is what "~" means in a path. It defaults to the user's home folder on this machine.
	Home string
	// Files defaults to [LocalFiles].
	Files Files
	// Shell defaults to [LocalShell].
	Shell Shell
	// CommandPrefix is shell code that runs before every command.
	CommandPrefix string
	// Env returns variables to add for a model's commands, in the form of [Command.Env].
	Env func() []string
	// OutputDir is the local folder for the full output of commands that was
	// cut, their logs, and what write replaced. It defaults to Tau's private folder for such files.
	OutputDir string
	// Jobs is set by a session, whose model's commands can then yield. Others leave it nil.
	Jobs *jobs.Table
	// Images returns the limits for an image that is being read.
	Images func() ImageLimits
	// History returns the conversation so far, with what compaction has replaced. With
	// it, write also notices changes to files that the model read before the Set was made.
	History func() []ai.Message
	// Secrets returns credentials, as a map from each value to a name for it.
	// Commands' output has masks in their place, and edit and write turn a mask
	// back into the value. Package harness masks all other results.
	Secrets func() map[string]string
}

// A Set is the tools of one conversation. They share a record of the files
// that the model has seen. It is safe for concurrent use.
type Set struct {
	opts Options
	seen seenFiles
	// earlierUses is worked out once, since seen has all that comes later.
	earlierUses func() map[string]time.Time
	// changing is held from the reading of a file to the writing of its new content.
	changing chan struct{}
}

// New returns the tools for a conversation.
func New(opts Options) *Set {
	if opts.Files == nil {
		opts.Files = LocalFiles{}
	}
	if opts.Shell == nil {
		opts.Shell = LocalShell{}
	}
	if opts.Secrets != nil {
		opts.Shell = maskingShell{opts.Shell, opts.masker}
	}
	s := &Set{opts: opts, seen: seenFiles{seed: maphash.MakeSeed()}, changing: make(chan struct{}, 1)}
	s.earlierUses = sync.OnceValue(s.lastUses)
	return s
}

// Default returns the tools that a model gets unless others are asked for: read, bash, edit and write.
func (s *Set) Default() []agent.Tool { return []agent.Tool{s.Read(), s.Bash(), s.Edit(), s.Write()} }

// All returns the default tools, then grep, find and ls.
func (s *Set) All() []agent.Tool { return append(s.Default(), s.Grep(), s.Find(), s.Ls()) }

//go:embed declarations
var declarations embed.FS

// newTool joins the embedded declaration of a tool to the function that runs it.
func newTool[Args any](name string, run func(context.Context, Args, agent.Call) (agent.Result, error)) agent.Tool {
	// A test covers every declaration, so these cannot fail.
	description, _ := declarations.ReadFile("declarations/" + name + ".md")
	schema, _ := declarations.ReadFile("declarations/" + name + ".json")
	var parameters bytes.Buffer
	_ = json.Compact(&parameters, schema)

	return agent.Tool{
		Tool:             ai.Tool{Name: name, Description: string(bytes.TrimSpace(description)), Parameters: parameters.Bytes()},
		PrepareArguments: mendArguments(name),
		RefuseUnknown:    true,
		Execute: func(ctx context.Context, call agent.Call) (agent.Result, error) {
			var args Args
			if err := jsonx.Unmarshal(call.Arguments, &args); err != nil {
				return agent.Result{}, fmt.Errorf("invalid arguments: %w", err)
			}
			return run(ctx, args, call)
		},
	}
}

// onFile marks a tool as working on the file in its path argument.
func (s *Set) onFile(tool agent.Tool) agent.Tool {
	tool.Resource = func(arguments json.RawMessage) string {
		var args struct {
			Path string `json:"path"`
		}
		if jsonx.Unmarshal(arguments, &args) != nil {
			return ""
		}
		return s.identity(s.resolve(args.Path))
	}
	return tool
}

// readingFiles marks a tool as only reading the file or folder in its path argument.
func (s *Set) readingFiles(tool agent.Tool) agent.Tool {
	tool.ReadOnly = true
	return s.onFile(tool)
}

// count converts a numeric argument. What is absent or below 1 becomes fallback.
func count(argument float64, fallback int) int {
	if argument < 1 {
		return fallback
	}
	return int(min(argument, 1<<30))
}
