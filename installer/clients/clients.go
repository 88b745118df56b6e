// Package clients adds Patchbay to the configs of AI clients, and changes nothing else in them.
package clients

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/installer"
)

// Client describes one AI client.
type Client struct {
	ID, Title string
	// Written is what Patchbay has put in its entry so far, if the caller has kept a record.
	Written []Launch

	format format
	// files are the configs that it may read. All that exist are edited; with none, the first with a sign is created.
	files func(machine) []file
	// profiles are further configs, edited only if they exist.
	profiles func(machine) []string
	// program shows it to be installed, if it is on the PATH.
	program string
	// defaults go into a new entry, beside the command.
	defaults, linuxDefaults entry
	// commandList is set if the entry holds the program and its arguments as one list.
	commandList bool
	// greetsAs are the starts of the names that it connects under, in lower case.
	greetsAs []string
	// reload says how to make it read its config, if closing its window is not enough.
	reload string
	// overwrites are parts of its executable's path. See Overwriter.
	overwrites []string
}

// Status comes from the content of a client's configs.
type Status string

const (
	NotFound Status = "not found"
	Missing  Status = "not set up"
	// Outdated names a Patchbay in another place.
	Outdated   Status = "needs repair"
	Unreadable Status = "unreadable"
	Configured Status = "configured"
)

// State is what Check found.
type State struct {
	Status Status `json:"status"`
	// Paths are the configs that Add edits.
	Paths   []string `json:"paths"`
	Problem string   `json:"problem,omitempty"`
	// Command is the program that its entry runs, if it has one.
	Command string `json:"command,omitempty"`
	// Custom is set if the artist has their own way to start Patchbay, which is left alone.
	Custom bool `json:"custom,omitempty"`
	// HasEntry is set if any of its configs names Patchbay.
	HasEntry bool `json:"-"`
}

// Named finds a client by id, in any case.
func Named(id string) (Client, error) {
	var ids []string
	for _, client := range All {
		if strings.EqualFold(client.ID, strings.TrimSpace(id)) {
			return client, nil
		}
		ids = append(ids, client.ID)
	}
	return Client{}, fmt.Errorf("there is no client %q; choose from %s", id, strings.Join(ids, ", "))
}

// HowToReload is a sentence that says how to make it read its config.
func (c Client) HowToReload() string { return cmp.Or(c.reload, "Restart "+c.Title+" if it is open.") }

// GreetsAs reports whether a name that a client gave on connecting is this one's.
func (c Client) GreetsAs(name string) bool {
	return slices.ContainsFunc(c.greetsAs, func(start string) bool { return strings.HasPrefix(strings.ToLower(name), start) })
}

// Paths returns the configs to edit, and whether the client is installed.
func (c Client) Paths(m installer.Machine) (paths []string, found bool) {
	files := c.files(m)
	for _, each := range files {
		if installer.Exists(each.path) {
			paths = append(paths, each.path)
		}
	}
	found = len(paths) > 0
	if !found {
		signed := slices.IndexFunc(files, func(f file) bool { return installer.Exists(f.sign) })
		paths, found = []string{files[max(signed, 0)].path}, signed >= 0 || c.onPath(m)
	}
	if c.profiles != nil {
		paths = append(paths, c.profiles(m)...)
	}
	return paths, found
}

func (c Client) onPath(m installer.Machine) bool {
	return c.program != "" && slices.ContainsFunc(filepath.SplitList(m.Getenv("PATH")), func(folder string) bool {
		path := filepath.Join(folder, c.program)
		return filepath.IsAbs(path) && (installer.Exists(path) || installer.Exists(path+".exe"))
	})
}

// Check reads the client's configs. Of several, the one that needs most attention decides.
func (c Client) Check(m installer.Machine, launch Launch) State {
	paths, found := c.Paths(m)
	state := State{Status: NotFound, Paths: paths}
	if !found {
		return state
	}
	urgency := []Status{NotFound, Configured, Missing, Outdated, Unreadable}
	configs := c.readAll(paths, launch)
	state.Custom = slices.ContainsFunc(configs, func(each configFile) bool { return each.custom || each.renamed })
	for _, each := range configs {
		status, problem, program := Configured, "", each.entry.program()
		switch {
		case each.err != nil:
			status, problem = Unreadable, fmt.Sprintf("%s cannot be read: %v", each.path, each.err)
		case each.custom && filepath.IsAbs(program) && !installer.Exists(program):
			problem = fmt.Sprintf("%s starts %s, which is gone. Mend your entry, or remove it and connect again", each.path, program)
		case each.custom || each.entry == nil && state.Custom:
		case each.entry == nil:
			status = Missing
		case c.launchOf(each.entry) != launch:
			status, problem = Outdated, fmt.Sprintf("%s starts another Patchbay: %s", each.path, program)
		}
		state.HasEntry = state.HasEntry || each.entry != nil
		if slices.Index(urgency, status) > slices.Index(urgency, state.Status) {
			state.Status, state.Problem, state.Command = status, problem, program
		}
	}
	return state
}

// configFile is what one of a client's configs says of Patchbay.
type configFile struct {
	path  string
	entry entry
	// renamed is set if it has no entry, and starts Patchbay under another name.
	custom, renamed bool
	err             error
}

func (c Client) readAll(paths []string, launch Launch) (configs []configFile) {
	for _, path := range paths {
		config := configFile{path: path}
		content, err := installer.ReadFile(path)
		var rest map[string]any
		if err == nil {
			config.entry, rest, err = c.split(content)
		}
		config.custom, config.renamed, config.err = c.isCustom(config.entry, launch), config.entry == nil && c.startsPatchbay(rest), err
		configs = append(configs, config)
	}
	return configs
}

// Add writes the entry, or repairs it. A client may prefer any of its configs, so one that lacks the entry
// gets the artist's additions to another's, and gets none beside a custom one.
func (c Client) Add(m installer.Machine, launch Launch) error {
	paths, _ := c.Paths(m)
	var model entry
	for _, each := range c.readAll(paths, launch) {
		if each.custom {
			return c.Repair(m, launch)
		}
		if len(each.entry.words()) > len(model.words()) {
			model = each.entry
		}
	}
	return c.put(m, launch, c.entry(m, launch, model))
}

// Repair points the entries that Patchbay wrote at this Patchbay. The artist's own additions to them stay.
func (c Client) Repair(m installer.Machine, launch Launch) error { return c.put(m, launch, nil) }

// put repairs each entry, and writes fresh where there is none.
func (c Client) put(m installer.Machine, launch Launch, fresh entry) error {
	return c.editEach(m, m.Edit, func(content []byte) ([]byte, error) {
		existing, err := c.read(content)
		switch {
		case err != nil:
			return nil, err
		case len(existing) == 0 && fresh != nil:
			return c.rewrite(content, fresh)
		case len(existing) == 0 || c.isCustom(existing, launch) || c.launchOf(existing) == launch:
			return content, nil
		}
		return c.rewrite(content, c.entry(m, launch, existing))
	})
}

// Remove takes the entry out.
func (c Client) Remove(m installer.Machine) error {
	return c.editEach(m, m.Revert, func(content []byte) ([]byte, error) {
		if existing, err := c.read(content); err != nil || existing == nil {
			return content, err
		}
		return c.rewrite(content, nil)
	})
}

func (c Client) editEach(m installer.Machine, edit func(string, installer.Change) error, change installer.Change) error {
	paths, _ := c.Paths(m)
	var failures []error
	for _, path := range paths {
		failures = append(failures, edit(path, change))
	}
	return errors.Join(failures...)
}

// Snippet is the whole config of a client that has only Patchbay.
func (c Client) Snippet(m installer.Machine, launch Launch) string {
	text, _ := c.format.put(nil, c.entry(m, launch, nil))
	return string(text)
}

// Snippet is the config that most clients understand.
func Snippet(m installer.Machine, launch Launch) string {
	return Client{format: jsonFormat{"mcpServers"}}.Snippet(m, launch)
}

// Launch is how a client starts the relay. It holds no secret.
type Launch struct {
	Command string `json:"command"`
	// Home is empty unless Patchbay's state is in an unusual place.
	Home string `json:"home,omitempty"`
}

const (
	entryName    = "patchbay"
	homeVariable = "PATCHBAY_HOME"
)

// An entry is Patchbay's part of a config.
type entry map[string]any

func equal(a, b entry) bool { return (a == nil) == (b == nil) && fmt.Sprint(a) == fmt.Sprint(b) }

// words returns the entry's program and arguments.
func (e entry) words() []any {
	if list, ok := e["command"].([]any); ok && len(list) > 0 {
		return list
	}
	args, _ := e["args"].([]any)
	return append([]any{e["command"]}, args...)
}

func (e entry) program() string {
	program, _ := e.words()[0].(string)
	return program
}

// entry returns what the entry should be, given what it is.
func (c Client) entry(m installer.Machine, launch Launch, existing entry) entry {
	args := existing.words()[1:]
	if len(args) == 0 {
		args = []any{subcommand}
	}
	wanted := entry{}
	if existing.program() == "" {
		maps.Copy(wanted, c.defaults)
		if m.OS == "linux" {
			maps.Copy(wanted, c.linuxDefaults)
		}
	}
	maps.Copy(wanted, existing)
	variablesKey := c.variablesKey()
	if c.commandList {
		wanted["command"] = append([]any{launch.Command}, args...)
	} else {
		wanted["command"], wanted["args"] = launch.Command, args
	}
	variables := map[string]any{}
	if theirs, ok := existing[variablesKey].(map[string]any); ok {
		maps.Copy(variables, theirs)
		wanted[variablesKey] = variables
	}
	delete(variables, homeVariable)
	if launch.Home != "" {
		variables[homeVariable], wanted[variablesKey] = launch.Home, variables
	}
	return wanted
}
