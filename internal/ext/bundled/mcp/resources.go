package mcp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/mcpclient"
)

const (
	readName = "read_mcp_resource"

	listSchema = `{"type":"object","properties":{"server":{"type":"string","description":"Leave out for all servers"}}}`
	readSchema = `{"type":"object","properties":{"server":{"type":"string"},"uri":{"type":"string"}},"required":["server","uri"]}`
)

// resourceServers returns the servers whose resources a model may use.
func (h *hub) resourceServers() []*mcpclient.Server {
	return slices.DeleteFunc(h.list(), func(s *mcpclient.Server) bool {
		return !s.Status().Resources || s.Entry.ExposureOf("") == mcpclient.Hidden
	})
}

// publishResourceTools gives the three tools the widest exposure among the servers with resources.
func (h *hub) publishResourceTools() {
	h.publishing.Lock()
	defer h.publishing.Unlock()
	exposure := harness.ExposeHidden
	for _, server := range h.resourceServers() {
		if exposure != harness.ExposeDirect {
			exposure = harness.Exposure(server.Entry.ExposureOf(""))
		}
	}
	if h.hasResourceTools = h.hasResourceTools || exposure != harness.ExposeHidden; !h.hasResourceTools {
		return
	}
	register := func(name, description, schema string, execute func(context.Context, agent.Call) (agent.Result, error)) {
		h.api.RegisterTool(harness.Tool{
			Tool:  agent.Tool{Tool: ai.Tool{Name: name, Description: description, Parameters: []byte(schema)}, Execute: execute},
			Label: name, Exposure: exposure, Metadata: []byte(`{"annotations":{"readOnlyHint":true}}`),
		})
	}
	register("list_mcp_resources", "List the documents and data that MCP servers offer to read.", listSchema, h.lister("resources", listResources))
	register("list_mcp_resource_templates", "List patterns for the URIs of MCP resources that are not listed one by one.", listSchema, h.lister("resourceTemplates", listTemplates))
	register(readName, "Read a resource of an MCP server by its URI.", readSchema, h.read)
}

type resourceArguments struct {
	Server string `json:"server"`
	URI    string `json:"uri"`
}

// addressed returns the server that a call names, or all if it names none.
func (h *hub) addressed(ctx context.Context, call agent.Call) (args resourceArguments, servers []*mcpclient.Server, err error) {
	if err := jsonx.Unmarshal(call.Arguments, &args); err != nil {
		return args, nil, err
	}
	h.awaitAll(ctx)
	var names []string
	for _, server := range h.resourceServers() {
		if names = append(names, server.Entry.Name); args.Server == "" || args.Server == server.Entry.Name {
			servers = append(servers, server)
		}
	}
	if servers == nil {
		err = errors.New("the servers with resources are: " + strings.Join(names, ", "))
	}
	return args, servers, err
}

type listed struct {
	Server      string `json:"server"`
	URI         string `json:"uri,omitempty"`
	Template    string `json:"uriTemplate,omitempty"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	MIMEType    string `json:"mimeType,omitempty"`
}

// isApp reports whether a resource is a user interface, which is of no use to a model.
func (l listed) isApp() bool {
	return strings.HasPrefix(l.URI+l.Template, "ui://") || strings.Contains(l.MIMEType, "profile=mcp-app")
}

func listResources(ctx context.Context, server *mcpclient.Server) (items []listed, err error) {
	resources, err := server.Resources(ctx)
	for _, r := range resources {
		items = append(items, listed{Server: server.Entry.Name, URI: r.URI, Name: r.Name, Description: r.Description, MIMEType: r.MIMEType})
	}
	return items, err
}

func listTemplates(ctx context.Context, server *mcpclient.Server) (items []listed, err error) {
	templates, err := server.Templates(ctx)
	for _, t := range templates {
		items = append(items, listed{Server: server.Entry.Name, Template: t.URITemplate, Name: t.Name, Description: t.Description, MIMEType: t.MIMEType})
	}
	return items, err
}

func (h *hub) lister(member string, list func(context.Context, *mcpclient.Server) ([]listed, error)) func(context.Context, agent.Call) (agent.Result, error) {
	return func(ctx context.Context, call agent.Call) (agent.Result, error) {
		_, servers, err := h.addressed(ctx, call)
		if err != nil {
			return agent.Result{}, err
		}
		a := h.newAnswer()
		var all []listed
		for _, server := range servers {
			items, err := list(ctx, server)
			if all = append(all, slices.DeleteFunc(items, listed.isApp)...); err != nil {
				a.say(err.Error())
			}
		}
		a.say(string(jsonx.Must(map[string]any{member: all})))
		return a.result(), nil
	}
}

func (h *hub) read(ctx context.Context, call agent.Call) (agent.Result, error) {
	args, servers, err := h.addressed(ctx, call)
	if err != nil {
		return agent.Result{}, err
	}
	resource, err := servers[0].Read(ctx, args.URI)
	if err != nil {
		return agent.Result{}, err
	}
	a := h.newAnswer()
	for _, contents := range resource.Contents {
		a.resource(contents)
	}
	return a.result(), nil
}
