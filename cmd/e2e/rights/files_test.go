// Package rights tests, through the built binary, that rights never rise by accident and that work stops when they fall.
package rights

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/browse"
	"patchbay/cmd/internal/rig"
)

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	rig.Must(t, err)
	return string(text)
}

// profile returns the profile, and what the command warned of. Each run is a new process, as after a restart.
func profile(t *testing.T, r *rig.Rig) (name, warning string) {
	t.Helper()
	command, warned := r.Patchbay("profile"), new(strings.Builder)
	command.Stderr = warned
	printed, err := command.Output()
	rig.Must(t, err)
	return strings.TrimSpace(string(printed)), warned.String()
}

func TestDamagedSettingsNeverRaiseTheProfile(t *testing.T) {
	t.Parallel()
	edited, fresh := rig.New(t), rig.New(t)
	edited.Run("profile", "raw-python")
	edited.Settings(`{"profile": "read-only", "listing": "full"}`)
	profile(t, edited)
	for damage, cause := range map[string]string{
		`{"profile": "raw-python" "listing": "full"}`: "line 1",
		`{"prof`:                                             "EOF",
		"\x00\x00\x00\x00":                                   "line 1",
		`{"profile": 0}`:                                     "rofile",
		`{"profile": null}`:                                  "cannot be null",
		`{"profile": "readonly"}`:                            "unknown profile",
		`{"porfile": "read-only"}`:                           `misspelling of "profile"`,
		`{"ask-before-python": true}`:                        `misspelling of "ask_before_python"`,
		`{"network": {"enabeld": false}}`:                    `misspelling of "enabled"`,
		`{"profile": "safe", "Profile": "raw-python"}`:       "twice",
		`{"hosts": {"Nuke": false, "nuke": true}}`:           "twice",
		`{"version": 2, "profile": "raw-python"}`:            "newer",
		`{"profile": "safe", "disabled": "nuke_edit_graph"}`: "disabled",
	} {
		for _, r := range []*rig.Rig{edited, fresh} {
			r.Settings(damage)
			if name, warning := profile(t, r); name != "read-only" || !strings.Contains(warning, cause) {
				t.Errorf("%q gave %s: %s", damage, name, warning)
			}
		}
	}

	edited.Settings(" \r\n")
	for range 2 {
		if name, warning := profile(t, edited); name != "read-only" || !strings.Contains(warning, "missing or empty") {
			t.Errorf("with no settings the profile is %s: %s", name, warning)
		}
		_ = os.Remove(filepath.Join(edited.Home, "settings.json"))
	}
	edited.Settings("{}")
	if name, warning := profile(t, edited); name != "safe" || warning != "" {
		t.Errorf("the defaults are %s: %s", name, warning)
	}
	edited.Run("profile", "raw-python")
	rig.Must(t, os.Remove(filepath.Join(edited.Home, "settings.json")))
	if name, _ := profile(t, edited); name != "safe" {
		t.Errorf("deleting the settings left the profile at %s", name)
	}
}

func TestLimitsInADamagedFileOutlastSavingOverIt(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	for _, remembered := range []bool{true, false} {
		r := rig.New(t)
		if remembered {
			r.Settings(`{"profile": "raw-python", "custom_shaders": true}`)
			profile(t, r)
		}
		r.Settings(`{"profile": "read-only" "custom_shaders": false, "disabled": ["List_Memory"], "hosts": {"Nuke": false}, "ask_before_python": true}`)
		artist, client := browse.SignIn(t, r), r.Client()
		artist.Post("/tools/listing", "choice", "full").Lacks("cannot be used")
		saved := read(t, filepath.Join(r.Home, "settings.json"))
		has(t, saved, `"read-only"`, `"ask_before_python": true`)
		if strings.Contains(saved, `"custom_shaders": true`) {
			t.Errorf("a grant came back in: %s", saved)
		}
		client.Refused("list_memory", nil, "switched off")
		client.Refused("nuke_search_docs", `{"query": "key"}`, "Nuke's tools are off")
	}
}

func TestNamesAreTakenInAnyCaseOrGetANotice(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Settings(`{"hosts": {"Nuke": true, "Blender": false, "maya": false}, "access": "read-only", "blender": {},
		"disabled": ["Nuke_Edit_Graph", " NUKE/Guide", "nuke_delete_nodes", "nuke/plug-ins"]}`)
	artist, client := browse.SignIn(t, r), r.Client()
	client.Refused("nuke_edit_graph", nil, "switched off")
	client.Refused("nuke_search_docs", nil, "switched off")
	client.Refused("blender_get_scene_info", nil, "Blender's tools are off")
	notices := r.Status().Notices
	has(t, strings.Join(notices, "\n"), `"maya" has no effect`, `"access" has no effect`, `"nuke_delete_nodes" has no effect`, "nearest: nuke_delete_node,")
	if len(notices) != 3 {
		t.Errorf("want three notices: %q", notices)
	}
	artist.Post("/tools/switch", "name", "nuke/guide", "on", "true")
	client.Call("nuke_search_docs", `{"query": "key"}`)
}

func TestDamagedTokensKeepTheirCeilings(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	file, secret := filepath.Join(r.Home, "tokens.json"), r.Run("token", "create", "intern", "--profile", "safe")
	r.Serve()
	client := r.HTTPClient(r.Status().MCPURL, secret)
	lowered := strings.Replace(read(t, file), `"safe"`, `"read-only"`, 1)
	for _, text := range []string{
		lowered, lowered[:len(lowered)/2],
		strings.Replace(lowered, `"ceiling"`, `"cieling"`, 1),
		strings.Replace(lowered, `"read-only"`, `null`, 1),
		strings.Replace(lowered, `"read-only"`, `"read-only", "ceiling": "raw-python"`, 1),
	} {
		r.Write(file, text)
		client.Refused("log_correction", nil, "limits it to read-only")
		has(t, r.Run("token", "list"), "read-only")
	}
	rig.Must(t, os.Remove(file))
	client.Refused("list_instances", nil, "401")
	r.Write(file, "{ oops")
	client.Refused("list_instances", nil, "401")
}

func TestOneRuleDecidesWhichFoldersCanBeAllowed(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.Simulate("nuke")
	artist, client := browse.SignIn(t, r), r.Client()
	rig.Must(t, os.Symlink(filepath.Dir(r.Write(".secret/x", "")), filepath.Join(r.UserHome, "link")))
	for folder, usable := range map[string]bool{
		"Shots": true, ".patchbay/output/renders": true,
		".patchbay": false, ".patchbay/plugins": false, ".hidden": false, ".hidden/shots": false, "link": false,
		".nuke": false, "AppData": false, "Library/Preferences": false,
	} {
		path := filepath.Dir(r.Write(folder+"/x", ""))
		r.Settings("{}")
		if page := artist.Post("/security/allow", "folder", "~/"+folder); page.Holds("may now use") != usable || !usable && !page.Holds("never use") {
			t.Errorf("the panel is wrong about %s", folder)
		}
		r.Settings(fmt.Sprintf(`{"allowed_folders": [%q]}`, "~/"+folder))
		if saved := client.Try("nuke_save_script", rig.Args{"path": filepath.Join(path, "a.nk"), "confirm": true}); saved.IsError == usable {
			t.Errorf("saving in %s gave: %s", folder, saved.Text)
		}
		if _, warning := profile(t, r); strings.Contains(warning, "has no effect") == usable {
			t.Errorf("for %s the command line says: %q", folder, warning)
		}
	}
	r.Settings(`{"allowed_folders": ["~/Library", "Projects"]}`)
	artist.Await("/", `"Projects" has no effect`)
	client.Refused("nuke_save_script", `{"path": "~/Library/Preferences/a.nk"}`, "settings folders")
}
