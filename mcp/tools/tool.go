package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"patchbay/bridges"
	"patchbay/mcp/schema"
)

// Toolset is a set of tools, resources and prompts, for one host or for none.
type Toolset struct {
	// Host is nil for tools that need no single host.
	Host *Host
	// Instructions, if set, returns a few lines for the model, sent while the host is enabled.
	Instructions func() string
	// Briefing, if set, returns more for the model, in the bytes that all instructions leave free.
	Briefing  func(room int) string
	Tools     []Tool
	Resources []Resource
	Prompts   []Prompt
}

// Effect is the most that a tool can do. Its profile and annotations follow from it.
type Effect int

const (
	// Reads changes nothing in a document or on disk.
	Reads Effect = iota + 1
	// Edits makes changes that can be undone.
	Edits
	// Destroys can delete, overwrite, discard, render to disk or spend. The tool gains a confirm
	// argument, and does not run without it unless its handler is Planned and finds nothing at stake.
	Destroys
	// RunsCode runs or stores the caller's code.
	RunsCode
)

func (e Effect) profile() Profile {
	return map[Effect]Profile{Reads: ReadOnly, Edits: Safe, Destroys: Safe, RunsCode: RawPython}[e]
}

// Tool is the one declaration from which listing, search, gating and the docs derive.
type Tool struct {
	Name        string
	Description string
	// Group lets the artist switch related tools off together.
	Group string
	// Keywords are other words that people use for the job. Only find_tools sees them.
	Keywords string
	Effect   Effect
	// Grant, if set, admits a tool that RunsCode under the safe profile too.
	Grant bridges.Grant
	// Everyday tools are in the compact list.
	Everyday bool
	// Online tools contact a service outside this computer.
	Online bool
	// Offline tools of a host work with no instance of it open.
	Offline bool
	// Needs, if set, says why an instance cannot run the tool: edition, version or mode.
	Needs func(bridges.Info) error
	// Gate, if set, says why the tool is off for some other reason, and what would enable it.
	Gate    func() error
	Handler Handler

	// Plugin is the file that declared it, if one did.
	Plugin string

	host  *Host
	input func() *schema.Schema
}

// Handler is a tool's arguments and code. Make one with Handle, Planned or Forward.
type Handler struct {
	Schema func() *schema.Schema
	Run    func(ctx context.Context, call *Call, arguments map[string]any) (Result, error)

	// planned handlers say for themselves when a call needs confirm.
	planned bool
	// mayAsk handlers act at once, unless their bridge finds that something would be lost.
	mayAsk bool
	// plansFirst is set if it can say what is at stake without doing anything.
	plansFirst bool
}

// WithSchema replaces the schema that was derived from the arguments' type.
func (h Handler) WithSchema(input func() *schema.Schema) Handler {
	h.Schema = input
	return h
}

// Handle derives a tool's schema from the struct that run takes; see package schema for its tags.
func Handle[Arguments any](run func(context.Context, *Call, Arguments) (Result, error)) Handler {
	return Handler{
		Schema: schema.For[Arguments],
		Run: func(ctx context.Context, call *Call, checked map[string]any) (Result, error) {
			arguments, err := Convert[Arguments](checked)
			if err != nil {
				return Result{}, err
			}
			return run(ctx, call, arguments)
		},
	}
}

// Convert reads one JSON-shaped value into another type. A value of that type already is returned as it is.
func Convert[To any](value any) (To, error) {
	to, same := value.(To)
	if same {
		return to, nil
	}
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &to)
	}
	return to, err
}

func (t Tool) of(host *Host) *Tool {
	t.host = host
	// Schemas are built on first use, to keep start-up short.
	t.input = sync.OnceValue(func() *schema.Schema {
		input := t.Handler.Schema()
		if t.NeedsInstance() {
			input = input.With("instance", &schema.Schema{Type: "string", Description: "Needed only if several are open"})
		}
		if t.Effect == Destroys && input.Properties["confirm"] == nil {
			input = input.With("confirm", &schema.Schema{Type: "boolean", Description: "Without it, only says what would happen"})
		}
		if t.Handler.mayAsk && input.Properties["confirm"] == nil {
			input = input.With("confirm", &schema.Schema{Type: "boolean", Description: "Only if the answer asks for it"})
		}
		return input
	})
	return &t
}

// right names what a tool that RunsCode needs.
func (t *Tool) right() string {
	if t.Grant != "" {
		return fmt.Sprintf("the %s grant or the %s profile", t.Grant, RawPython)
	}
	return fmt.Sprintf("the %s profile", RawPython)
}

// Host is the id of the tool's host, or empty.
func (t *Tool) Host() string {
	if t.host == nil {
		return ""
	}
	return t.host.ID
}

// Input is the schema of all that the tool takes, instance and confirm included.
func (t *Tool) Input() *schema.Schema { return t.input() }

// Essential reports whether the tool is one of those through which all others are reached.
func (t *Tool) Essential() bool { return t.host == nil && t.Group == coreGroup }

// GroupID names the tool's group among those of all hosts.
func (t *Tool) GroupID() string { return t.Host() + "/" + t.Group }

// NeedsInstance reports whether the tool runs in an open host.
func (t *Tool) NeedsInstance() bool { return t.host != nil && !t.Offline }
