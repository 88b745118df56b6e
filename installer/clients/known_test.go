package clients

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchbay/installer"
)

func TestEachClientsFileOnEachSystem(t *testing.T) {
	const windows, mac = "AppData/Roaming/", "Library/Application Support/"
	everywhere := func(path string) [3]string { return [3]string{path, path, path} }
	inConfig := func(path string) [3]string { return [3]string{windows + path, mac + path, ".config/" + path} }
	want := map[string][3]string{
		"claude-desktop": inConfig("Claude/claude_desktop_config.json"),
		"claude-code":    everywhere(".claude.json"),
		"codex":          everywhere(".codex/config.toml"),
		"cursor":         everywhere(".cursor/mcp.json"),
		"vscode":         inConfig("Code/User/mcp.json"),
		"windsurf":       everywhere(".codeium/windsurf/mcp_config.json"),
		"gemini":         everywhere(".gemini/settings.json"),
		"zed":            {windows + "Zed/settings.json", ".config/zed/settings.json", ".config/zed/settings.json"},
		"cline":          everywhere(".cline/data/settings/cline_mcp_settings.json"),
		"lmstudio":       everywhere(".lmstudio/mcp.json"),
		"opencode":       everywhere(".config/opencode/opencode.json"),
	}
	if len(All) != len(want) {
		t.Errorf("there are %d clients", len(All))
	}
	for _, client := range All {
		for i, system := range []string{"windows", "darwin", "linux"} {
			m := machineFor(t, system, nil)
			path := m.InHome(want[client.ID][i])
			if state := client.Check(m, awkward); state.Status != NotFound {
				t.Errorf("%s is %s in an empty home", client.ID, state.Status)
			}
			must(t, client.Add(m, awkward))
			if state := client.Check(m, awkward); state.Status != Configured || !slices.Equal(state.Paths, []string{path}) {
				t.Errorf("%s on %s: %+v", client.ID, system, state)
			}
			client.Written = []Launch{awkward}
			if state := client.Check(m, Launch{Command: "/moved"}); state.Status != Outdated {
				t.Errorf("%s is %s after a move", client.ID, state.Status)
			}
			must(t, client.Remove(m))
			if left, _ := os.ReadDir(m.UserHome); len(left) != 1 {
				t.Errorf("%s on %s left %v", client.ID, system, left)
			}
		}
	}
}

func TestEntryShapes(t *testing.T) {
	for id, want := range map[string]string{
		"claude-desktop": `{"mcpServers":{"patchbay":{"args":["mcp"],"command":"/p","env":{"PATCHBAY_HOME":"/h"}}}}`,
		"vscode":         `{"servers":{"patchbay":{"args":["mcp"],"command":"/p","env":{"PATCHBAY_HOME":"/h"},"type":"stdio"}}}`,
		"zed":            `{"context_servers":{"patchbay":{"args":["mcp"],"command":"/p","env":{"PATCHBAY_HOME":"/h"}}}}`,
		"opencode":       `{"mcp":{"patchbay":{"command":["/p","mcp"],"environment":{"PATCHBAY_HOME":"/h"},"type":"local"}}}`,
	} {
		client, _ := Named(id)
		if got, _ := json.Marshal(json.RawMessage(client.Snippet(machineFor(t, "linux", nil), Launch{"/p", "/h"}))); string(got) != want {
			t.Errorf("%s: %s", id, got)
		}
	}
}

func TestChoosingAmongFiles(t *testing.T) {
	const store, roaming = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/", "AppData/Roaming/Claude/claude_desktop_config.json"
	const inStore = store + "LocalCache/Roaming/Claude/claude_desktop_config.json"
	for name, row := range map[string]struct {
		id            string
		exist, edited []string
	}{
		"a new Store build":                       {"claude-desktop", []string{store + "x"}, []string{inStore}},
		"a new Store file would hide the old one": {"claude-desktop", []string{store + "x", roaming}, []string{roaming}},
		"both may be read":                        {"claude-desktop", []string{inStore, roaming}, []string{inStore, roaming}},
		"the newer name":                          {"windsurf", []string{"AppData/Roaming/devin/x"}, []string{"AppData/Roaming/devin/mcp_config.json"}},
		"with comments":                           {"opencode", []string{".config/opencode/opencode.jsonc"}, []string{".config/opencode/opencode.jsonc"}},
		"profiles": {"vscode", []string{"AppData/Roaming/Code/User/profiles/1/mcp.json"},
			[]string{"AppData/Roaming/Code/User/mcp.json", "AppData/Roaming/Code/User/profiles/1/mcp.json"}},
	} {
		m := machineFor(t, "windows", nil)
		for _, path := range row.exist {
			write(t, m.InHome(path), "")
		}
		client, _ := Named(row.id)
		paths, found := client.Paths(m)
		for i, path := range paths {
			paths[i] = filepath.ToSlash(strings.TrimPrefix(path, m.UserHome)[1:])
		}
		if !found || !slices.Equal(paths, row.edited) {
			t.Errorf("%s: found %v at %v", name, found, paths)
		}
	}
}

func TestVariablesMoveConfigs(t *testing.T) {
	m := machineFor(t, "linux", map[string]string{"CLAUDE_CONFIG_DIR": "/a", "CODEX_HOME": "/b", "GEMINI_CLI_HOME": "/c", "XDG_CONFIG_HOME": "/d"})
	for id, want := range map[string]string{"claude-code": "/a/.claude.json", "codex": "/b/config.toml", "gemini": "/c/.gemini/settings.json", "zed": "/d/zed/settings.json"} {
		client, _ := Named(id)
		if paths, _ := client.Paths(m); filepath.ToSlash(paths[0]) != want {
			t.Errorf("%s: %v", id, paths)
		}
	}
}

func TestClaudeDesktopIsToldFromClaudeCode(t *testing.T) {
	for executable, want := range map[string]string{
		`C:\Users\a\AppData\Local\AnthropicClaude\app-1.0.0\claude.exe`: "claude-desktop",
		"/Applications/Claude.app/Contents/MacOS/Claude":                "claude-desktop",
		`C:\Users\a\.local\bin\claude.exe`:                              "",
	} {
		if got := Overwriter(executable); got != want {
			t.Errorf("%s is %q", executable, got)
		}
	}
}

func BenchmarkAddToALargeConfig(b *testing.B) {
	client, _ := Named("claude-code")
	text := []byte(`{"projects": [` + strings.Repeat(`{"history": ["a prompt of ordinary length"], "n": 1},`, 100_000) + `1]}`)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := client.rewrite(text, client.entry(installer.Machine{}, awkward, nil)); err != nil {
			b.Fatal(err)
		}
	}
}
