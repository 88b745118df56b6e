package plugins

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"patchbay/bridges"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

// declaration is a tool as its plug-in describes it.
type declaration struct {
	Name, Description string
	Schema            json.RawMessage
	Profile           tools.Profile
	Destructive       bool

	file string
}

type callRequest struct {
	File      string         `json:"file"`
	Tool      string         `json:"tool"`
	Arguments map[string]any `json:"arguments"`
}

// commandAnswer lets a plug-in go on from the command that it sent.
type commandAnswer struct {
	Text      string `json:"text"`
	Failed    bool   `json:"failed"`
	Cancelled bool   `json:"cancelled"`
}

// progress is a plug-in's result, or else a command that it waits on.
type progress struct {
	Text, Command string
	Arguments     map[string]any
}

var (
	callPlugin   = tools.NewMethod[callRequest, progress]("", "call_plugin")
	resumePlugin = tools.NewMethod[commandAnswer, progress]("", "resume_plugin")
)

func (d declaration) effect() tools.Effect {
	if d.Destructive {
		return tools.Destroys
	}
	return map[tools.Profile]tools.Effect{tools.ReadOnly: tools.Reads, tools.Safe: tools.Edits, tools.RawPython: tools.RunsCode}[d.Profile]
}

func (p *Plugins) tool(host *tools.Host, d declaration) tools.Tool {
	input, _ := schema.Parse(d.Schema)
	return tools.Tool{
		Name: host.ToolName(d.Name), Group: Group, Keywords: "plugin custom studio " + d.file, Effect: d.effect(), Plugin: d.file,
		Description: fmt.Sprintf("%.2000s", cmp.Or(d.Description, "A tool of the plug-in "+d.file+".")),
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments map[string]any) (tools.Result, error) {
			own := maps.Clone(arguments)
			maps.DeleteFunc(own, func(name string, _ any) bool { return input.Properties[name] == nil })
			return p.run(ctx, call, d, own)
		}).WithSchema(func() *schema.Schema { return input }),
	}
}

// run answers the plug-in's commands until it has a result.
func (p *Plugins) run(ctx context.Context, call *tools.Call, d declaration, arguments map[string]any) (tools.Result, error) {
	p.mu.Lock()
	set := p.loaded[p.registry.Find(call.Instance().ID)]
	p.mu.Unlock()
	if set == nil {
		return tools.Result{}, tools.Refuse(fmt.Errorf("%s has not loaded its plug-ins yet; try again in a moment", call.Instance().ID))
	}
	select {
	case set.turn <- struct{}{}:
		defer func() { <-set.turn }()
	case <-ctx.Done():
		return tools.Result{}, ctx.Err()
	}
	var images []tools.Image
	reply, err := callPlugin.Call(ctx, call, callRequest{d.file, d.Name, arguments})
	for err == nil && reply.Command != "" {
		result := p.command(ctx, call, d, reply)
		if len(result.Images) > 0 {
			images = result.Images
		}
		reply, err = resumePlugin.Call(ctx, call, commandAnswer{Text: result.Text, Failed: result.IsError})
		if errors.Is(err, bridges.ErrNotRun) { // The host waits until it is told.
			_, _ = resumePlugin.Call(context.WithoutCancel(ctx), call, commandAnswer{Cancelled: true})
			return tools.Result{}, errors.New("the plug-in was stopped partway; check the document before repeating the call")
		}
	}
	if bridges.KindOf(err) == bridges.Refused { // A plug-in raises wherever it likes, so it may have changed something.
		err = errors.New(err.Error())
	}
	return tools.Result{Text: reply.Text, Images: images}, err
}

// command runs a tool for a plug-in, with no more rights than its caller has. One that only reads, only reads.
func (p *Plugins) command(ctx context.Context, call *tools.Call, d declaration, sent progress) tools.Result {
	tool, err := p.catalogue.Tool(call.Host().ToolName(sent.Command))
	if other, _ := p.catalogue.Tool(sent.Command); err != nil && other != nil {
		tool, err = other, nil
	}
	if err == nil && (tool.Plugin != "" || tool.Name == tools.CallTool) {
		err = fmt.Errorf("a plug-in cannot send %s as a command; call its function instead", tool.Name)
	}
	if err != nil {
		return tools.Result{Text: err.Error(), IsError: true}
	}
	var ceiling tools.Profile
	if d.effect() == tools.Reads {
		ceiling = tools.ReadOnly
	}
	return call.Invoke(ctx, ceiling, tool.Name, sent.Arguments)
}
