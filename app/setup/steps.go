package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/installer"
	"patchbay/installer/clients"
)

// Verb is a kind of step.
type Verb string

const (
	// InstallBridge also updates and repairs.
	InstallBridge Verb = "install"
	RemoveBridge  Verb = "uninstall"
	// AddClient also repairs.
	AddClient    Verb = "add-client"
	RemoveClient Verb = "remove-client"
	AutostartOn  Verb = "autostart-on"
	AutostartOff Verb = "autostart-off"
	HostAction   Verb = "action"
)

// Step is one change to this computer. Doing it twice is the same as doing it once.
type Step struct {
	Verb Verb
	// ID names the host or client.
	ID string
	// Action is the id of one of the host's actions, and File the absolute path that it works on.
	Action, File string

	// onlyRepair keeps AddClient from writing an entry where the artist may have removed one.
	onlyRepair bool

	// Title and Paths tell the artist beforehand what it changes.
	Title string
	Paths []string
}

// Outcome is one line of what a step did.
type Outcome struct {
	Title, Detail string
	Failed        bool
	// PutOff is set if the hub must finish the step once a host has quit.
	PutOff bool
	// Paste is text that the artist must paste somewhere, as Detail says.
	Paste string
}

func failure(title string, err error) []Outcome {
	return []Outcome{{Title: title, Detail: err.Error(), Failed: true}}
}

// Do takes each step, even after one fails, and has a running hub look again.
func (c *Computer) Do(ctx context.Context, steps ...Step) []Outcome {
	defer func() { _, _ = resurveyCommand.Send(ctx, c.home(), struct{}{}) }()
	return c.do(ctx, c.newScanner().Scan(), steps)
}

func (c *Computer) do(ctx context.Context, running []installer.Process, steps []Step) (outcomes []Outcome) {
	for _, step := range steps {
		outcomes = append(outcomes, c.take(ctx, running, step)...)
	}
	return outcomes
}

func (c *Computer) take(ctx context.Context, running []installer.Process, step Step) []Outcome {
	switch step.Verb {
	case AutostartOn, AutostartOff:
		return c.setAutostart(step.Verb == AutostartOn)
	case AddClient, RemoveClient:
		client, err := clients.Named(step.ID)
		if err != nil {
			return failure("", err)
		}
		return c.setClient(client, step, isRunning(running, client.ID))
	case InstallBridge, RemoveBridge, HostAction:
		host, err := c.host(step.ID)
		if err != nil {
			return failure("", err)
		}
		surveyed := c.surveyHost(host, running, "")
		if step.Verb == HostAction {
			return c.runAction(ctx, surveyed, step)
		}
		return c.setBridge(surveyed, step.Verb)
	}
	return failure("", fmt.Errorf("there is no step %q", step.Verb))
}

// note keeps whether a host or client is set up, and whether the step must be taken again once it has quit.
func (c *Computer) note(id string, verb Verb, again bool) error {
	return c.setUpRecord().Update(func(record *setUpRecord) error {
		list := &record.Bridges
		if verb == AddClient || verb == RemoveClient {
			list = &record.Clients
		}
		*list = slices.DeleteFunc(*list, func(each string) bool { return each == id })
		if verb == AddClient || verb == InstallBridge {
			*list = append(*list, id)
			slices.Sort(*list)
		}
		if verb == AddClient {
			record.noteLaunch(id, c.launch())
		}
		if record.Waiting == nil {
			record.Waiting = map[string]Verb{}
		}
		delete(record.Waiting, id)
		if again {
			record.Waiting[id] = verb
		}
		return nil
	})
}

// noteLaunch keeps what was written in a client's entry.
func (r *setUpRecord) noteLaunch(id string, launch clients.Launch) {
	if r.Launches == nil {
		r.Launches = map[string][]clients.Launch{}
	}
	if !slices.Contains(r.Launches[id], launch) {
		r.Launches[id] = append(r.Launches[id], launch)
	}
}

func (c *Computer) setBridge(host surveyedHost, verb Verb) (outcomes []Outcome) {
	install, attachment := verb == InstallBridge, c.attachment(host.Host)
	if install && len(host.targets) == 0 {
		return failure(host.Title, errors.New("not found. Open it, and install again while it runs: Patchbay then finds it wherever it is"))
	}
	if install {
		if err := host.Bridge.Unpack(c.Machine.Home); err != nil {
			return failure(host.Title, err)
		}
	}
	var putOff, changed, failed bool
	for _, target := range host.targets {
		outcome := Outcome{Title: target.Label()}
		var err error
		switch {
		case install && target.status == BridgeCurrent:
			outcome.Detail = "the bridge is already in " + target.Path()
		case host.mustWait(target) && (install || target.status != BridgeMissing):
			putOff, outcome.PutOff = true, true
			outcome.Detail = fmt.Sprintf("Patchbay will change %s once %s has quit", target.Path(), host.Title)
		case install:
			done := map[BridgeStatus]string{BridgeMissing: "installed", BridgeOutdated: "updated", BridgeModified: "repaired"}[target.status]
			changed, outcome.Detail, err = true, done+" the bridge in "+target.Path(), target.Install()
		case host.mustWait(target):
			continue
		default:
			err = target.Uninstall()
			if err == nil && target.status == BridgeMissing {
				continue
			}
			outcome.Detail = "removed the bridge from " + target.Path()
		}
		if err != nil {
			failed, outcome.Failed, outcome.Detail = true, true, err.Error()
		}
		outcomes = append(outcomes, outcome)
	}
	switch {
	case len(outcomes) == 0:
		outcomes = []Outcome{{Title: host.Title, Detail: "no bridge is installed"}}
	case install && ((changed || putOff) && len(host.open) > 0 || failed && attachment.Line != ""):
		outcomes = append(outcomes, Outcome{Title: "To connect an open " + host.Title, Detail: attachment.Instruction, Paste: attachment.Line})
	case !install && len(host.open) > 0:
		outcomes = append(outcomes, Outcome{Title: host.Title, Detail: "an open one keeps its bridge until it quits"})
	}
	if err := c.note(host.ID, verb, putOff); err != nil {
		return append(outcomes, failure(host.Title, err)...)
	}
	return outcomes
}

func (h surveyedHost) mustWait(target surveyedTarget) bool {
	_, closedOnly := target.Target.(installer.ClosedOnly)
	return closedOnly && len(h.open) > 0
}

func (c *Computer) runAction(ctx context.Context, host surveyedHost, step Step) []Outcome {
	at := slices.IndexFunc(host.Actions, func(action installer.Action) bool { return action.ID == step.Action })
	if at < 0 {
		return failure(host.Title, fmt.Errorf("it has no action %q", step.Action))
	}
	// Explorer's "Copy as path" adds quotes.
	action, file := host.Actions[at], strings.Trim(strings.TrimSpace(step.File), `"`)
	switch {
	case !filepath.IsAbs(file):
		return failure(action.Title, fmt.Errorf("give the file's whole path, not %q", step.File))
	case action.ClosedOnly && len(host.open) > 0:
		return failure(action.Title, fmt.Errorf("quit %s first, or it may save over the change", host.Title))
	}
	if err := host.Bridge.Unpack(c.Machine.Home); err != nil {
		return failure(action.Title, err)
	}
	done, err := action.Run(ctx, c.Machine, host.found, file)
	if err != nil {
		return failure(action.Title, err)
	}
	return []Outcome{{Title: action.Title, Detail: done}}
}

func (c *Computer) setClient(client clients.Client, step Step, open bool) []Outcome {
	launch, verb := c.launch(), step.Verb
	client.Written = c.setUpRecord().Get().Launches[client.ID]
	before := client.Check(c.Machine, launch)
	outcome, paths := Outcome{Title: client.Title}, strings.Join(before.Paths, " and ")
	var err error
	if verb == RemoveClient {
		err, outcome.Detail = client.Remove(c.Machine), "removed Patchbay from "+paths
		if !before.HasEntry {
			outcome.Detail, open = "Patchbay is not in "+paths, false
		}
	} else {
		if err := c.Program().Place(); err != nil {
			return failure(client.Title, err)
		}
		add := client.Add
		if step.onlyRepair {
			add = client.Repair
		}
		if err := add(c.Machine, launch); err != nil {
			outcome.Detail, outcome.Paste = err.Error()+". Mend that and try again, or add this by hand:", client.Snippet(c.Machine, launch)
			outcome.Failed = true
			return []Outcome{outcome}
		}
		outcome.Detail = "Patchbay is already in " + paths
		if before.Status != clients.Configured || !before.HasEntry {
			outcome.Detail = "added Patchbay to " + paths + ". " + client.HowToReload()
		} else if before.Custom {
			outcome.Detail = "your own entry in " + paths + " is left as it is. For Patchbay's in its place, remove it first"
		}
	}
	if err == nil {
		err = c.note(client.ID, verb, open)
	}
	if err != nil {
		return failure(client.Title, err)
	}
	if open {
		outcome.Detail = strings.TrimSuffix(outcome.Detail, ".") + ". It is running and may undo this, so Patchbay checks again once it has quit."
	}
	return []Outcome{outcome}
}

func (c *Computer) setAutostart(on bool) []Outcome {
	const title = "Start at login"
	entry := c.atLogin()
	detail, program, err := "off", "", error(nil)
	if on {
		detail, program, err = "on, through "+entry.Place(), entry.Program, c.Program().Place()
		if err == nil {
			err = entry.Enable()
		}
	} else {
		err = entry.Disable()
	}
	if err == nil {
		err = c.setUpRecord().Update(func(record *setUpRecord) error {
			record.AtLogin = program
			return nil
		})
	}
	if err != nil {
		return failure(title, err)
	}
	return []Outcome{{Title: title, Detail: detail}}
}

// Removal returns the steps that undo all set-up. Settings, tokens and memory stay.
func (c *Computer) Removal() (steps []Step) {
	for _, host := range c.Hosts {
		steps = append(steps, Step{Verb: RemoveBridge, ID: host.ID})
	}
	added := c.setUpRecord().Get().Clients
	for _, client := range c.surveyClients(clientChecks{}) {
		if client.HasEntry || slices.Contains(added, client.ID) {
			steps = append(steps, Step{Verb: RemoveClient, ID: client.ID})
		}
	}
	return append(steps, Step{Verb: AutostartOff})
}

// Snippet returns the config to paste into any other client, having made sure that its path will last.
func (c *Computer) Snippet() (string, error) {
	return clients.Snippet(c.Machine, c.launch()), c.Program().Place()
}

// StartsAtLogin asks the system, so it also sees a change made in the system's own settings.
func (c *Computer) StartsAtLogin() bool {
	on, _ := c.atLogin().State()
	return on
}
