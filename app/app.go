// Package app is the running program. The packages below it are small services, and Hub joins them under one lifetime.
package app

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"patchbay/app/control"
	"patchbay/app/hosts"
	"patchbay/app/secrets"
	"patchbay/app/settings"
	"patchbay/app/setup"
	"patchbay/app/tokens"
	"patchbay/installer"
	"patchbay/mcp/tools"
)

// Version is stamped in at release with -ldflags "-X patchbay/app.Version=…".
var Version = "0.1.0-dev"

// App is one user's Patchbay: the services that work whether or not a hub is running.
type App struct {
	// Home holds all of Patchbay's state.
	Home     control.Home
	Hosts    hosts.List
	Settings settings.File
	Tokens   tokens.Store
	Secrets  *secrets.Store
	Computer *setup.Computer
}

// Open returns the Patchbay in PATCHBAY_HOME, or else in ~/.patchbay. It writes nothing.
func Open(known hosts.List) (*App, error) {
	userHome, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find your home folder: %w", err)
	}
	home, err := filepath.Abs(cmp.Or(os.Getenv("PATCHBAY_HOME"), filepath.Join(userHome, ".patchbay")))
	if err != nil {
		return nil, err
	}
	file := settings.Open(home)
	computer := &setup.Computer{Machine: installer.ThisMachine(userHome, home), Hosts: known.Installers(), Settings: file}
	file.Fence = func() tools.Fence { return tools.Fence{Home: home, Startup: computer.StartupFolders()} }
	return &App{
		Home: control.Home(home), Hosts: known, Settings: file, Tokens: tokens.Open(home), Secrets: secrets.Open(home),
		Computer: computer,
	}, nil
}
