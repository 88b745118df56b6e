// Package plugins lists the tools that Python files in plugins/<host> add, while an instance has them loaded.
package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

// loadLimit is how long a file may hold the host before it is interrupted.
const loadLimit = 10 * time.Second

type loadRequest struct {
	File  string `json:"file"`
	First bool   `json:"first"`
}

var loadPlugin = tools.NewMethod[loadRequest, []declaration]("", "load_plugin")

// Plugins keeps the catalogue up to date with the files.
type Plugins struct {
	catalogue *tools.Catalogue
	registry  *bridges.Registry
	home      string
	// fatal holds the files that crashed or froze a host, with their folder as it was then. Only Load uses it.
	fatal map[string][]fileStamp

	mu     sync.Mutex
	loaded map[*bridges.Instance]*loadedSet
}

// loadedSet is what one instance loaded.
type loadedSet struct {
	host     *tools.Host
	files    []fileStamp
	tools    []declaration
	problems []string
	// turn is held while a plug-in runs, since one that waits for a command holds the host's stack.
	turn chan struct{}
}

type fileStamp struct {
	name           string
	size, modified int64
}

// New returns those in Patchbay's home. None is loaded yet.
func New(catalogue *tools.Catalogue, registry *bridges.Registry, home string) *Plugins {
	return &Plugins{catalogue: catalogue, registry: registry, home: home, fatal: map[string][]fileStamp{}}
}

func (p *Plugins) folder(host *tools.Host) string { return folderIn(p.home, host) }

func folderIn(home string, host *tools.Host) string { return filepath.Join(home, "plugins", host.ID) }

// Paths returns what to watch: each host's folder, and its files, which may be links to elsewhere.
func (p *Plugins) Paths() (paths []string) {
	for _, host := range p.catalogue.Hosts() {
		paths = append(paths, p.folder(host))
		for _, file := range pythonFiles(p.folder(host)) {
			paths = append(paths, filepath.Join(p.folder(host), file.name))
		}
	}
	return paths
}

// Group is that of every plug-in's tools.
const Group = "plug-ins"

// AnyFor reports whether a host has plug-ins in Patchbay's home.
func AnyFor(home string, host *tools.Host) bool {
	return len(pythonFiles(folderIn(home, host))) > 0
}

// Report is how a Load went.
type Report struct {
	Problems []string
	// Changed is set if the catalogue's tools changed, and Pending if an instance could not be asked yet.
	Changed, Pending bool
}

// Load has each instance load its plug-ins if they changed. It is not safe for concurrent use.
// Under read-only an instance loads them once, so that no code changes during a show.
func (p *Plugins) Load(ctx context.Context) (report Report) {
	now, policy := map[*bridges.Instance]*loadedSet{}, p.catalogue.Policy()
	for _, instance := range p.registry.Instances() {
		info, set := instance.Info(), p.loaded[instance]
		host, err := p.catalogue.Hosts().Named(info.Host)
		if err != nil || !info.Can(loadPlugin.Name()) || !policy.Enables(host) {
			continue
		}
		files := pythonFiles(p.folder(host))
		if set == nil || !slices.Equal(set.files, files) && policy.Profile != tools.ReadOnly {
			fresh := p.loadInto(ctx, info, host, files)
			set, report.Pending = cmp.Or(fresh, set), report.Pending || fresh == nil
		}
		if set != nil {
			now[instance], report.Problems = set, append(report.Problems, set.problems...)
		}
	}
	report.Changed = !maps.Equal(p.loaded, now)
	if report.Changed {
		p.mu.Lock()
		p.loaded = now
		p.mu.Unlock()
		p.catalogue.SetPlugins(p.toolsets())
	}
	slices.Sort(report.Problems)
	report.Problems = slices.Compact(report.Problems)
	return report
}

func pythonFiles(folder string) (files []fileStamp) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		info, err := os.Stat(filepath.Join(folder, name))
		if err == nil && info.Mode().IsRegular() && strings.EqualFold(filepath.Ext(name), ".py") && name[0] != '.' {
			files = append(files, fileStamp{name, info.Size(), info.ModTime().UnixNano()})
		}
	}
	return files
}

// loadInto returns nil if the instance could not be asked.
func (p *Plugins) loadInto(ctx context.Context, info bridges.Info, host *tools.Host, files []fileStamp) *loadedSet {
	call, err := p.catalogue.InternalCall(tools.Caller{Ceiling: tools.ReadOnly}, info.ID)
	if err != nil || info.State != bridges.Ready {
		return nil
	}
	set, first := &loadedSet{host: host, files: files, turn: make(chan struct{}, 1)}, true
	for _, file := range files {
		path := filepath.Join(p.folder(host), file.name)
		if strings.HasPrefix(file.name, "_") { // A helper, which plug-ins import.
			continue
		}
		if slices.Equal(p.fatal[path], files) {
			set.problems = append(set.problems, fmt.Sprintf("The plug-in %s is left out until you change it, because the application ended or froze while loading it.", path))
			continue
		}
		limited, cancel := context.WithTimeout(ctx, loadLimit)
		declared, err := loadPlugin.Call(limited, call, loadRequest{file.name, first})
		cancel()
		first = false
		if errors.Is(err, bridges.ErrNotRun) {
			return nil
		}
		if errors.Is(err, bridges.ErrUnknownOutcome) {
			p.fatal[path] = files
		}
		kept := len(set.tools)
		for _, tool := range declared {
			tool.file = file.name
			err = cmp.Or(err, p.check(set, tool))
			set.tools = append(set.tools, tool)
		}
		if err != nil {
			set.tools = set.tools[:kept]
			set.problems = append(set.problems, fmt.Sprintf("The plug-in %s did not load: %v", path, err))
		}
	}
	return set
}

func (p *Plugins) check(set *loadedSet, tool declaration) error {
	name := set.host.ToolName(tool.Name)
	taken, _ := p.catalogue.Tool(name)
	input, err := schema.Parse(tool.Schema)
	switch {
	case err != nil:
		return err
	case len(name) > 64 || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_") != "":
		return fmt.Errorf("a tool's name is up to 64 ASCII letters, digits and _, not %.80q", name)
	case taken != nil && taken.Plugin == "" || slices.ContainsFunc(set.tools, func(other declaration) bool { return set.host.ToolName(other.Name) == name }):
		return fmt.Errorf("there is already a tool named %s", name)
	case input.Properties["instance"] != nil:
		return fmt.Errorf("%s has an argument named instance, which Patchbay uses to pick the application", name)
	}
	return nil
}

// toolsets lists a tool once, however many instances have loaded it.
func (p *Plugins) toolsets() (toolsets []tools.Toolset) {
	named := map[string]tools.Toolset{}
	for _, set := range p.loaded {
		for _, declared := range set.tools {
			tool := p.tool(set.host, declared)
			named[tool.Name] = tools.Toolset{Host: set.host, Tools: []tools.Tool{tool}}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		toolsets = append(toolsets, named[name])
	}
	return toolsets
}
