// Package chat lets a model behind an OpenAI-compatible API use Patchbay's tools.
//
// Its calls take the same path as any client's, with at most the safe profile.
// A confirm from the model counts for nothing: only the artist's answer confirms a step.
package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"patchbay/app/approvals"
	"patchbay/mcp/tools"
)

const (
	maxPromptBytes = 32 << 10
	keptEntries    = 200
)

// Kind is who or what an entry comes from.
type Kind string

const (
	Artist    Kind = "artist"
	Assistant Kind = "assistant"
	ToolCall  Kind = "call"
	Note      Kind = "note"
	Failure   Kind = "failure"
)

// State is how far a tool call is.
type State string

const (
	Running  State = "running"
	Done     State = "done"
	Failed   State = "failed"
	Declined State = "declined"
)

// Entry is one item of the transcript.
type Entry struct {
	Number int
	Kind   Kind
	// Text, for a tool call, is its result.
	Text string

	Tool, Arguments, Instance string
	State                     State
	Images                    []tools.Image
}

// Options configure a Conversation.
type Options struct {
	Catalogue *tools.Catalogue
	Approvals *approvals.Queue
	// Model is asked at each turn, so that new settings apply to the next message.
	Model func() (Model, error)
	// OnChange is called when the transcript changes. It must not block.
	OnChange func()
}

// Conversation is one chat. It is kept in memory only.
type Conversation struct {
	options Options
	ctx     context.Context

	mu      sync.Mutex
	entries []*Entry
	count   int
	turns   [][]message
	stop    context.CancelFunc // Set during a turn.
}

// New returns an empty conversation, which stops when ctx ends.
func New(ctx context.Context, options Options) *Conversation {
	return &Conversation{options: options, ctx: ctx}
}

// Transcript returns the recent entries, oldest first, and whether the model is at work.
func (c *Conversation) Transcript() (entries []Entry, busy bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range c.entries {
		entries = append(entries, *entry)
	}
	return entries, c.stop != nil
}

var errBusy = errors.New("the model is still at work; wait for it, or stop it")

// Send starts the model on the artist's message, and returns at once.
func (c *Conversation) Send(text string) error {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if text == "" || len(text) > maxPromptBytes {
		return fmt.Errorf("write a message of up to %d KB", maxPromptBytes>>10)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stop != nil {
		return errBusy
	}
	ctx, stop := context.WithCancel(c.ctx)
	c.stop = stop
	c.options.Approvals.Forget(Caller.ID) // The artist may now be asking for what they refused.
	c.append(&Entry{Kind: Artist, Text: text})
	t := &turn{Conversation: c, earlier: slices.Concat(c.turns...), said: []message{{Role: "user", Content: text}}}
	go func() {
		defer stop()
		err := t.run(ctx)
		c.change(func() {
			if ctx.Err() != nil {
				c.append(&Entry{Kind: Note, Text: "Stopped."})
			} else if err != nil {
				c.append(&Entry{Kind: Failure, Text: err.Error()})
			}
			c.remember(t.said)
			c.stop = nil
		})
	}()
	return nil
}

// Stop ends the model's turn, and cancels the call that it is making.
func (c *Conversation) Stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stop != nil {
		c.stop()
	}
}

// Clear forgets everything that was said.
func (c *Conversation) Clear() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stop != nil {
		return errBusy
	}
	c.entries, c.turns = nil, nil
	return nil
}

func (c *Conversation) change(edit func()) {
	c.mu.Lock()
	edit()
	c.mu.Unlock()
	c.options.OnChange()
}

func (c *Conversation) append(entry *Entry) {
	c.count++
	entry.Number = c.count
	c.entries = append(c.entries[max(0, len(c.entries)-keptEntries+1):], entry)
}

// rememberedBytes is about as much as a local model's context leaves for earlier turns.
const rememberedBytes = 48 << 10

// remember drops whole turns, oldest first, so that no result is parted from its call.
func (c *Conversation) remember(said []message) {
	if len(said) == 1 {
		return // The model never answered, and some refuse two messages in a row from the user.
	}
	c.turns = append(c.turns, said)
	size := 0
	for i, turn := range slices.Backward(c.turns) {
		for _, m := range turn {
			size += len(m.Content)
			for _, call := range m.ToolCalls {
				size += len(call.Function.Arguments)
			}
		}
		if size > rememberedBytes && i < len(c.turns)-1 {
			c.turns = slices.Delete(c.turns, 0, i+1)
			return
		}
	}
}
