package settings

import (
	"regexp"
	"slices"

	"patchbay/mcp/tools"
)

var (
	commentLine  = regexp.MustCompile(`(?m)^\s*//.*$`)
	profileValue = regexp.MustCompile(`(?i)profile["']?\s*:\s*["']?([a-z-]+)`)
	disabledList = regexp.MustCompile(`(?i)"disabled"\s*:\s*(\[[^\]:]*|"[^"]*")`)
	hostsObject  = regexp.MustCompile(`(?i)"hosts"\s*:\s*\{[^}]*`)
	listedName   = regexp.MustCompile(`"([\w/ -]+)"`)
	switchValue  = regexp.MustCompile(`(?i)"(\w+)"\s*:\s*"?(true|false)`)
)

// whileDamaged returns what applies in place of a file that cannot be used: the last that could, or else the
// lowest rights. The edit that broke the file may have been meant to lower them, so limits that are still legible count.
func whileDamaged(last Settings, remembered bool, damaged []byte) Settings {
	if !remembered {
		last.Profile = tools.ReadOnly
	}
	text := commentLine.ReplaceAllString(string(damaged), "")
	for _, match := range profileValue.FindAllStringSubmatch(text, -1) {
		var profile tools.Profile
		if profile.UnmarshalText([]byte(match[1])) == nil {
			last.Profile = last.Profile.LimitedTo(profile)
		}
	}
	for _, list := range disabledList.FindAllStringSubmatch(text, -1) {
		for _, match := range listedName.FindAllStringSubmatch(list[1], -1) {
			if name := tools.Switched(match[1]); !slices.Contains(last.Disabled, name) {
				last.Disabled = append(last.Disabled, name)
			}
		}
	}
	for _, object := range hostsObject.FindAllString(text, -1) {
		for host := range switchesSetTo(false, object) {
			last.switchHost(host, false)
		}
	}
	on, off := switchesSetTo(true, text), switchesSetTo(false, text)
	for grant, granted := range last.switches() {
		*granted = *granted && !off[string(grant)]
	}
	last.AskBeforePython = last.AskBeforePython || on["ask_before_python"]
	last.AskBeforeConfirm = last.AskBeforeConfirm || on["ask_before_confirm"]
	last.NoRequests = last.NoRequests || on["no_requests"]
	return last
}

// whileGone gives no more than the last file did, and no more than the defaults do: deleting it may have been meant as a reset.
func whileGone(last Settings) Settings {
	last.Profile = last.Profile.LimitedTo(tools.Safe)
	last.AllowedFolders, last.TrustedFolders, last.Network.Enabled = nil, nil, false
	for _, granted := range last.switches() {
		*granted = false
	}
	return last
}

func switchesSetTo(on bool, text string) map[string]bool {
	names := map[string]bool{}
	for _, match := range switchValue.FindAllStringSubmatch(text, -1) {
		if (tools.Switched(match[2]) == "true") == on {
			names[tools.Switched(match[1])] = true
		}
	}
	return names
}
