package web

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"patchbay/app"
	"patchbay/app/settings"
	"patchbay/app/setup"
	"patchbay/bridges"
	"patchbay/installer/clients"
)

func init() {
	addPage(page{
		path: "/", title: "Home", order: 10, icon: "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
		view: func(v *visit) (component, error) { return homeView(v, v.hub.Setup.Overview(), v.hub.Status()), nil },
		actions: map[string]action{"step": func(v *visit) (string, error) {
			return v.take(setup.Step{Verb: setup.Verb(v.FormValue("verb")), ID: v.FormValue("id"), Action: v.FormValue("task"), File: settings.TypedPath(v.FormValue("file"))})
		}},
	})
	addPage(page{
		path: "/setup", title: "Set up everything", intro: "Nothing has been changed yet. Patchbay backs up each file that it edits, and all of this can be undone.",
		view:    func(v *visit) (component, error) { return setupView(v, v.hub.Setup.Overview().Plan()), nil },
		actions: map[string]action{"apply": applySetup},
	})
}

// applySetup takes only the steps that the artist saw and left ticked.
func applySetup(v *visit) (string, error) {
	steps := slices.DeleteFunc(v.hub.Setup.Overview().Plan(), func(step setup.Step) bool {
		return !slices.Contains(v.Request().PostForm["step"], stepKey(step))
	})
	if len(steps) == 0 {
		return "", errors.New("nothing that is ticked is left to do")
	}
	v.outcome.next = "/"
	return v.take(steps...)
}

func stepKey(step setup.Step) string { return string(step.Verb) + " " + step.ID }

func stepFields(verb setup.Verb, id string) fields { return fields{"verb": string(verb), "id": id} }

// take does steps. One plain result is a message, and anything more a dialog.
func (v *visit) take(steps ...setup.Step) (string, error) {
	outcomes := v.hub.Setup.Do(v.hub.Context(), steps...)
	if len(outcomes) == 1 && outcomes[0].Paste == "" {
		said := strings.TrimPrefix(outcomes[0].Title+": "+shortPaths(outcomes[0].Detail), ": ")
		if outcomes[0].Failed {
			return "", errors.New(said)
		}
		return sentence(said), nil
	}
	v.outcome.reveal = outcomesView(outcomes)
	if slices.ContainsFunc(outcomes, func(outcome setup.Outcome) bool { return outcome.Failed }) {
		return "Some steps did not work", nil
	}
	return "Here is what changed", nil
}

// milestone is one line of the first-run checklist.
type milestone struct {
	title, advice, page string
	// reached names what has got this far.
	reached []string
}

func (m milestone) done() bool { return len(m.reached) > 0 }

func (m milestone) detail() string { return cmp.Or(strings.Join(m.reached, ", "), m.advice) }

func milestones(v *visit, overview setup.Overview, status app.Status) []milestone {
	var found, bridged, connected, configured []string
	for _, host := range overview.Hosts {
		live := slices.ContainsFunc(status.Instances, func(info bridges.Info) bool { return info.Host == host.ID && !info.Simulated })
		if host.Found || live {
			found = append(found, host.Title)
		}
		if live || host.Status == setup.BridgeCurrent || host.Status == setup.BridgeRestartNeeded {
			bridged = append(bridged, host.Title)
		}
		if live {
			connected = append(connected, host.Title)
		}
	}
	for _, client := range overview.Clients {
		if client.Status == clients.Configured {
			configured = append(configured, client.Title)
		}
	}
	spoken := sortedKeys(status.Clients)
	if configured == nil {
		configured = spoken
	}
	return []milestone{
		{"Find your apps", v.hostTitles("and") + " were not found. Open one, and it will appear.", "/hosts", found},
		{"Install the bridge", "A small start-up script that lets the app talk to Patchbay.", "/hosts", bridged},
		{"Add Patchbay to an AI client", "Claude, Codex, Cursor, Gemini, VS Code and others.", "/clients", configured},
		{"Open your app", "If it is open already, restart it. It connects by itself.", "/hosts", connected},
		{"Open your AI client", "If it is open already, restart it.", "/clients", spoken},
	}
}

func reachedCount(all []milestone) (reached int) {
	for _, m := range all {
		if m.done() {
			reached++
		}
	}
	return reached
}

// firstPrompt suits the host that is open, or else one that was found.
func firstPrompt(v *visit, overview setup.Overview, status app.Status) string {
	host := ""
	if len(status.Instances) > 0 {
		host = status.Instances[0].Host
	} else if i := slices.IndexFunc(overview.Hosts, func(h setup.HostState) bool { return h.Found }); i >= 0 {
		host = overview.Hosts[i].ID
	}
	return cmp.Or(v.host(host).FirstPrompt, "Which of my creative apps can you see through Patchbay, and what can you do in them?")
}
