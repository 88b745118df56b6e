// Package settings is the artist's choices, in settings.json.
package settings

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"patchbay/app/store"
	"patchbay/mcp/tools"
)

// Settings are read-only, with their maps and slices.
type Settings struct {
	Profile tools.Profile `json:"profile"`
	Listing tools.Listing `json:"listing"`
	// Hosts switches a host on or off by id. One that is not named is on once it is found.
	Hosts map[string]bool `json:"hosts"`
	// Disabled holds names of tools and ids of groups.
	Disabled         []string `json:"disabled"`
	AllowedFolders   []string `json:"allowed_folders"`
	TrustedFolders   []string `json:"trusted_folders"`
	InstalledTools   bool     `json:"installed_tools"`
	CustomShaders    bool     `json:"custom_shaders"`
	CaptureDevices   bool     `json:"capture_devices"`
	AskBeforePython  bool     `json:"ask_before_python"`
	AskBeforeConfirm bool     `json:"ask_before_confirm"`
	NoRequests       bool     `json:"no_requests"`

	Network   Network   `json:"network"`
	Memory    Memory    `json:"memory"`
	Providers Providers `json:"providers"`
	Vault     Vault     `json:"vault"`
	Creative  Creative  `json:"creative_rag"`
	Chat      Chat      `json:"chat"`

	sections map[string]json.RawMessage
}

// UnmarshalJSON also keeps every section as it is written, for ForHost.
func (s *Settings) UnmarshalJSON(data []byte) error {
	type fields Settings
	err := errors.Join(json.Unmarshal(data, (*fields)(s)), json.Unmarshal(data, &s.sections))
	s.tidy()
	return err
}

// tidy puts what people type into the one form that is compared.
func (s *Settings) tidy() {
	typed := s.Hosts
	s.Hosts = nil
	for name, on := range typed {
		id := tools.Switched(name)
		s.switchHost(id, on && !s.SwitchedOff(id))
	}
	for i, name := range s.Disabled {
		s.Disabled[i] = tools.Switched(name)
	}
	for _, folders := range [][]string{s.AllowedFolders, s.TrustedFolders} {
		for i, folder := range folders {
			folders[i] = TypedPath(folder)
		}
	}
}

func (s *Settings) switchHost(id string, on bool) {
	if s.Hosts == nil {
		s.Hosts = map[string]bool{}
	}
	s.Hosts[id] = on
}

// ForHost decodes the section that is named after a host. After an error, the values that could be read are there.
func (s Settings) ForHost(id string, into any) error {
	for name, section := range s.sections {
		if strings.EqualFold(name, id) {
			return json.Unmarshal(section, into)
		}
	}
	return nil
}

// SwitchedOff reports whether the artist has said no to a host.
func (s Settings) SwitchedOff(host string) bool {
	on, chosen := s.Hosts[host]
	return chosen && !on
}

// File is settings.json. A running hub obeys a change from its next call.
type File struct {
	*store.File[Settings]
	// Fence says which folders cannot be allowed.
	Fence func() tools.Fence
}

// Open returns the file in Patchbay's home. It need not exist.
func Open(home string) File {
	file := store.Open(filepath.Join(home, "settings.json"), func() Settings { return Settings{Profile: tools.Safe, Listing: tools.Compact} })
	file.WhileDamaged, file.WhileGone = whileDamaged, whileGone
	return File{file, func() tools.Fence { return tools.Fence{Home: home} }}
}

// Set saves a change that cannot fail.
func (f File) Set(change func(*Settings)) error {
	return f.Update(func(settings *Settings) error {
		change(settings)
		return nil
	})
}

// Variable is an environment variable, without stray spaces. One that stands for a setting outranks it.
func Variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }
