package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"patchbay/mcp/tools"
)

// Caller is the chat, as the call path knows it.
var Caller = tools.Caller{ID: "chat", Name: "Patchbay chat", Ceiling: tools.Safe, Listing: tools.Compact, Attended: true}

const chatInstructions = `
You are the assistant in Patchbay's own chat. Answer briefly, in plain text without Markdown. You cannot run Python.
Never pass confirm and never ask for it in words: just make the call, and Patchbay asks the artist.
A host's tools are listed only while it is open; if none are, ask the artist to open it.`

// turn is the model's work on one message from the artist.
type turn struct {
	*Conversation
	earlier, said []message
}

func (t *turn) run(ctx context.Context) error {
	model, err := t.options.Model()
	if err != nil {
		return err
	}
	if model.Name == "" {
		names, err := model.Available(ctx)
		if err != nil {
			return err
		}
		model.Name = names[0]
	}
	for range model.MaxSteps {
		reply, err := t.ask(ctx, model)
		if err != nil {
			return fmt.Errorf("%.600s", model.hideKey(err.Error()))
		}
		t.said = append(t.said, reply)
		if reply.ToolCalls == nil {
			return nil
		}
		for i, call := range reply.ToolCalls {
			t.said = append(t.said, message{Role: "tool", ToolCallID: call.ID, Content: t.call(ctx, call)})
			if !json.Valid([]byte(call.Function.Arguments)) {
				reply.ToolCalls[i].Function.Arguments = "{}" // Servers refuse a history that holds broken JSON.
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	t.change(func() {
		t.append(&Entry{Kind: Note, Text: fmt.Sprintf("Paused at the limit of %d steps. Say “go on” to continue.", model.MaxSteps)})
	})
	return nil
}

func (t *turn) ask(ctx context.Context, model Model) (message, error) {
	offer, entry := t.options.Catalogue.Offer(Caller), &Entry{Kind: Assistant}
	history := slices.Concat([]message{{Role: "system", Content: offer.Instructions + chatInstructions}}, t.earlier, t.said)
	return model.reply(ctx, history, offer.Tools, func(text string) {
		t.change(func() {
			entry.Text = text
			if entry.Number == 0 {
				t.append(entry)
			}
		})
	})
}

// call runs one of the model's calls, and returns what the model is told of it.
func (t *turn) call(ctx context.Context, call toolCall) string {
	if ctx.Err() != nil {
		return "Not run: the artist stopped the turn."
	}
	invocation := tools.Invocation{Caller: Caller, Tool: call.Function.Name}
	if err := json.Unmarshal([]byte(call.Function.Arguments), &invocation.Arguments); err != nil {
		entry := &Entry{Kind: ToolCall, Tool: invocation.Tool, Arguments: call.Function.Arguments, State: Failed, Text: "Not run: the arguments must be one JSON object."}
		t.change(func() { t.append(entry) })
		return entry.Text
	}
	invocation = t.options.Catalogue.Unwrapped(invocation)
	entry := entryFor(invocation)
	t.change(func() { t.append(entry) })

	state, result := Done, t.finish(ctx, invocation)
	if result.Denied {
		state = Declined
	} else if result.IsError {
		state = Failed
	}
	t.change(func() { entry.State, entry.Text, entry.Images = state, result.Text, result.Images })
	if len(result.Images) > 0 {
		return result.Text + "\nThe artist sees the picture; you cannot."
	}
	return result.Text
}

func entryFor(invocation tools.Invocation) *Entry {
	shown := maps.Clone(invocation.Arguments)
	instance, _ := shown["instance"].(string)
	delete(shown, "instance")
	delete(shown, "confirm")
	arguments, _ := tools.JSON(shown)
	return &Entry{Kind: ToolCall, Tool: invocation.Tool, Arguments: arguments.Text, Instance: instance, State: Running}
}

// finish waits out a job, which would otherwise cost the model its steps.
func (t *turn) finish(ctx context.Context, invocation tools.Invocation) tools.Result {
	catalogue := t.options.Catalogue
	result := catalogue.Invoke(ctx, invocation)
	for result.Job != "" {
		if ctx.Err() != nil {
			_ = catalogue.CancelJob(result.Job)
			return tools.Result{Text: "The artist stopped this job. Part of it may have been done.", IsError: true}
		}
		result = catalogue.Invoke(ctx, tools.Invocation{Caller: Caller, Tool: "get_job", Arguments: map[string]any{"job_id": result.Job}})
	}
	return result
}
