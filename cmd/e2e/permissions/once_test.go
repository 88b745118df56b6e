package permissions

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

func TestOnceCoversOnlyTheConsequenceShown(t *testing.T) {
	d := open(t, "nuke")
	d.Call("nuke_load_script", rig.Args{"path": d.rig.Write("job/a.nk", "Constant {\n name plate\n}\nWrite {\n file "+strconv.Quote(d.path("renders/a.####.png"))+"\n name out\n}\n"), "confirm": true})
	const render = `{"write_node":"out","first_frame":1,"last_frame":3,"confirm":true}`
	asksAgain := func(d desk, id string, job rig.Result, shown, file string) {
		d.t.Helper()
		if said, err := d.rig.Try("permissions", "allow", id); err == nil || !strings.Contains(said, shown) {
			d.t.Errorf("the artist was told: %s", said)
		}
		d.rig.Run("permissions", "deny", d.waiting("earlier answer", shown))
		d.result(job).Is("refused")
		if text, _ := os.ReadFile(d.path(file)); string(text) != "theirs" {
			d.t.Errorf("%s was overwritten", file)
		}
	}
	d.run("a frame appears", func(d desk) {
		id, job := d.request("nuke_render_frames", render)
		d.waiting("Using the folder", "a.####.png, overwriting 0 existing files")
		d.has("renders", false)
		d.rig.Write("renders/a.0002.png", "theirs")
		asksAgain(d, id, job, "overwriting 1 existing file.", "renders/a.0002.png")
	})
	d.run("the path changes", func(d desk) {
		d.rig.Write("renders/final.0001.png", "theirs")
		id, job := d.request("nuke_render_frames", render)
		d.python("nuke_execute_python", "code", "nuke.toNode('out')['file'].setValue("+strconv.Quote(d.path("renders/final.####.png"))+")")
		asksAgain(d, id, job, "final.####.png", "renders/final.0001.png")
	})
	d.run("nothing changes", func(d desk) {
		d.once("nuke_render_frames", render, "final.####.png")
		d.has("renders/final.0003.png", true)
		d.once("nuke_export_frame", rig.Args{"node_name": "plate", "file_path": d.path("stills/a.png"), "confirm": true}, "a.png, which is new")
	})
	d.run("a tool that makes no plan", func(d desk) {
		id, job := d.request("nuke_save_script", rig.Args{"path": d.rig.Write("other/b.nk", "theirs"), "confirm": true})
		asksAgain(d, id, job, "overwriting what is there", "other/b.nk")
	})
	d.run("a card shows its code once", func(d desk) {
		d.request("nuke_create_node", `{"node_class":"Grade","knobs":{"onCreate":"print('a line of code that is long enough to stand by itself on the card')"}}`)
		if list := d.rig.Run("permissions", "list"); strings.Count(list, "| print('a line") != 1 {
			d.t.Error(list)
		}
	})
}

func TestAScriptOpensAfterOneThatStoppedInAGroup(t *testing.T) {
	d := open(t, "nuke")
	d.rig.Settings(`{"profile": "raw-python"}`)
	broken := "Group {\n name outer\n}\nGroup {\n name inner\n}\nNoSuchTool {\n}\nend_group\nend_group\n"
	d.Call("nuke_load_script", rig.Args{"path": d.rig.Write("job/broken.nk", broken), "confirm": true}).Has("NoSuchTool")
	d.Call("nuke_load_script", d.script("job/good.nk", "good"))
	d.Call("nuke_save_script", `{"confirm":true}`).Has("overwrote")
	if text, _ := os.ReadFile(d.path("job/good.nk")); !strings.Contains(string(text), "name soft") {
		t.Errorf("it was saved as:\n%s", text)
	}
}

func TestARefusalNamesOnlyWaysThatWork(t *testing.T) {
	d := open(t, "nuke")
	d.once("nuke_load_script", d.script("web/sly.nk", "sly"))
	rig.Must(t, os.Mkdir(d.path("show"), 0o700))
	if said := d.rig.Run("permissions", "allow", "trusted_folders", d.path("show")); !strings.Contains(said, "Granted") {
		t.Errorf("the artist was told: %q", said)
	}
	for path, why := range map[string]string{d.path("show/a.nk"): noCodeThere, "../show/a.nk": noCodeThere, d.path(".hidden/a.nk"): "hidden"} {
		if text := d.Refused("nuke_save_script", rig.Args{"path": path}, why).Text; strings.Contains(text, "request_permission") || strings.Contains(text, "allowed_folders") {
			t.Error(text)
		}
	}
}

func TestOnceOnABlenderRender(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.OfferBlender(rig.NewestBlender)
	d := desk{r.Client(), t, r}
	d.Call("blender_launch_headless", nil)
	id, job := d.request("blender_render", rig.Args{"path": d.path("renders/still.png"), "confirm": true})
	d.waiting("Using the folder", "This would", "still.png")
	d.has("renders", false)
	r.Write("renders/still.png", "theirs")
	_, _ = r.Try("permissions", "allow", id)
	r.Run("permissions", "deny", d.waiting("earlier answer"))
	d.result(job).Is("refused")
}
