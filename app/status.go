package app

import (
	"os"
	"slices"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

// Status is the one snapshot that the tray, the panel and the command line show.
type Status struct {
	PID       int            `json:"pid"`
	URL       string         `json:"url"`
	MCPURL    string         `json:"mcp_url"`
	Version   string         `json:"version"`
	Profile   tools.Profile  `json:"profile"`
	Instances []bridges.Info `json:"instances"`
	// Clients holds when each AI client last connected, by the name that it gave.
	Clients map[string]time.Time `json:"clients,omitempty"`
	// Notices are things that the artist should know or mend.
	Notices []string `json:"notices,omitempty"`
}

// Status returns the hub as it is now.
func (h *Hub) Status() Status {
	status := Status{
		PID: os.Getpid(), URL: h.URL, MCPURL: h.URL + "/mcp", Version: Version,
		Profile: h.Settings.Get().Profile, Instances: h.Registry.Infos(),
		Clients: h.Setup.ClientsSeen(), Notices: slices.Concat(h.damagedFiles(), h.idleNames(), h.unmatchedSwitches(), h.Notices.All()),
	}
	for i, info := range status.Instances {
		status.Instances[i] = info.Brief()
	}
	return status
}
