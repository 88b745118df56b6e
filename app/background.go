package app

import (
	"context"
	"strings"
	"time"

	"patchbay/app/libraries"
	"patchbay/app/watch"
	"patchbay/mcp/plugins"
	"patchbay/mcp/tools"
)

// runInBackground starts all that a hub does unasked. Each part has a goroutine, so that a stalled host holds up no other.
func (h *Hub) runInBackground(hostWork []func(context.Context)) {
	follow := func(signal *watch.Signal, work func(context.Context) (pending bool)) {
		h.run(func(ctx context.Context) { signal.Follow(ctx, work) })
	}
	plugIns := plugins.New(h.Catalogue, h.Registry, string(h.Home))
	h.run(func(ctx context.Context) {
		watch.Files(ctx, func() []string { return append(plugIns.Paths(), h.Settings.Path(), h.Tokens.Path()) }, h.Reconsider)
	})
	h.run(h.Setup.Run)
	h.run(h.Creative.Run)
	for _, work := range hostWork {
		h.run(work)
	}
	follow(&h.conditions, func(context.Context) bool {
		h.Approvals.Review()
		h.Catalogue.StopUnpermitted()
		return false
	})
	follow(&h.conditions, func(context.Context) bool {
		h.Notices.Set("folders", strings.Join(h.idleFolders(), "\n"))
		return false
	})
	follow(&h.conditions, h.Network.Update)
	follow(&h.conditions, h.events.UpdateBridges)
	follow(&h.conditions, h.Rescue.OpenWaiting)
	// Only then does a document with no host count as crashed.
	time.AfterFunc(tools.AnyConnectedAfter, h.Changes.Notify)
	follow(&h.conditions, (&profileDisplay{registry: h.Registry, catalogue: h.Catalogue}).update)
	follow(&h.conditions, func(ctx context.Context) bool { return h.memory.SnapshotChanged(ctx, h.Notes.WantsSnapshot) })
	follow(&h.conditions, func(context.Context) bool {
		h.endpoint.Announce()
		return false
	})
	follow(&h.conditions, func(ctx context.Context) bool {
		report := plugIns.Load(ctx)
		h.Notices.Set("plug-ins", strings.Join(report.Problems, "\n"))
		if report.Changed {
			h.Reconsider()
		}
		return report.Pending
	})
	follow(&h.conditions, func(ctx context.Context) bool {
		h.Notices.SetError("providers", "", libraries.CheckProviders(h.Settings))
		changed, anyOn := h.Providers.ProbeDue(ctx)
		if changed {
			h.Reconsider()
		}
		return anyOn
	})
	follow(&h.hostEvents, func(context.Context) bool {
		h.endpoint.SendEvents()
		if h.memory.NoteSaves() {
			h.conditions.Notify()
		}
		return false
	})
}
