package assettools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"patchbay/assets"
	"patchbay/mcp/blender"
	"patchbay/mcp/providers"
	"patchbay/mcp/tools"
)

const (
	maxPrompt  = 1024
	importTool = "blender_import_generated_asset"
)

// importChoices is embedded in a generator's arguments. A generator needs no Blender unless it imports.
type importChoices struct {
	namedPlacement
	Instance string `json:"instance,omitempty" doc:"Needed only if several are open"`
}

// generationRequest is what a generating tool asks for. Its options become the service's own fields, through JSON.
type generationRequest struct {
	provider, prompt string
	images           []string
	options          any
	importChoices
}

func (t assetTools) planGeneration(ctx context.Context, call *tools.Call, request generationRequest) (tools.Plan, error) {
	// Whatever can go wrong for free does so before the order is placed.
	inBlender, err := call.On(ctx, blender.ID, request.Instance)
	if err != nil && request.ObjectName != "" {
		return tools.Plan{}, err
	} else if err != nil {
		inBlender = call
	}
	order, err := t.order(ctx, inBlender, request)
	if err != nil {
		return tools.Plan{}, err
	}
	return tools.Plan{
		Consequence: func() (string, error) {
			setup, err := t.library.Setup(request.provider)
			return fmt.Sprintf("send %s to %s at %s. %s", request.describe(), setup.Title, setup.URL, strings.TrimSuffix(setup.Terms, ".")), err
		},
		Run: func() (tools.Result, error) { return t.generate(ctx, inBlender, request, order) },
	}, nil
}

func (t assetTools) generate(ctx context.Context, call *tools.Call, request generationRequest, order assets.Order) (tools.Result, error) {
	generation := &assets.Generation{ID: call.JobID(), Provider: request.provider}
	if err := t.library.Submit(ctx, generation, order); err != nil {
		return tools.Result{}, err
	}
	call.Detach()
	asset, err := t.library.Await(ctx, generation, importTool, call.Progress)
	if err != nil {
		return tools.Result{}, err
	}
	if request.ObjectName == "" {
		return describeGenerated(generation)
	}
	result, err := t.addToScene(ctx, call, asset, request.destination())
	if err != nil {
		// The order was paid for, so this is no refusal, whatever Blender's error was.
		err = fmt.Errorf("the model is made and saved in %s, but was not imported: %s. Do not generate it again: %s takes task_uuid %q",
			asset.Folder, err.Error(), importTool, generation.ID)
	}
	return result, err
}

func (request generationRequest) describe() string {
	if len(request.images) > 0 {
		return strings.Join(request.images, ", ")
	}
	return fmt.Sprintf("%q", request.prompt)
}

func (t assetTools) order(ctx context.Context, call *tools.Call, request generationRequest) (order assets.Order, err error) {
	order.Prompt = strings.TrimSpace(request.prompt)
	if (order.Prompt == "") == (len(request.images) == 0) {
		return order, errors.New("pass either text or a picture")
	} else if utf8.RuneCountInString(order.Prompt) > maxPrompt {
		return order, fmt.Errorf("a prompt has at most %d characters", maxPrompt)
	}
	for _, source := range request.images {
		picture, err := t.picture(ctx, call, source)
		if err != nil {
			return order, fmt.Errorf("cannot use the picture %.200q: %w", source, err)
		}
		order.Images = append(order.Images, picture)
	}
	encoded, _ := json.Marshal(request.options)
	decoder := json.NewDecoder(strings.NewReader(string(encoded)))
	decoder.UseNumber() // A large seed must not turn into 1e+06.
	err = decoder.Decode(&order.Options)
	return order, err
}

func (t assetTools) picture(ctx context.Context, call *tools.Call, source string) (assets.Picture, error) {
	if strings.Contains(source, "://") {
		return t.library.Picture(ctx, source)
	}
	path, err := call.Writable(source) // Uploads come only from where tools may write.
	if err != nil {
		return assets.Picture{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return assets.Picture{}, err
	}
	return assets.ReadPicture(file)
}

func describeGenerated(generation *assets.Generation) (tools.Result, error) {
	report := map[string]any{"task_uuid": generation.ID, "status": "running"}
	if generation.Asset != nil {
		report["status"], report["asset"], report["next"] = "done", generation.Asset, importTool+" imports it"
	} else if generation.Failure != "" {
		report["status"], report["error"] = "failed", generation.Failure
	}
	return tools.JSON(report)
}

// Resume takes up the generations that the last hub left, under their old job ids.
// They import nothing by themselves, since another scene may be open by now.
func Resume(library *assets.Library, catalogue *tools.Catalogue) {
	for _, generation := range library.Unfinished() {
		catalogue.Resume(generation.ID, importTool, func(ctx context.Context, call *tools.Call) (tools.Result, error) {
			providers.RelyOn(call, library, generation.Provider)
			if _, err := library.Await(ctx, generation, importTool, call.Progress); err != nil {
				return tools.Result{}, err
			}
			return describeGenerated(generation)
		})
	}
}

func (t assetTools) generationStatus(_ context.Context, _ *tools.Call, arguments struct {
	ID string `json:"subscription_key" doc:"The job_id that generating returned"`
}) (tools.Result, error) {
	generation, err := t.library.Generation(arguments.ID)
	if err != nil {
		return tools.Result{}, err
	}
	return describeGenerated(generation)
}

func (t assetTools) importGenerated(ctx context.Context, call *tools.Call, arguments struct {
	ID   string `json:"task_uuid" doc:"The job_id that generating returned"`
	Name string `json:"name,omitempty"`
	placement
}) (tools.Result, error) {
	generation, err := t.library.Generation(arguments.ID)
	if err != nil {
		return tools.Result{}, err
	}
	if generation.Asset == nil {
		providers.RelyOn(call, t.library, generation.Provider)
	}
	asset, err := t.library.Await(ctx, generation, importTool, call.Progress)
	if err != nil {
		return tools.Result{}, err
	}
	return t.addToScene(ctx, call, asset, destination{name: arguments.Name, placement: arguments.placement})
}
