package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"patchbay/app/control"
	"patchbay/app/setup"
	"patchbay/bridges"
	"patchbay/installer/clients"
)

// Finding is the state of one link between an AI client and a host.
type Finding struct {
	Link, Detail string
	// Fix is empty unless the link is broken.
	Fix string
}

// Diagnose follows a call's path from client config to host. It starts the hub, as a client would.
func (a *App) Diagnose(ctx context.Context) []Finding {
	var findings []Finding
	for _, problem := range a.damagedFiles() {
		findings = append(findings, Finding{"Settings", problem, "Mend that file."})
	}
	for _, problem := range append(a.idleNames(), a.idleFolders()...) {
		findings = append(findings, Finding{Link: "Settings", Detail: problem})
	}
	states := a.Computer.Clients(ctx)
	findings = append(findings, diagnoseClients(states)...)
	findings = append(findings, a.diagnoseRelay(ctx, states))
	status, err := StatusCommand.Send(ctx, a.Home, struct{}{})
	switch {
	case err != nil:
		return append(findings, Finding{"Hub", "it is not running", "Start Patchbay. If it stops again, see the logs in " + a.Home.LogFolder()})
	case status.Version != Version:
		findings = append(findings, Finding{"Hub", fmt.Sprintf("version %s is running, but this is %s", status.Version, Version), "Run: patchbay quit, and start Patchbay again."})
	default:
		findings = append(findings, Finding{Link: "Hub", Detail: fmt.Sprintf("running with the %s profile", status.Profile)})
	}
	overview := a.Computer.Survey(ctx)
	for deadline := time.Now().Add(setup.ReconnectingFor); awaitsHost(overview) && time.Now().Before(deadline); overview = a.Computer.Survey(ctx) {
		time.Sleep(200 * time.Millisecond)
	}
	return append(findings, a.diagnoseHosts(overview, a.Computer.Live(ctx).Instances)...)
}

func awaitsHost(o setup.Overview) bool {
	return slices.ContainsFunc(o.Unbridged, func(open setup.Unbridged) bool { return open.Starting })
}

// diagnoseClients counts a client that was never set up as broken only if no other is.
func diagnoseClients(states []setup.ClientState) (findings []Finding) {
	anyWorks := slices.ContainsFunc(states, func(c setup.ClientState) bool { return c.Status == clients.Configured || !c.LastSeen.IsZero() })
	for _, each := range states {
		finding := Finding{Link: each.Title, Detail: cmp.Or(each.Problem, string(each.Status))}
		switch {
		case each.Status == clients.NotFound:
			continue
		case each.Status == clients.Unreadable:
			finding.Fix = "Mend that file, then run: patchbay client add " + each.ID
		case each.Status == clients.Outdated, each.Status == clients.Missing && !anyWorks:
			finding.Fix = "Run: patchbay client add " + each.ID
		case each.Status == clients.Missing:
			finding.Detail += "; to use it, run: patchbay client add " + each.ID
		case each.LastSeen.IsZero():
			finding.Detail += "; it has not connected since Patchbay started"
		default:
			finding.Detail = "connected at " + each.LastSeen.Local().Format("15:04")
		}
		findings = append(findings, finding)
	}
	if len(findings) == 0 {
		return []Finding{{"AI client", "none was found", "Install one from: patchbay client list, and run: patchbay setup. For any other, run: patchbay client snippet"}}
	}
	return findings
}

// diagnoseRelay runs the program that configs name, or else this one.
func (a *App) diagnoseRelay(ctx context.Context, states []setup.ClientState) Finding {
	program := a.Computer.Program()
	command := program.Running
	if slices.ContainsFunc(states, func(c setup.ClientState) bool { return c.Status == clients.Configured && c.Command == program.Command }) {
		command = program.Command
	}
	tools, err := listThroughRelay(ctx, command)
	if err != nil {
		return Finding{"Relay", fmt.Sprintf("%s mcp failed: %v", command, err), "Run: patchbay serve, which says why Patchbay cannot start. If it can, reinstall Patchbay."}
	}
	return Finding{Link: "Relay", Detail: fmt.Sprintf("%s mcp lists %d tools", command, tools)}
}

func listThroughRelay(ctx context.Context, command string) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, control.StartTimeout+10*time.Second)
	defer cancel()
	relay, err := client.NewStdioMCPClient(command, nil, "mcp")
	if err != nil {
		return 0, err
	}
	defer relay.Close()
	var hello mcpgo.InitializeRequest
	hello.Params.ClientInfo = mcpgo.Implementation{Name: "patchbay doctor", Version: Version}
	if _, err := relay.Initialize(ctx, hello); err != nil {
		return 0, err
	}
	listed, err := relay.ListTools(ctx, mcpgo.ListToolsRequest{})
	if err != nil {
		return 0, err
	} else if len(listed.Tools) == 0 {
		return 0, errors.New("it lists no tools")
	}
	return len(listed.Tools), nil
}

func (a *App) diagnoseHosts(overview setup.Overview, instances []bridges.Info) (findings []Finding) {
	anyInstalled := len(instances) > 0 || slices.ContainsFunc(overview.Hosts, func(h setup.HostState) bool { return h.Status == setup.BridgeCurrent })
	var found []string
	for _, host := range overview.Hosts {
		if a.Settings.Get().SwitchedOff(host.ID) {
			finding := Finding{Link: host.Title, Detail: "its tools are switched off"}
			if host.Connected > 0 {
				finding.Fix = "Switch it on, on the Tools page of Patchbay's panel."
			}
			findings = append(findings, finding)
			continue
		}
		for _, target := range host.Targets {
			finding := Finding{Link: target.Label, Detail: "its bridge is " + string(target.Status)}
			switch {
			case target.Status == setup.BridgeWaiting:
				finding.Detail = "Patchbay finishes installing once it has quit"
			case target.Status == setup.BridgeMissing && anyInstalled:
				finding.Detail += "; to use it, run: patchbay install " + host.ID
			case target.Status.Remedy() != "":
				finding.Fix = "Run: patchbay install " + host.ID
			}
			findings = append(findings, finding)
		}
		if host.Found {
			found = append(found, host.Title)
		}
	}
	for _, open := range overview.Unbridged {
		finding := Finding{fmt.Sprintf("%s (pid %d)", open.Title, open.PID), "open, but not connected by this release's bridge", strings.TrimSpace(open.Advice + "\n" + open.Line)}
		if open.Fix != nil {
			finding.Fix = "Run: patchbay install " + open.Host
		}
		findings = append(findings, finding)
	}
	for _, instance := range instances {
		finding := Finding{Link: instance.ID, Detail: "connected and " + string(instance.State)}
		if instance.Simulated {
			finding.Detail += " (simulated)"
		}
		if instance.State == bridges.Stalled {
			finding.Fix = "Bring its window to the front and close any dialog, or let it finish what it is doing."
		}
		findings = append(findings, finding)
	}
	switch {
	case len(instances)+len(overview.Unbridged) > 0:
	case len(found) == 0:
		findings = append(findings, Finding{"Host", "none was found", "Open " + a.Hosts.Tools().Titles("or") + ", and run: patchbay setup"})
	default:
		findings = append(findings, Finding{"Host", "none is open", "Open " + strings.Join(found, " or ") + "."})
	}
	return findings
}
