// Package setup finds hosts and AI clients on this computer, connects them to Patchbay, and keeps that in working order.
package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"patchbay/app/control"
	"patchbay/app/settings"
	"patchbay/installer"
)

const (
	resurveyCommand control.Command[struct{}, struct{}] = "resurvey"
	liveCommand     control.Command[struct{}, Live]     = "live"
)

// Computer surveys and changes the set-up. It works whether or not a hub runs.
type Computer struct {
	Machine  installer.Machine
	Hosts    []installer.Host
	Settings settings.File
}

func (c *Computer) home() control.Home { return control.Home(c.Machine.Home) }

// host finds one by id, in any case.
func (c *Computer) host(id string) (installer.Host, error) {
	var ids []string
	for _, host := range c.Hosts {
		if strings.EqualFold(host.ID, strings.TrimSpace(id)) {
			return host, nil
		}
		ids = append(ids, host.ID)
	}
	return installer.Host{}, fmt.Errorf("there is no host %q; choose from %s", id, strings.Join(ids, ", "))
}

// StartupFolders returns where hosts usually keep code that they run at launch.
func (c *Computer) StartupFolders() (folders []string) {
	for _, host := range c.Hosts {
		if host.StartupFolders != nil {
			folders = append(folders, host.StartupFolders(c.Machine)...)
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}

// Live asks the hub, if one runs.
func (c *Computer) Live(ctx context.Context) Live {
	now, _ := liveCommand.Send(ctx, c.home(), struct{}{})
	return now
}

// Survey looks at this computer now.
func (c *Computer) Survey(ctx context.Context) Overview {
	return c.overview(c.survey(c.newScanner().Scan(), clientChecks{}), c.Live(ctx))
}

// Clients reads every client's config now.
func (c *Computer) Clients(ctx context.Context) []ClientState {
	return c.Live(ctx).seen(c.surveyClients(clientChecks{}))
}
