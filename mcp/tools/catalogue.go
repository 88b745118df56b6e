// Package tools is the catalogue of tools, and the one path that every call to them takes.
package tools

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"patchbay/bridges"
	"patchbay/mcp/history"
	"patchbay/mcp/schema"
	"patchbay/memory/search"
)

// Options configure a Catalogue.
type Options struct {
	Registry *bridges.Registry
	Hosts    Hosts
	// Policy returns the settings as they are now. It is called for every request.
	Policy func() Policy
	// TokenCeiling returns a token's ceiling as it is now, and false once it is revoked.
	TokenCeiling func(token string) (Profile, bool)
	// Home is Patchbay's state folder. Tools write only to its output folder.
	Home string
	// StartupFolders, if set, returns where hosts keep code that they run at launch.
	StartupFolders func() []string
	// Artist answers requests. Unset, the answer is no.
	Artist Artist
	// History is the store of steps and copies. The default is the one in Home.
	History *history.Store
	// OnStep, if set, is called when an instance's document has changed. It must not block.
	OnStep func(instance string)
	// JobAfter is how long a call runs before it becomes a job. Default 45 s.
	JobAfter time.Duration
	// OnChange, if set, is called when the activity log or a job changes. It must not block.
	OnChange func()
}

// Catalogue holds every tool and runs calls to them.
type Catalogue struct {
	options     Options
	toolsets    []Toolset
	index       *search.Index
	pages       pages
	jobs        jobs
	activity    activityLog
	work        work
	crashOffers crashOffers
	refusals    *lru.Cache[string, *request]

	mu    sync.RWMutex
	tools []*Tool
	named map[string]*Tool
}

// NewCatalogue returns one that holds only the built-in tools.
func NewCatalogue(options Options) *Catalogue {
	options.JobAfter = cmp.Or(options.JobAfter, 45*time.Second)
	if options.OnChange == nil {
		options.OnChange = func() {}
	}
	if options.OnStep == nil {
		options.OnStep = func(string) {}
	}
	if options.History == nil {
		options.History = history.Open(history.Options{Home: options.Home})
	}
	c := &Catalogue{options: options, named: map[string]*Tool{}}
	c.work.jobs = map[*job]bool{}
	c.refusals, _ = lru.New[string, *request](keptRefusals)
	c.index = search.New(c.documents)
	c.Add(c.builtIns())
	return c
}

// Add lists more tools, after those that it has. Call it only before the first call.
func (c *Catalogue) Add(toolsets ...Toolset) {
	c.toolsets = append(c.toolsets, toolsets...)
	c.list(toolsets)
}

func (c *Catalogue) list(toolsets []Toolset) {
	for _, toolset := range toolsets {
		for _, declared := range toolset.Tools {
			if c.named[declared.Name] != nil {
				panic("tools: two are named " + declared.Name)
			}
			tool := declared.of(toolset.Host)
			c.tools, c.named[tool.Name] = append(c.tools, tool), tool
		}
	}
}

// SetPlugins replaces the tools that plug-ins declared.
func (c *Catalogue) SetPlugins(toolsets []Toolset) {
	c.mu.Lock()
	c.tools = slices.DeleteFunc(c.tools, func(tool *Tool) bool { return tool.Plugin != "" })
	maps.DeleteFunc(c.named, func(_ string, tool *Tool) bool { return tool.Plugin != "" })
	c.list(toolsets)
	c.mu.Unlock()
	c.index.Reset()
}

// Toolsets returns what was added. Treat it as read-only.
func (c *Catalogue) Toolsets() []Toolset { return c.toolsets }

// Hosts returns every host, enabled or not.
func (c *Catalogue) Hosts() Hosts { return c.options.Hosts }

// Policy returns the settings as they are now.
func (c *Catalogue) Policy() Policy { return c.options.Policy() }

// Tools returns every tool, gated or not, in the order declared.
func (c *Catalogue) Tools() []*Tool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Clone(c.tools)
}

// Tool finds one by name, or says which are nearest.
func (c *Catalogue) Tool(name string) (*Tool, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if tool := c.named[name]; tool != nil {
		return tool, nil
	}
	var names []string
	for _, tool := range c.tools {
		names = append(names, tool.Name)
	}
	return nil, fmt.Errorf("%w. find_tools searches by what you want to do", schema.Unknown("tool", name, names))
}

// Gate says why a caller cannot use a tool now, and what would enable it. Nil means that they can.
func (c *Catalogue) Gate(tool *Tool, caller Caller) error {
	return c.gate(tool, c.options.Policy(), caller)
}

// asNow lowers a caller's ceiling to that which its token has now.
func (c *Catalogue) asNow(caller Caller) (Caller, error) {
	if caller.Token == "" {
		return caller, nil
	}
	ceiling, stands := c.options.TokenCeiling(caller.Token)
	if !stands {
		caller.Ceiling = ReadOnly
		return caller, errors.New("this client's token was revoked")
	}
	caller.Ceiling = cmp.Or(ceiling, RawPython).LimitedTo(caller.Ceiling)
	return caller, nil
}

// permit is the part of the gate that the artist decides. It must hold for as long as a call runs.
func (c *Catalogue) permit(tool *Tool, policy Policy, caller Caller) error {
	caller, err := c.asNow(caller)
	if err != nil {
		return err
	}
	if err := profileGate(tool, policy, caller); err != nil {
		return err
	}
	if !policy.Enables(tool.host) {
		return fmt.Errorf("%s's tools are off, because it was not found on this computer or was switched off. The artist can start it, or enable it on the Tools page of Patchbay's panel", tool.host.Title)
	}
	if policy.disablesTool(tool) {
		return fmt.Errorf("%s is switched off. The artist can enable it on the Tools page of Patchbay's panel", tool.Name)
	}
	return nil
}

func (c *Catalogue) gate(tool *Tool, policy Policy, caller Caller) error {
	if err := c.permit(tool, policy, caller); err != nil {
		return err
	}
	if tool.Gate != nil {
		if err := tool.Gate(); err != nil {
			return err
		}
	}
	if tool.Needs == nil {
		return nil
	}
	// With no instance open the tool stays listed, because most clients never list again.
	_, unfit := c.candidates(tool)
	return unfit
}

// Listed returns what a caller sees in the tool list.
func (c *Catalogue) Listed(caller Caller) []*Tool {
	policy := c.options.Policy()
	full := cmp.Or(caller.Listing, policy.Listing) == Full
	return slices.DeleteFunc(c.Tools(), func(tool *Tool) bool {
		// It takes the place in the compact list that the tools for code have under raw-python.
		if tool.Name == RequestPermission {
			return mayRequest(policy, caller) != nil || !full && policy.Profile != Safe
		}
		return !full && !tool.Everyday || c.gate(tool, policy, caller) != nil
	})
}
