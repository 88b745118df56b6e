package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/installer"
)

var awkward = Launch{Command: `C:\Users\Zoë O'Neil\"new" & <old>\patchbay.exe`, Home: `D:\état`}

func machineFor(t *testing.T, system string, variables map[string]string) installer.Machine {
	home := filepath.Join(t.TempDir(), "Zoë [a]")
	return installer.Machine{OS: system, UserHome: home, Home: filepath.Join(home, ".patchbay"), Getenv: func(name string) string { return variables[name] }}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// A config is one client's file on a machine of its own.
type config struct {
	Client
	m    installer.Machine
	path string
}

func configOf(t *testing.T, id, text string) config {
	client, err := Named(id)
	must(t, err)
	m := machineFor(t, "darwin", nil)
	paths, _ := client.Paths(m)
	write(t, paths[0], text)
	return config{client, m, paths[0]}
}

func keepsInOrder(whole, part string) bool {
	for i := range len(part) {
		at := strings.IndexByte(whole, part[i])
		if at < 0 {
			return false
		}
		whole = whole[at+1:]
	}
	return true
}

func generated(seed uint64) (id, text string, needsNoHistory bool) {
	w := newWriter(seed)
	if seed%2 == 0 {
		return "codex", w.toml(), true
	}
	text, hasServers := w.json("mcpServers")
	return "cursor", text, hasServers
}

func TestAddThenRemoveRestoresAnyConfig(t *testing.T) {
	for seed := range uint64(120) {
		id, original, _ := generated(seed)
		c := configOf(t, id, original)
		must(t, c.Add(c.m, Launch{Command: "/old/patchbay"}))
		must(t, c.Add(c.m, awkward))
		added := read(t, c.path)
		if state := c.Check(c.m, awkward); state.Status != Configured || state.Command != awkward.Command {
			t.Fatalf("seed %d: %+v in\n%s", seed, state, added)
		}
		must(t, c.Add(c.m, awkward))
		if read(t, c.path) != added {
			t.Fatalf("seed %d: a second run changed\n%s", seed, added)
		}
		must(t, c.Remove(c.m))
		if read(t, c.path) != original {
			t.Fatalf("seed %d: %q came back as %q", seed, original, read(t, c.path))
		}
	}
}

// Once a client has saved its file, the backup is no help, so the editors must be exact by themselves.
func TestEditorsOnlyAddAndTakeBack(t *testing.T) {
	for seed := range uint64(6000) {
		id, original, exact := generated(seed)
		c, _ := Named(id)
		if _, err := c.read([]byte(original)); err != nil {
			t.Fatalf("seed %d: %v in %q", seed, err, original)
		}
		added, err := c.rewrite([]byte(original), c.entry(installer.Machine{OS: "linux"}, awkward, nil))
		if err != nil || !keepsInOrder(string(added), strings.ReplaceAll(original, "null", "")) {
			t.Fatalf("seed %d: %v: %q became %q", seed, err, original, added)
		}
		if strings.Contains(original, "\r\n") && strings.Count(string(added), "\n") != strings.Count(string(added), "\r\n") {
			t.Fatalf("seed %d: mixed line ends in %q", seed, added)
		}
		if removed, err := c.rewrite(added, nil); err != nil || exact && string(removed) != original {
			t.Fatalf("seed %d: %v: %q came back as %q from %q", seed, err, original, removed, added)
		}
	}
}

func TestAnUnparsableConfigIsNeverWritten(t *testing.T) {
	check := func(id, damaged, cause string) {
		t.Helper()
		c := configOf(t, id, damaged)
		for _, err := range []error{c.Add(c.m, awkward), c.Remove(c.m)} {
			if err == nil || !strings.Contains(err.Error(), c.path) || !strings.Contains(err.Error(), cause) || read(t, c.path) != damaged {
				t.Fatalf("%q gave %v, and is now %q", damaged, err, read(t, c.path))
			}
		}
		if state := c.Check(c.m, awkward); state.Status != Unreadable {
			t.Fatalf("%q is %s", damaged, state.Status)
		}
	}
	for seed := range uint64(200) {
		id, text, _ := generated(seed)
		faults := []string{"\n}", "\n\"open", "\n<<<<<<< HEAD\n", "\n[a", "\n\x00"}
		check(id, text+faults[seed/2%5], "line ")
	}
	check("cursor", "[]", "one JSON object")
	check("cursor", `{"mcpServers": []}`, "servers by name")
	check("cursor", "\xff\xfe{\x00}\x00", "UTF-16")
	check("codex", "[[mcp_servers]]\n", "servers by name")
	check("codex", "a = 1\na = 2\n", "already defined")
}

func TestEdits(t *testing.T) {
	launch := Launch{Command: "/new/patchbay"}
	for name, row := range map[string]struct{ id, before, added, removed string }{
		"follows the file's style": {"zed",
			"// Mine\n{ // all\n\t\"theme\": \"One\", // dark\n}\n",
			"// Mine\n{ // all\n\t\"context_servers\": {\n\t\t\"patchbay\": {\n\t\t\t\"args\": [\n\t\t\t\t\"mcp\"\n\t\t\t],\n\t\t\t\"command\": \"/new/patchbay\"\n\t\t}\n\t},\n\t\"theme\": \"One\", // dark\n}\n",
			"// Mine\n{ // all\n\t\"theme\": \"One\", // dark\n}\n"},
		"repair keeps the artist's limits": {"codex",
			"# ours\n[mcp_servers.patchbay]\ncommand = \"/old/patchbay\"\nargs = [\"mcp\", \"--profile\", \"read-only\"]\n[b]\nx = 1\n[mcp_servers.patchbay.env]\nA = \"b\"\n",
			"# ours\n[mcp_servers.patchbay]\ncommand = \"/new/patchbay\"\nargs = [\"mcp\", \"--profile\", \"read-only\"]\n[b]\nx = 1\n[mcp_servers.patchbay.env]\nA = \"b\"\n",
			"# ours\n[b]\nx = 1\n"},
		"an entry with a token stays": {"cursor",
			`{"mcpServers":{"a":1, "patchbay":{"url":"http://127.0.0.1:1/mcp"} /* why */}}`,
			`{"mcpServers":{"a":1, "patchbay":{"url":"http://127.0.0.1:1/mcp"} /* why */}}`,
			`{"mcpServers":{"a":1  /* why */}}`},
		"a wrapper stays, and both copies go": {"opencode",
			`{"mcp":{"patchbay":1,"patchbay":{"command":["wsl","patchbay","mcp"]}}}`,
			`{"mcp":{"patchbay":1,"patchbay":{"command":["wsl","patchbay","mcp"]}}}`,
			`{"mcp":{}}`},
	} {
		t.Run(name, func(t *testing.T) {
			c := configOf(t, row.id, row.before)
			must(t, c.Add(c.m, launch))
			if read(t, c.path) != row.added {
				t.Errorf("added:\n%s", read(t, c.path))
			}
			must(t, c.Remove(c.m))
			if read(t, c.path) != row.removed {
				t.Errorf("removed:\n%s", read(t, c.path))
			}
		})
	}
}

func TestRemoveKeepsWhatTheClientSavedMeanwhile(t *testing.T) {
	c := configOf(t, "codex", "model = 'a'\n")
	must(t, c.Add(c.m, awkward))
	write(t, c.path, read(t, c.path)+"\n[mcp_servers.later]\ncommand = 'x'\n")
	must(t, c.Remove(c.m))
	if read(t, c.path) != "model = 'a'\n\n[mcp_servers.later]\ncommand = 'x'\n" {
		t.Error(read(t, c.path))
	}
}

func FuzzEditors(f *testing.F) {
	for seed := range uint64(20) {
		id, text, _ := generated(seed)
		f.Add(text, id == "codex")
	}
	f.Add("[mcp_servers]\npatchbay.command = 'x'\npatchbay.args = []", true)
	f.Add("mcp_servers.patchbay = { command = 'x' }\nb = 1", true)
	f.Add("mcp_servers = { a = {}, patchbay = {} }", true)
	f.Add("mcp_servers = { patchbay.a = 1, patchbay.b = 2 }", true)
	f.Add(`{"mcpServers": {"patchbay": {"args": 1, "env": []},}}`, false)
	f.Fuzz(func(t *testing.T, text string, isTOML bool) {
		c, _ := Named(map[bool]string{true: "codex", false: "cursor"}[isTOML])
		existing, err := c.read([]byte(text))
		if err != nil {
			return
		}
		if existing != nil {
			if _, err := c.rewrite([]byte(text), nil); err != nil {
				t.Fatalf("removing from %q: %v", text, err)
			}
		}
		added, err := c.rewrite([]byte(text), c.entry(installer.Machine{}, awkward, existing))
		if err == nil {
			_, err = c.rewrite(added, nil)
		}
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
	})
}
