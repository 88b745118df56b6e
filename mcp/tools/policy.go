package tools

import (
	"fmt"
	"slices"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/schema"
)

// Profile is how much an assistant may do.
type Profile string

const (
	ReadOnly  Profile = "read-only"
	Safe      Profile = "safe"
	RawPython Profile = "raw-python"
)

// Profiles lists them from lowest to highest.
var Profiles = []Profile{ReadOnly, Safe, RawPython}

// Allows reports whether p is at least the needed profile. An unknown profile allows nothing.
func (p Profile) Allows(needed Profile) bool {
	return slices.Index(Profiles, p) >= slices.Index(Profiles, needed)
}

// LimitedTo returns the lower of p and a ceiling. An empty ceiling is no limit.
func (p Profile) LimitedTo(ceiling Profile) Profile {
	if ceiling == "" || ceiling.Allows(p) {
		return p
	}
	return ceiling
}

// UnmarshalText accepts a profile's name in any case.
func (p *Profile) UnmarshalText(text []byte) error { return parseChoice(p, "profile", text, Profiles) }

// Listing is which tools a client sees in its list.
type Listing string

const (
	Compact Listing = "compact"
	Full    Listing = "full"
)

// UnmarshalText accepts a listing's name in any case.
func (l *Listing) UnmarshalText(text []byte) error {
	return parseChoice(l, "listing", text, []Listing{Compact, Full})
}

func parseChoice[T ~string](into *T, kind string, text []byte, choices []T) error {
	var names []string
	for _, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(string(text)), string(choice)) {
			*into = choice
			return nil
		}
		names = append(names, string(choice))
	}
	return schema.Unknown(kind, string(text), names)
}

// Policy is the artist's settings, as far as calls depend on them.
type Policy struct {
	Profile Profile
	Listing Listing
	// Hosts are the enabled hosts' ids.
	Hosts []string
	// HostsOff are those that the artist switched off, and not merely absent.
	HostsOff []string
	// Disabled holds names of tools and ids of groups, in lower case.
	Disabled []string
	// AllowedFolders may be written to and uploaded from.
	AllowedFolders []string
	// TrustedFolders hold files that may be opened with their code.
	TrustedFolders []string
	// Grants are the standing grants that are on, other than the two lists of folders.
	Grants          []bridges.Grant
	AskBeforePython bool
	// AskBeforeConfirm leaves it to the artist to confirm a call.
	AskBeforeConfirm bool
	// NoRequests keeps assistants from asking for a right.
	NoRequests bool
}

// Enables reports whether a host's tools are on. Those for no host always are.
func (p Policy) Enables(host *Host) bool { return host == nil || slices.Contains(p.Hosts, host.ID) }

// SwitchesOff reports whether the artist keeps assistants away from a host's work.
func (p Policy) SwitchesOff(host *Host) bool { return slices.Contains(p.HostsOff, host.ID) }

// Caller is who makes a call, and the limits that came with their credential.
type Caller struct {
	// ID tells one connection from another. The hub assigns it, and all that it keeps for a caller goes by it.
	ID string `json:"-"`
	// Name appears in the activity log. Clients choose it, so several may share one.
	Name    string  `json:"name,omitempty"`
	Ceiling Profile `json:"ceiling,omitempty"`
	// Token is the hash of the token that it came with, if any.
	Token string `json:"-"`
	// Attended callers have the artist at hand, who confirms for them and is asked at once for a folder or a device.
	Attended bool `json:"-"`
	// Listing overrides the setting.
	Listing Listing `json:"listing,omitempty"`
}

func profileGate(tool *Tool, policy Policy, caller Caller) error {
	needed, right := tool.Effect.profile(), "the "+string(tool.Effect.profile())+" profile"
	if slices.Contains(policy.Grants, tool.Grant) {
		needed, right = Safe, "the safe profile"
	} else if tool.Grant != "" {
		right = tool.right()
	}
	switch {
	case !policy.Profile.Allows(needed):
		return fmt.Errorf("%s needs %s, and Patchbay is set to %s. Only the artist can change that: in Patchbay's tray menu or panel, or with `patchbay profile %s`",
			tool.Name, right, policy.Profile, needed)
	case !policy.Profile.LimitedTo(caller.Ceiling).Allows(needed):
		return fmt.Errorf("%s needs %s, and this client's token or --profile option limits it to %s. Only the artist can change that",
			tool.Name, right, caller.Ceiling)
	}
	return nil
}
