package app

import (
	"context"
	"log/slog"
	"path/filepath"

	"github.com/labstack/echo/v4"
	"gopkg.in/natefinch/lumberjack.v2"

	"patchbay/app/approvals"
	"patchbay/app/chat"
	"patchbay/app/hosts"
	"patchbay/app/libraries"
	"patchbay/app/network"
	"patchbay/app/notices"
	"patchbay/app/recipes"
	"patchbay/app/rescue"
	"patchbay/app/setup"
	"patchbay/app/watch"
	"patchbay/bridges"
	"patchbay/mcp"
	creativetools "patchbay/mcp/creative"
	"patchbay/mcp/events"
	"patchbay/mcp/handoff"
	"patchbay/mcp/history"
	"patchbay/mcp/history/historytools"
	"patchbay/mcp/lookup"
	"patchbay/mcp/notes"
	"patchbay/mcp/providers"
	"patchbay/mcp/tools"
	vaulttools "patchbay/mcp/vault"
)

// Hub is the one process that hosts and clients connect to. It only joins services: each has its own actions.
type Hub struct {
	*App
	*Lifetime
	// URL is the loopback address of the panel, with the MCP endpoint at /mcp.
	URL string
	// Changes tells of a change to anything that is shown.
	Changes watch.Signal
	// Commands answers the command line.
	Commands *echo.Echo

	Notices    *notices.Board
	Registry   *bridges.Registry
	Launcher   *Launcher
	Setup      *setup.Monitor
	Approvals  *approvals.Queue
	Catalogue  *tools.Catalogue
	Network    *network.Server
	Notes      *libraries.Notes
	Vault      *libraries.Vault
	Creative   *libraries.CreativeSync
	Providers  libraries.Providers
	ChatConfig chat.Config
	Chat       *chat.Conversation
	Gallery    *recipes.Gallery
	Rescue     *rescue.Desk

	// conditions tells of changes to what calls depend on, such as the settings and the instances. Calls do not stir it.
	conditions watch.Signal
	hostEvents watch.Signal
	endpoint   *mcp.Endpoint
	memory     *notes.Memory
	events     *events.Subscriptions
}

// Start runs a hub until ctx ends or Quit is called; Wait then cleans up.
// mount adds the panel's routes, behind the Host and Origin checks.
func (a *App) Start(ctx context.Context, mount func(*Hub, *echo.Echo)) (*Hub, error) {
	h := &Hub{App: a, Lifetime: newLifetime(ctx), Commands: echo.New()}
	h.Notices = notices.New(h.Changes.Notify)
	if err := h.open(mount); err != nil {
		h.Quit()
		h.Wait()
		return nil, err
	}
	slog.Info("started", "version", Version, "url", h.URL)
	return h, nil
}

// Reconsider has background work look again at the settings, the keys and the instances.
func (h *Hub) Reconsider() {
	h.conditions.Notify()
	h.Changes.Notify()
}

func (h *Hub) open(mount func(*Hub, *echo.Echo)) error {
	claim, err := h.Home.Claim(h.ctx)
	if err != nil {
		return err
	}
	h.onClose(func() { claim.Close() })
	h.startLogging()
	listener, err := h.listen()
	if err != nil {
		return err
	}
	h.onClose(func() { listener.Close() })
	store := h.Hosts.OpenHistory(string(h.Home), h.Changes.Notify)
	h.Registry, err = bridges.Listen(bridges.Options{Home: string(h.Home), OnChange: h.Reconsider, OnGreeting: store.Follow, OnEvent: h.hostEvents.Notify})
	if err != nil {
		return err
	}
	h.onClose(func() { h.Registry.Close() })

	h.openServices(store)
	hostWork := h.addTools()
	h.endpoint = mcp.NewEndpoint(h.Catalogue, h.events, Version, func(client string) {
		h.Setup.NoteClient(client)
		h.Changes.Notify()
	})
	h.runInBackground(hostWork)
	h.answerCommands()
	routes := h.loopbackRoutes()
	if mount != nil {
		mount(h, routes)
	}
	return h.serveAll(listener, routes)
}

func (h *Hub) startLogging() {
	file := &lumberjack.Logger{Filename: filepath.Join(h.Home.LogFolder(), "patchbay.log"), MaxSize: 5, MaxBackups: 4}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, nil)))
	h.onClose(func() {
		slog.Info("stopped")
		file.Close()
	})
	for _, problem := range h.damagedFiles() {
		slog.Warn(problem)
	}
}

func (h *Hub) openServices(store *history.Store) {
	home, redraw := string(h.Home), h.Changes.Notify
	h.Setup = setup.NewMonitor(h.Computer, h.Registry, h.Notices, h.Commands, h.Reconsider)
	h.Approvals = approvals.New(approvals.Options{Grant: h.grant, OnRequest: notifyOfRequest, OnChange: redraw})
	settler := new(historytools.Settler)
	h.Catalogue = tools.NewCatalogue(tools.Options{
		History: store, OnStep: func(instance string) { settler.NoteStep(h.ctx, instance) },
		Registry: h.Registry, Hosts: h.Hosts.Tools(), Policy: h.policy, TokenCeiling: h.Tokens.Ceiling, Home: home,
		StartupFolders: h.Setup.StartupFolders, Artist: h.Approvals, OnChange: redraw,
	})
	settler.Catalogue = h.Catalogue
	h.Settings.Fence = h.Catalogue.Fence
	h.Rescue = &rescue.Desk{Catalogue: h.Catalogue, Notices: h.Notices}
	h.Launcher = &Launcher{bridges.NewSupervisor(h.ctx, h.Registry, h.Notices.Set), home, h.Hosts, h.Catalogue}
	h.Network = &network.Server{Home: home, Settings: h.Settings, MCP: h.serveMCP, Notices: h.Notices, OnChange: redraw}
	h.Notes = &libraries.Notes{Home: home, Settings: h.Settings}
	h.Vault = &libraries.Vault{Settings: h.Settings}
	h.Creative = &libraries.CreativeSync{Creative: libraries.OpenCreative(home, h.Settings), OnChange: redraw}
	h.Providers = libraries.OpenProviders(h.ctx, home, h.Settings, h.Secrets)
	h.ChatConfig = chat.Config{Settings: h.Settings, Secrets: h.Secrets}
	h.Chat = chat.New(h.ctx, chat.Options{Catalogue: h.Catalogue, Approvals: h.Approvals, Model: h.ChatConfig.Model, OnChange: redraw})
	h.onClose(h.Launcher.Wait)
	h.onClose(h.Catalogue.Close)
	h.onClose(h.Network.Close)
}

// addTools fills the catalogue, in the order that tools are listed. It returns the hosts' own background work.
func (h *Hub) addTools() (hostWork []func(context.Context)) {
	h.events = events.New(h.Catalogue, h.Registry, h.conditions.Notify)
	h.memory = notes.New(h.Catalogue, h.Registry, h.Notes.Current)
	knowledge := lookup.New(h.Catalogue)
	h.Catalogue.Add(h.events.Toolset(), h.memory.Toolset(), knowledge.Toolset(), historytools.Toolset(h.Catalogue))
	services := hosts.Services{
		Machine: h.Computer.Machine, Settings: h.Settings, Catalogue: h.Catalogue, Registry: h.Registry, Supervisor: h.Launcher.Supervisor,
		Assets: h.Providers.Library, Notes: h.memory, Knowledge: knowledge, Notices: h.Notices, Conditions: &h.conditions,
	}
	vault := &vaulttools.Tools{Vault: h.Vault.Current, Memory: h.Notes.Current, Scratch: h.Home.RunFile("")}
	h.Gallery = &recipes.Gallery{Catalogue: h.Catalogue, Approvals: h.Approvals, Registry: h.Registry}
	for _, host := range h.Hosts {
		parts := host.Open(services)
		knowledge.Add(host.ID, parts.Knowledge)
		h.Catalogue.Add(parts.Toolsets...)
		parts.Vault.Host = host.Host
		vault.Hosts = append(vault.Hosts, parts.Vault)
		if parts.Gallery != nil {
			h.Gallery.Libraries = append(h.Gallery.Libraries, parts.Gallery)
		}
		if parts.Run != nil {
			hostWork = append(hostWork, parts.Run)
		}
	}
	artworks := creativetools.Library{Gate: h.Creative.Gate, Card: h.Creative.Card, Search: h.Creative.Search}
	h.Catalogue.Add(providers.Toolset(h.Providers.Library), vault.Toolset(), artworks.Toolset(), handoff.Toolset(h.Catalogue))
	return hostWork
}
