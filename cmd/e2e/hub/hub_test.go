package hub

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"patchbay/cmd/internal/rig"
)

func mustFail(t *testing.T, r *rig.Rig, saying string, args ...string) {
	t.Helper()
	if output, err := r.Try(args...); err == nil || !strings.Contains(output, saying) {
		t.Fatalf("patchbay %v: want a failure that says %q, got %v: %s", args, saying, err, output)
	}
}

func TestOneHubPerUser(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	mustFail(t, r, "not running", "status")
	r.Run("quit")
	hub := r.Serve()
	if status := r.Status(); status.PID != hub.Pid || status.Profile != "safe" || status.MCPURL != status.URL+"/mcp" ||
		!strings.HasPrefix(status.URL, "http://127.0.0.1:") || status.Instances == nil {
		t.Fatalf("status is %+v", status)
	}
	mustFail(t, r, "already running", "serve")

	hub.Crash() // Its lock and address files stay behind.
	mustFail(t, r, "not running", "status")
	hub = r.Serve()
	r.Run("quit")
	<-hub.Exited
	rig.Must(t, hub.Err)

	hub = r.Serve()
	rig.Must(t, hub.Signal(syscall.SIGTERM))
	<-hub.Exited
	rig.Must(t, hub.Err)
	if exists(filepath.Join(r.Home, "run", "bridge.json")) {
		t.Fatal("a clean shutdown left its address behind")
	}
}

func TestTakenPort(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	squatter, err := net.Listen("tcp4", "127.0.0.1:0")
	rig.Must(t, err)
	defer squatter.Close()
	port := fmt.Sprint(squatter.Addr().(*net.TCPAddr).Port)
	r.Env = append(r.Env, "PATCHBAY_PORT="+port)
	mustFail(t, r, "port "+port, "serve")
	mustFail(t, r, "port "+port, "call", "list_instances")
	r.Env = append(r.Env, "PATCHBAY_PORT=http")
	mustFail(t, r, "must be a number", "serve")
}

func TestDamagedSettingsAreKept(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("profile", "read-only")
	const damaged = `{"profile": "raw-python", "allowed_fol`
	r.Settings(damaged)
	r.Serve()
	if status := r.Status(); status.Profile != "read-only" || !strings.Contains(strings.Join(status.Notices, ""), "settings.json") {
		t.Fatalf("status is %+v", status)
	}
	r.Run("profile", "safe")
	copies, _ := filepath.Glob(filepath.Join(r.Home, "settings.json.damaged-*"))
	if len(copies) != 1 {
		t.Fatalf("kept copies: %v", copies)
	}
	if kept, _ := os.ReadFile(copies[0]); string(kept) != damaged || r.Status().Profile != "safe" {
		t.Fatalf("kept %q, with status %+v", kept, r.Status())
	}
}

func TestSecretsAreOwnerOnly(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	token := r.Run("token", "create", "laptop")
	r.Serve()
	r.HTTPClient(r.Status().MCPURL, token).Call("list_instances", nil)
	for _, name := range []string{".", "tokens.json", "run/bridge.json", "run/relay.json", "run/control.json"} {
		if info, err := os.Stat(filepath.Join(r.Home, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v %v", name, info, err)
		}
	}
	rig.Must(t, filepath.WalkDir(r.Home, func(path string, _ os.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), token) {
			t.Errorf("%s holds the token", path)
		}
		return err
	}))
}

func TestCommandsNameBadInput(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("token", "create", "Laptop")
	for saying, args := range map[string][]string{
		"read-only":       {"profile", "readonly"},
		"already a token": {"token", "create", "laptop"},
		"needs a name":    {"token", "create", " "},
		"no token named":  {"token", "revoke", "desktop"},
		"unknown command": {"token", "lsit"},
		"touchdesigner":   {"install", "maya"},
		"one JSON object": {"call", "find_tools", "{query: 1}"},
		"list_instances":  {"call", "list_instance"},
		"raw-python":      {"mcp", "--profile", "rawpython"},
	} {
		mustFail(t, r, saying, args...)
	}
	if got := r.Run("profile", " RAW-Python"); got != "raw-python" || !strings.HasPrefix(r.Run("version"), "patchbay ") {
		t.Fatalf("profile is %q", got)
	}
}

func TestRelaysShareOneHubAndOutliveIt(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	clients := make([]*rig.Client, 4)
	var starting sync.WaitGroup
	for i := range clients {
		starting.Go(func() { clients[i] = r.Client() })
	}
	starting.Wait()
	first := r.Status().PID
	if !strings.Contains(clients[0].Instructions, "find_tools") {
		t.Fatalf("instructions: %s", clients[0].Instructions)
	}

	r.Run("quit")
	rig.Must(t, clients[0].Request("ping", rig.Args{}, nil))
	if r.Status().PID != 0 {
		t.Fatal("a ping undid Quit")
	}
	for _, client := range clients {
		client.Call("list_instances", nil).Has(`"instances":[]`)
	}
	if second := r.Status().PID; second == 0 || second == first {
		t.Fatalf("hub %d, then %d", first, second)
	}
}

func TestListingFollowsSettings(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	compact, full := r.Client(), r.Client("--listing", "full")
	compact.Refused("blender_get_scene_info", nil, "not running")
	if listed := compact.Tools(); !slices.Contains(listed, "blender_get_scene_info") || slices.Contains(listed, "blender_execute_code") {
		t.Fatalf("with no host open, the list is %v", listed)
	}
	compact.Call("find_tools", `{"query": "blender_execute_code", "limit": 1}`).Has(`"name":"blender_execute_code"`, "only_if_the_artist_allows")
	if found := r.Client("--profile", "safe").Call("find_tools", `{"query": "blender_execute_code"}`).Text; strings.Contains(found, `"name":"blender_execute_code"`) {
		t.Fatalf("a gated tool was found: %s", found)
	}

	r.Settings("\ufeff{\r\n  // By hand.\r\n  \"Profile\": \"Raw-Python\",\r\n  \"disabled\": [\"blender_create_objects\"],\r\n}")
	for notice := range full.Notifications {
		if notice.Method == "notifications/tools/list_changed" {
			break
		}
	}
	if listed := full.Tools(); !slices.Contains(listed, "blender_execute_code") || slices.Contains(listed, "blender_create_objects") {
		t.Fatalf("the full list is %v", listed)
	}
	compact.Refused("blender_create_objects", cube("x"), "switched off")
	r.Env = append(r.Env, "TDMCP_RAW_PYTHON=off")
	r.Client().Call("list_instances", nil).Has(`"profile":"safe"`)
}

func TestRelayAnswersBadLines(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	relay := r.Patchbay("mcp")
	relay.Stdin = strings.NewReader("\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\r\n\nnot json\n" +
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":"` + strings.Repeat("x", 17<<20) + "\"}\n" +
		`{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"list_instances"}}`)
	output, err := relay.Output()
	rig.Must(t, err)
	for _, want := range []string{`"id":1,"result"`, `"id":null,"error":{"code":-32700`, `"id":2,"error"`, "16 MiB", `"id":"last","result"`} {
		if !strings.Contains(string(output), want) {
			t.Errorf("no %s among the replies", want)
		}
	}
}
