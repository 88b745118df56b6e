package app

import (
	"context"
	"maps"
	"slices"

	"patchbay/app/settings"
	"patchbay/bridges"
	"patchbay/mcp/tools"
)

func (h *Hub) policy() tools.Policy {
	chosen := h.Settings.Get()
	return tools.Policy{
		Profile: chosen.Profile, Listing: chosen.Listing, Hosts: h.enabledHosts(chosen),
		Disabled: chosen.Disabled, AllowedFolders: chosen.AllowedFolders, TrustedFolders: chosen.TrustedFolders, Grants: chosen.Grants(),
		AskBeforePython: chosen.AskBeforePython, AskBeforeConfirm: chosen.AskBeforeConfirm, NoRequests: chosen.NoRequests,
		HostsOff: slices.DeleteFunc(slices.Collect(maps.Keys(chosen.Hosts)), func(id string) bool { return chosen.Hosts[id] }),
	}
}

// enabledHosts returns the ids of the hosts whose tools are offered. Unless the artist
// says otherwise, those are the ones found on disk or seen to connect; with none, all.
func (h *Hub) enabledHosts(chosen settings.Settings) (enabled []string) {
	found := slices.Concat(h.Setup.HostsOnDisk(), h.Registry.HostsSeen())
	for _, host := range h.Hosts {
		on, named := chosen.Hosts[host.ID]
		if on || !named && (len(found) == 0 || slices.Contains(found, host.ID)) {
			enabled = append(enabled, host.ID)
		}
	}
	return enabled
}

type profileName struct {
	Name tools.Profile `json:"name"`
}

var showProfile = tools.NewMethod[profileName, struct{}]("", "show_profile")

// profileDisplay tells the profile to each bridge that can show it inside its host.
type profileDisplay struct {
	registry  *bridges.Registry
	catalogue *tools.Catalogue
	shown     map[*bridges.Instance]tools.Profile
}

// update sends only on a change.
func (d *profileDisplay) update(ctx context.Context) (pending bool) {
	profile, now := d.catalogue.Policy().Profile, map[*bridges.Instance]tools.Profile{}
	for _, instance := range d.registry.Instances() {
		info := instance.Info()
		if d.shown[instance] == profile || !info.Can(showProfile.Name()) || info.State == bridges.Ready && d.tell(ctx, info.ID, profile) == nil {
			now[instance] = profile
		} else {
			pending = true
		}
	}
	d.shown = now
	return pending
}

func (d *profileDisplay) tell(ctx context.Context, instance string, profile tools.Profile) error {
	call, err := d.catalogue.InternalCall(tools.Caller{Ceiling: tools.ReadOnly}, instance)
	if err == nil {
		_, err = showProfile.Call(ctx, call, profileName{profile})
	}
	return err
}
