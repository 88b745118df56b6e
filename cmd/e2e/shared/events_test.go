package shared_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

func awaitNotification(t *testing.T, c *rig.Client, method, text string) {
	t.Helper()
	rig.Eventually(t, method, func() bool {
		for len(c.Notifications) > 0 {
			if message := <-c.Notifications; message.Method == method && strings.Contains(string(message.Params), text) {
				return true
			}
		}
		return false
	})
}

// inside reports from the host whether it is being watched, and sends events in bulk.
const inside = `
def register(server):
    from patchbay_bridge.touchdesigner.registry import methods, running

    @server.mcp.tool(annotations={"readOnlyHint": True})
    def watched():
        return methods.events.wanted("node_created")

    @server.mcp.tool()
    def flood(count: int):
        for number in range(count):
            running.bridge.emit("node_created", path=str(number))
`

func TestEvents(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write(filepath.Join(r.Home, "plugins", "touchdesigner", "inside.py"), inside)
	r.Simulate("touchdesigner")
	client := r.Client("--listing", "full")
	awaitTool(t, client, "td_watched", true)
	create := func(c *rig.Client, name string) { c.Call("td_create_node", rig.Args{"type": "noiseTOP", "name": name}) }

	t.Run("events come by tool, notification and resource", func(t *testing.T) {
		c := client.For(t)
		c.Call("td_watched", nil).Has("false")
		c.Refused("subscribe_events", `{"event_types": ["node_made"]}`, "node_created")
		c.Call("subscribe_events", nil).Has(`"only_by_name":["timeline_frame"`)
		rig.Must(t, c.Request("resources/subscribe", rig.Args{"uri": "patchbay://events"}, nil))
		create(c, "first")
		awaitNotification(t, c, "notifications/patchbay/events", "/project1/first")
		create(c, "second")
		awaitNotification(t, c, "notifications/resources/updated", "patchbay://events")
		if text := c.Call("get_events", nil).Has("node_created", "/project1/first", `"dropped":0`).Text; strings.Contains(text, "timeline_frame") {
			t.Errorf("a noisy event came unasked: %s", text)
		}
		if text := c.Read("patchbay://events"); !strings.Contains(text, "/project1/first") {
			t.Errorf("the resource holds %s", text)
		}
		rig.Eventually(t, "the second", func() bool { return strings.Contains(c.Call("get_events", nil).Text, "second") })
	})
	t.Run("each event is delivered or counted", func(t *testing.T) {
		c := client.For(t)
		c.Call("clear_events", nil)
		c.Call("get_events", nil).Has(`"events":[]`)
		c.Call("td_flood", `{"count": 3000}`)
		rig.Eventually(t, "the last", func() bool { return strings.Contains(c.Call("get_events", nil).Text, `"2999"`) })
		accounted := 0
		for after := 0; ; {
			var page struct {
				Events        []struct{}
				Dropped, Last int
			}
			c.Call("get_events", fmt.Sprintf(`{"count": 60, "after": %d}`, after)).Into(&page)
			accounted, after = accounted+len(page.Events)+page.Dropped, page.Last
			if len(page.Events) == 0 {
				break
			}
		}
		if accounted != 3000 {
			t.Errorf("%d of 3000 are accounted for", accounted)
		}
	})
	t.Run("read-only stops the polling, and so does unsubscribing", func(t *testing.T) {
		c := client.For(t)
		watched := func(want string) {
			rig.Eventually(t, "watched: "+want, func() bool { return c.Call("td_watched", nil).Text == want })
		}
		r.Run("profile", "read-only")
		watched("false")
		c.Call("subscribe_events", nil).Has("never polls")
		r.Run("profile", "safe")
		watched("true")
		c.Call("subscribe_events", `{"stop": true}`)
		c.Call("td_watched", nil).Has("false")
	})
}

func TestSavingTakesASnapshot(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.Simulate("nuke")
	c := r.Client()
	shots := filepath.Dir(r.Write("shots/keep", ""))
	r.Settings(fmt.Sprintf(`{"allowed_folders": [%q]}`, shots))
	holds := func(text string) {
		rig.Eventually(t, text, func() bool {
			note, _ := os.ReadFile(filepath.Join(r.Home, "memory", "project", "sh010_v1.md"))
			return strings.Contains(string(note), text)
		})
	}
	c.Refused("update_project_memory", nil, "project_name")
	for _, name := range []string{"first_grade", "second_grade"} {
		c.Call("nuke_create_node", rig.Args{"node_class": "Grade", "name": name})
		c.Call("nuke_save_script", rig.Args{"path": filepath.Join(shots, "sh010_v1.nk"), "confirm": true})
		holds(name + " (Grade)")
	}
	holds("- fps: 24")
	c.Call("update_project_memory", `{"project_name": "../lighthouse"}`).Has("project/_lighthouse.md")
}

func TestSelftestReports(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.Simulate("touchdesigner")
	c := r.Client()
	before := c.Call("td_get_nodes", nil).Text
	said := r.Run("doctor", "--selftest")
	_, file, _ := strings.Cut(said, "The report is in ")
	report, err := os.ReadFile(file)
	rig.Must(t, err)
	if !strings.Contains(string(report), "simulated") || !strings.Contains(string(report), "is removed") {
		t.Errorf("the report: %s", report)
	}
	if left, _ := os.ReadDir(filepath.Join(r.Home, "output")); len(left) > 0 || c.Call("td_get_nodes", nil).Text != before {
		t.Errorf("something was left behind: %v", left)
	}
	for settings, cause := range map[string]string{`{"profile": "read-only"}`: "patchbay profile safe", `{"disabled": ["td_edit_network"]}`: "switched off"} {
		r.Settings(settings)
		if said, err := r.Try("doctor", "--selftest"); err == nil || !strings.Contains(said, cause) {
			t.Errorf("with %s: %v\n%s", settings, err, said)
		}
	}
}

func TestAModernClientHearsOfEvents(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.Simulate("touchdesigner")
	c := r.Client()
	c.Call("subscribe_events", nil)
	listener := r.Client()
	request := rig.Args{
		"notifications": rig.Args{"resourceSubscriptions": []string{"patchbay://events"}},
		"_meta":         rig.Args{"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": rig.Args{}},
	}
	go func() { _ = listener.Request("subscriptions/listen", request, nil) }()
	awaitNotification(t, listener, "notifications/subscriptions/acknowledged", "patchbay://events")
	c.Call("td_create_node", `{"type": "noiseTOP"}`)
	awaitNotification(t, listener, "notifications/resources/updated", "subscriptionId")
}

func TestGraphChanges(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Simulate("nuke")
	client := r.Client()
	client.Call("nuke_create_node", `{"node_class": "Blur", "name": "Soften", "knobs": {"size": 2}}`)
	client.Call("get_graph_changes", nil).Has("no earlier look", "1 node;")
	client.Call("nuke_edit_graph", `{"steps": [
		{"op": "set", "node": "Soften", "params": {"size": 5}}, {"op": "create", "type": "Grade", "name": "Warm", "inputs": ["Soften"]}]}`)
	client.Call("get_graph_changes", nil).Has("2 changes", "~ Soften size: 2 -> 5", "+ Warm (Grade) <- Soften")
	client.Call("get_graph_changes", nil).Has("0 changes")
	client.Refused("get_graph_changes", `{"instance": "nuke-0"}`, "list_instances")
}
