// Package codemode is the bundled extension whose one tool runs a script of the
// model's. A script calls other tools, and only what it prints enters the context.
package codemode

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/jsonx"
)

// Name is that of the extension, its tool, its settings and its section of the system prompt.
const Name = "codemode"

const description = `Run JavaScript that calls your other tools. Use it to make many calls at once, or to cut large results down: you see only what the script prints.
The code is the body of an async function. It has no files, network, timers or imports.
- await tools.NAME({...}) calls a tool, and throws if the call fails. bash gives {output, exit_code}, an MCP tool {content, structuredContent, isError}, and most others their text.
- await api(...) shows how to call tools. Pass namespaces, tool names or {query}, all in one call, and print the answer. Look a tool up before you first call it.
- text(value), console.log(...) and return print. image(block) shows an image. exit() ends the script.
- store(key, value) and load(key) keep small JSON values for later scripts.
Calls that are not awaited are cancelled at the end. The first line may be: // @options: {"max_output_tokens": 10000, "timeout_ms": 60000}`

const schema = `{"type":"object","properties":{"code":{"type":"string","description":"JavaScript, without a code fence"}},"required":["code"]}`

// settings are Pi's, under the key "codemode".
type settings struct {
	Mode         string  `json:"mode"`
	InlineBudget float64 `json:"inlineBudget"` // tokens
}

type extension struct {
	api      *harness.API
	session  *harness.Session
	settings settings
}

// Load registers the tool, inactive. It must run after the extensions that may have a tool of the same name.
func Load(_ context.Context, api *harness.API) error {
	e := &extension{api: api, session: api.Session()}
	if slices.ContainsFunc(e.session.Tools(), func(t harness.Tool) bool { return t.Name == Name }) {
		return nil
	}
	e.readSettings()
	api.RegisterTool(harness.Tool{
		Tool:  agent.Tool{Tool: ai.Tool{Name: Name, Description: description, Parameters: []byte(schema)}, Execute: e.execute},
		Label: Name, Exposure: harness.ExposeModelOnly, Inactive: true,
		Metadata: []byte(`{"reachesTools":[]}`), // a script waits for what it calls
	})
	harness.On(api, e.beforeRun)
	return nil
}

func (e *extension) readSettings() {
	written := e.session.Setting(Name)
	if written == nil {
		return
	}
	if err := jsonx.Unmarshal(written, &e.settings); err != nil || !slices.Contains([]string{"", "on", "only"}, e.settings.Mode) {
		e.settings = settings{}
		e.session.Warn(fmt.Sprintf(`The setting codemode is ignored. Its mode is "on" or "only", and its inlineBudget a number, but it is %s.`, written))
	}
}

func (e *extension) beforeRun(_ context.Context, event *hook.BeforeRun) error {
	active := e.session.ActiveTools()
	if !slices.Contains(active, Name) {
		return nil
	}
	known := newDirectory(e.session)
	var hidden []string
	for _, t := range known.tools {
		if e.settings.Mode == "only" && slices.Contains(active, t.Name) {
			hidden = append(hidden, t.Name)
		}
	}
	event.Prompt.HiddenTools = slices.Concat(event.Prompt.HiddenTools, hidden)
	if text := known.section(active, hidden, int(e.settings.InlineBudget*charsPerToken)); text != "" {
		sections := map[string]string{Name: text}
		maps.Copy(sections, event.Prompt.Extra)
		event.Prompt.Extra = sections
	}
	return nil
}

func (e *extension) execute(ctx context.Context, call agent.Call) (agent.Result, error) {
	var args struct {
		Code string `json:"code"`
	}
	if err := jsonx.Unmarshal(call.Arguments, &args); err != nil {
		return agent.Result{}, err
	}
	options, err := parseOptions(args.Code)
	if err != nil {
		return agent.Result{}, err
	}
	return newScript(e.session, call, options).run(ctx, args.Code), nil
}
