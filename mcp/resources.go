package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"patchbay/mcp/tools"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func (e *Endpoint) addResource(host *tools.Host, resource tools.Resource) {
	read := func(ctx context.Context, request mcpgo.ReadResourceRequest) ([]mcpgo.ResourceContents, error) {
		variables := map[string]string{}
		for name, value := range request.Params.Arguments {
			if values, ok := value.([]string); ok {
				value = strings.Join(values, ",")
			}
			variables[name] = fmt.Sprint(value)
		}
		result := e.catalogue.Read(ctx, callerOf(ctx), host, resource, variables)
		if result.IsError {
			return nil, errors.New(result.Text)
		}
		return []mcpgo.ResourceContents{mcpgo.TextResourceContents{URI: request.Params.URI, MIMEType: resource.MIME, Text: result.Text}}, nil
	}
	if strings.Contains(resource.URI, "{") {
		e.server.AddResourceTemplate(mcpgo.NewResourceTemplate(resource.URI, resource.Name,
			mcpgo.WithTemplateDescription(resource.Description), mcpgo.WithTemplateMIMEType(resource.MIME)), server.ResourceTemplateHandlerFunc(read))
		return
	}
	e.server.AddResource(mcpgo.NewResource(resource.URI, resource.Name,
		mcpgo.WithResourceDescription(resource.Description), mcpgo.WithMIMEType(resource.MIME)), read)
}

// inTemplateOrder rewrites a query for a resource as its template needs it: in that order, and with no + for a space.
func inTemplateOrder(r tools.Resource, uri string) string {
	base, names, _ := strings.Cut(strings.TrimSuffix(r.URI, "}"), "{?")
	query, isOwn := strings.CutPrefix(uri, base+"?")
	values, err := url.ParseQuery(query)
	if !isOwn || err != nil {
		return uri
	}
	var pairs []string
	for name := range strings.SplitSeq(names, ",") {
		if values.Has(name) {
			pairs = append(pairs, name+"="+strings.ReplaceAll(url.QueryEscape(strings.Join(values[name], ",")), "+", "%20"))
		}
	}
	if len(pairs) < len(values) {
		return uri
	}
	return base + "?" + strings.Join(pairs, "&")
}

// adjustTemplates lets a query be written as a browser takes it, and keeps a feature that is off out of the list.
func (e *Endpoint) adjustTemplates(hooks *server.Hooks) {
	hooks.AddBeforeReadResource(func(_ context.Context, _ any, request *mcpgo.ReadResourceRequest) {
		for _, toolset := range e.catalogue.Toolsets() {
			for _, resource := range toolset.Resources {
				request.Params.URI = inTemplateOrder(resource, request.Params.URI)
			}
		}
	})
	hooks.AddAfterListResourceTemplates(func(_ context.Context, _ any, _ *mcpgo.ListResourceTemplatesRequest, result *mcpgo.ListResourceTemplatesResult) {
		for _, toolset := range e.catalogue.Toolsets() {
			for _, resource := range toolset.Resources {
				if resource.Gate != nil && resource.Gate() != nil || e.catalogue.SwitchedOff(resource.Tools...) != nil {
					result.ResourceTemplates = slices.DeleteFunc(result.ResourceTemplates, func(listed mcpgo.ResourceTemplate) bool { return listed.URITemplate.Raw() == resource.URI })
				}
			}
		}
	})
}

func (e *Endpoint) addPrompt(host *tools.Host, prompt tools.Prompt) {
	definition := mcpgo.Prompt{Name: prompt.Name, Description: prompt.Description}
	for _, argument := range prompt.Arguments {
		definition.Arguments = append(definition.Arguments,
			mcpgo.PromptArgument{Name: argument.Name, Description: argument.Description, Required: argument.Default == ""})
	}
	e.server.AddPrompt(definition, func(_ context.Context, request mcpgo.GetPromptRequest) (*mcpgo.GetPromptResult, error) {
		if !e.catalogue.Policy().Enables(host) {
			return nil, fmt.Errorf("%s was not found, or is switched off on the Tools page of Patchbay's panel", host.Title)
		}
		var replacements []string
		for _, argument := range prompt.Arguments {
			value := cmp.Or(request.Params.Arguments[argument.Name], argument.Default)
			if value == "" {
				return nil, fmt.Errorf("%s needs %s", prompt.Name, argument.Name)
			}
			replacements = append(replacements, "{"+argument.Name+"}", value)
		}
		text := mcpgo.NewTextContent(strings.NewReplacer(replacements...).Replace(prompt.Text))
		return mcpgo.NewGetPromptResult(prompt.Description, []mcpgo.PromptMessage{mcpgo.NewPromptMessage(mcpgo.RoleUser, text)}), nil
	})
}
