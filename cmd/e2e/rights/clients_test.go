package rights

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

// configs writes an entry in each of the formats that clients have.
func configs(words []string, variables string) map[string]string {
	list := func(words []string) string {
		encoded, _ := json.Marshal(append([]string{}, words...))
		return string(encoded)
	}
	return map[string]string{
		".cursor/mcp.json": fmt.Sprintf("{\"mcpServers\": {\"patchbay\": {\"command\": %q, // mine\n\"args\": %s, \"env\": {%s}}}}",
			words[0], list(words[1:]), variables),
		".codex/config.toml": fmt.Sprintf("[mcp_servers.patchbay]\ncommand = %q # mine\nargs = %s\nenv = {%s}\n",
			words[0], list(words[1:]), strings.Replace(variables, ":", " =", 1)),
		".config/opencode/opencode.json": fmt.Sprintf(`{"mcp": {"patchbay": {"type": "local", "command": %s, "environment": {%s}}}}`, list(words), variables),
	}
}

// installed counts the built program as installed at a path, so that it is not copied.
func installed(t *testing.T, r *rig.Rig) string {
	rig.Must(t, os.Symlink(filepath.Dir(rig.Binary(t)), filepath.Join(r.UserHome, "bin")))
	return rig.Binary(t)
}

func TestAnEntryThatAPersonChangedIsNeverRewritten(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	program := installed(t, r)
	const script = "#!/bin/sh\nexec patchbay mcp --profile read-only\n"
	r.Write(filepath.Join(r.Bin, "patchbay-ro"), script)
	for _, recorded := range []bool{false, true} {
		changes := []map[string]string{
			configs([]string{"patchbay-ro"}, ""),
			configs([]string{"patchbay", "mcp"}, ""),
			configs([]string{r.Write("studio/patchbay-ro", script)}, ""),
			configs([]string{r.Write("studio/patchbay", script), "mcp"}, ""),
			configs([]string{"/unmounted/wrapper", "mcp"}, ""),
			configs([]string{program, "--profile=read-only", "mcp"}, ""),
			configs([]string{program, "mcp", "--profile", "read-only"}, `"A": "b"`),
			configs([]string{program, "mcp"}, `"PATCHBAY_HOME": "/locked down"`),
		}
		if recorded {
			r.Run("client", "remove")
			r.Run("client", "add")
			changes = append(changes, configs([]string{"/unmounted/patchbay", "mcp"}, ""))
		}
		for _, files := range changes {
			for file, text := range files {
				r.Write(file, text)
			}
			if plan := r.Run("setup", "--dry-run"); strings.Contains(plan, "Repair") || strings.Contains(plan, "Connect") {
				t.Errorf("for %q the plan is: %s", files, plan)
			}
			r.Run("client", "add")
			for file, text := range files {
				if now := read(t, filepath.Join(r.UserHome, file)); now != text {
					t.Errorf("%s became %s", text, now)
				}
			}
		}
	}
}

func TestAnUnlimitedEntryIsNotAddedBesideALimitedOne(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	program := installed(t, r)
	const limited = `{"command": %q, "args": ["mcp", "--profile", "read-only"]}`
	renamed := fmt.Sprintf(`{"mcpServers": {"looking only": `+limited+`}}`, program)
	cursor := r.Write(".cursor/mcp.json", renamed)
	r.Write(".config/opencode/opencode.json", `{"mcp": {"patchbay": {"command": ["patchbay-ro"]}}}`)
	besideWrapper := r.Write(".config/opencode/opencode.jsonc", "{}")
	r.Write(".lmstudio/mcp.json", fmt.Sprintf(`{"mcpServers": {"patchbay": `+limited+`}}`, program))
	besideLimited := r.Write(".cache/lm-studio/mcp.json", "{}")
	r.Run("client", "add")
	has(t, read(t, besideLimited), "read-only")
	has(t, r.Run("client", "list"), "your own entry")
	if read(t, cursor) != renamed || read(t, besideWrapper) != "{}" {
		t.Error(read(t, cursor), read(t, besideWrapper))
	}
}

func TestAMovedProgramChangesOnlyItsOwnPath(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	old := r.Write("bin/patchbay", read(t, rig.Binary(t)))
	moved := filepath.Join(r.UserHome, "Applications", "patchbay")
	rig.Must(t, r.Command(old, "client", "add", "claude-desktop", "gemini", "cursor", "codex", "opencode").Run())
	const wrapped = `{"mcpServers": {"patchbay": {"command": "patchbay-ro"}}}`
	// These two come before the last of the others, so a wrong repair would be done by then.
	wrapper, removed := r.Write(".config/Claude/claude_desktop_config.json", wrapped), r.Write(".gemini/settings.json", "{}")
	limited := func(program string) map[string]string {
		return configs([]string{program, "mcp", "--profile", "read-only"}, `"A": "b"`)
	}
	for file, text := range limited(old) {
		r.Write(file, text)
	}
	rig.Must(t, os.Rename(filepath.Dir(old), filepath.Dir(moved)))
	r.Start(r.Command(moved, "serve"))
	for file, text := range limited(moved) {
		rig.Eventually(t, "the repair of "+file, func() bool { return read(t, filepath.Join(r.UserHome, file)) == text })
	}
	if read(t, wrapper) != wrapped || read(t, removed) != "{}" {
		t.Error(read(t, wrapper), read(t, removed))
	}
}
