package tools

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/schema"
)

// CallTool is the tool that reaches all others.
const CallTool = "call_tool"

const coreGroup = "core"

type jobArguments struct {
	JobID string `json:"job_id"`
}

func (c *Catalogue) builtIns() Toolset {
	return Toolset{Tools: []Tool{
		{
			Name: "list_instances", Group: coreGroup, Effect: Reads, Everyday: true,
			Description: "List the open " + c.Hosts().Titles("and") + " instances: id, version, document and state (ready, busy, stalled).",
			Keywords:    "running connected applications hosts status",
			Handler:     Handle(c.listInstances),
		},
		{
			Name: "find_tools", Group: coreGroup, Effect: Reads, Everyday: true,
			Description: "Search all tools by what you want to do; most are not in this list. Returns their schemas, for call_tool.",
			Handler:     Handle(c.findTools),
		},
		{
			// Invoke unwraps this one, so the inner tool meets every check itself.
			Name: CallTool, Group: coreGroup, Effect: Reads, Everyday: true,
			Description: "Call a tool that find_tools returned.",
			Handler: Handler{Schema: schema.For[struct {
				Name      string         `json:"name"`
				Arguments map[string]any `json:"arguments,omitempty"`
			}]},
		},
		{
			// Invoke unwraps this one too, and runs the refused call.
			Name: RequestPermission, Group: coreGroup, Effect: Edits,
			Description: "Ask the artist to allow a call that was refused with an id. It waits as a job, and after a yes returns that call's result.",
			Keywords:    "approve grant consent right access denied blocked",
			Handler: Handler{Schema: schema.For[struct {
				ID     string `json:"id"`
				Reason string `json:"reason" doc:"Shown to the artist"`
			}]},
		},
		{
			Name: "read_more", Group: coreGroup, Effect: Reads, Everyday: true,
			Description: "Read the next page of a long result, without running its tool again.",
			Handler: Handle(func(_ context.Context, _ *Call, arguments struct {
				Cursor string `json:"cursor"`
			}) (Result, error) {
				text, err := c.pages.next(arguments.Cursor)
				return Result{Text: text}, err
			}),
		},
		{
			Name: "get_job", Group: coreGroup, Effect: Reads, Everyday: true,
			Description: "Wait for a job. Returns its result, or its progress if it is still running.",
			Keywords:    "poll background long",
			Handler:     Handle(c.getJob),
		},
		{
			Name: "cancel_job", Group: coreGroup, Effect: Reads, Everyday: true,
			Description: "Stop a running job.",
			Keywords:    "abort interrupt",
			Handler:     Handle(c.cancelJob),
		},
	}}
}

func (c *Catalogue) listInstances(ctx context.Context, call *Call, _ struct{}) (Result, error) {
	select {
	case <-time.After(allConnectedAfter - c.options.Registry.Age()):
	case <-ctx.Done():
	}
	infos := c.options.Registry.Infos()
	for i := range infos {
		infos[i] = infos[i].Brief()
		infos[i].Bridge = ""
	}
	return JSON(struct {
		Profile   Profile        `json:"profile"`
		Instances []bridges.Info `json:"instances"`
	}{call.Profile(), infos})
}

func (c *Catalogue) findTools(_ context.Context, call *Call, arguments struct {
	Query string `json:"query"`
	Limit int    `json:"limit" default:"5" min:"1" max:"20"`
}) (Result, error) {
	tools, err := c.find(arguments.Query, arguments.Limit, call.Caller())
	if err != nil {
		return Result{}, err
	}
	if len(tools) == 0 {
		return Text("No usable tool matches. Try other words, and name the application."), nil
	}
	var found []json.RawMessage
	var others []string
	room := PageSize - 64*len(tools)
	for _, tool := range tools {
		entry, err := JSON(struct {
			Name        string `json:"name"`
			Description string `json:"description"`
			InputSchema any    `json:"inputSchema"`
			OnRequest   bool   `json:"only_if_the_artist_allows,omitempty"`
		}{tool.Name, tool.Description, tool.input(), c.Gate(tool, call.Caller()) != nil})
		if err != nil {
			return Result{}, err
		}
		room -= len(entry.Text)
		if room < 0 && len(found) > 0 {
			others = append(others, tool.Name)
		} else {
			found = append(found, json.RawMessage(entry.Text))
		}
	}
	return JSON(struct {
		Tools  []json.RawMessage `json:"tools"`
		Others string            `json:"also_matching,omitempty"`
	}{found, strings.Join(others, ", ")})
}

func (c *Catalogue) getJob(ctx context.Context, _ *Call, arguments struct {
	jobArguments
	WaitSeconds float64 `json:"wait_seconds" default:"30" min:"0" max:"40"`
}) (Result, error) {
	j, err := c.jobs.find(arguments.JobID)
	if err != nil {
		return Result{}, err
	}
	// The wait must end before it would become a job itself.
	return j.wait(ctx, min(time.Duration(arguments.WaitSeconds*float64(time.Second)), c.options.JobAfter*9/10)), nil
}

func (c *Catalogue) cancelJob(ctx context.Context, call *Call, arguments jobArguments) (Result, error) {
	j, err := c.jobs.find(arguments.JobID)
	if err != nil {
		return Result{}, err
	}
	if j.ended() {
		return Text("The job had already ended; get_job has its result."), nil
	}
	// Whoever could not have started the work cannot spoil another's.
	if j.call.Caller().ID != call.Caller().ID && !call.Profile().Allows(Safe) {
		return Result{}, Refuse(errors.New("under read-only, a client can stop only its own jobs. The artist can stop any on the Activity page of Patchbay's panel"))
	}
	j.cancel()
	return Text("Asked the job to stop. It reports: %s", j.wait(ctx, 5*time.Second).Text), nil
}
