package providers

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

const tripoTool = "blender_generate_tripo3d_model"

func confirmed(arguments object) object {
	whole := object{"confirm": true}
	maps.Copy(whole, arguments)
	return whole
}

var aBoard = object{"text_prompt": "a board"}

func TestGenerators(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	b := newBench(t)
	b.Write(filepath.Join(b.Home, "output", "photo.png"), string(red))
	photo := object{"input_image_url": "photo.png"}
	const text, images, hunyuan = "blender_generate_hyper3d_model_via_text", "blender_generate_hyper3d_model_via_images", "blender_generate_hunyuan3d_model"
	for _, row := range []struct {
		id, site, tool, submit string
		build                  func(*testing.T, *fileHost) *standIn
		arguments              object
		// refusal, if set, is how it refuses inside a successful reply.
		refusal      string
		fails, links bool
	}{
		{"rodin", "main", text, "/rodin", rodin, aBoard, `{"error": "API_INSUFFICIENT_FUNDS"}`, true, true},
		{"rodin", "main", images, "/rodin", rodin, object{"input_image_paths": []string{"photo.png"}, "bbox_condition": []int{1, 2, 3}}, "", false, false},
		{"rodin", "fal", text, "/rodin", fal, aBoard, "", true, true},
		{"tripo", "", tripoTool, "/generation", tripo, aBoard, `{"code": 2010, "message": "INSUFFICIENT credit"}`, true, true},
		{"tripo", "", tripoTool, "/generation", tripo, photo, "", false, false},
		{"hunyuan", "mainland", hunyuan, "Submit", tencent("ai3d", "2025-05-13"), aBoard, `{"Response": {"Error": {"Code": "INSUFFICIENT"}}}`, true, true},
		{"hunyuan", "international", hunyuan, "Submit", tencent("hunyuan", "2023-09-01"), photo, "", false, false},
		{"hunyuan", "local", hunyuan, "/send", localHunyuan, photo, "", false, false},
		{"trellis2", "", "blender_generate_trellis2_model", "/text-to-3d", trellis, aBoard, "", true, false},
		{"sam3d", "", "blender_reconstruct_full_scene", "/reconstruct", sam3D, object{"input_image_path": "photo.png"}, "", true, true},
		{"infinigen", "", "blender_generate_infinigen_assets", "/generate", infinigen([]byte("BLENDER-v304")), object{"asset_type": "boulder"}, "", false, false},
	} {
		service := b.use(row.id, row.site, row.tool, row.build)
		t.Run(row.id+" "+row.site, func(t *testing.T) {
			client, order := b.client.For(t), confirmed(row.arguments)
			client.Call(row.tool, row.arguments).Has("confirm", service.URL)
			for _, status := range []int{401, 429, 503, 0} {
				service.fail(row.submit, status, "no", "Retry-After", "0")
				client.Refused(row.tool, order)
			}
			if submits := service.count(row.submit); submits != 4 {
				t.Fatalf("one unconfirmed order and four failed ones made %d submits", submits)
			}
			if row.refusal != "" {
				service.fail(row.submit, 201, row.refusal)
				client.Refused(row.tool, order, "INSUFFICIENT")
			}
			if row.fails {
				service.setOutcome("failed")
				client.Refused(row.tool, order, "job failed")
				service.setOutcome("")
			}
			if row.links {
				b.files.expire(1)
			}
			var done struct{ Asset saved }
			client.Call(row.tool, order).Into(&done)
			done.Asset.check(t)
		})
	}
	b.client.Call("blender_get_infinigen_available_assets", nil).Has("boulder")
}

func TestGenerationOutlivesHubAndOutage(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	b := newBench(t)
	service := b.use("tripo", "", tripoTool, tripo)
	service.setOutcome("running")
	service.fail("/tasks", 429, "", "Retry-After", "1")
	job := object{"job_id": b.client.Try(tripoTool, confirmed(aBoard)).JobID()}
	rig.Eventually(t, "progress", func() bool {
		return strings.Contains(b.client.Try("get_job", object{"job_id": job["job_id"], "wait_seconds": 0}).Text, `"progress":0.4`)
	})

	b.Run("quit")
	b.client.Call("list_instances", nil)
	hub, _ := os.FindProcess(b.Status().PID)
	rig.Must(t, hub.Kill())
	rig.Eventually(t, "the hub to die", func() bool { return b.Status().PID == 0 })
	for range 3 {
		service.fail("/tasks", 502, "")
	}
	service.setOutcome("")
	var done struct{ Asset saved }
	b.client.Call("get_job", job).Into(&done)
	done.Asset.check(t)
	if service.count("/generation") != 1 {
		t.Fatalf("it was ordered %d times", service.count("/generation"))
	}
}

func TestCancelledGenerationStaysCancelled(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	b := newBench(t)
	const tool = "blender_generate_hyper3d_model_via_text"
	service := b.use("rodin", "fal", tool, fal)
	service.setOutcome("running")
	id := b.client.Try(tool, confirmed(aBoard)).JobID()
	b.client.Call("blender_poll_rodin_job_status", object{"subscription_key": id}).Has("running")
	b.client.Call("cancel_job", object{"job_id": id})
	b.client.Refused("get_job", object{"job_id": id}, "told to stop")
	b.Run("quit")
	b.client.Call("blender_poll_rodin_job_status", object{"subscription_key": id}).Has("failed", "cancelled")
	if service.count("PUT") != 1 {
		t.Fatal("fal was not told")
	}
}

func TestAPaidOrderOutlastsTheRightToWaitForIt(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	b := newBench(t)
	const tool = "blender_generate_hyper3d_model_via_text"
	service := b.use("rodin", "fal", tool, fal)
	service.setOutcome("running")
	job := object{"job_id": b.client.Try(tool, confirmed(aBoard)).JobID()}
	b.Run("profile", "read-only")
	b.client.Refused("get_job", job, "Stopped", "read-only", "the order is kept")
	b.Run("quit")
	b.client.Refused("get_job", job, "Stopped", "read-only", "the order is kept")

	b.Run("quit")
	b.save()
	b.client.Try("get_job", object{"job_id": job["job_id"], "wait_seconds": 0}).Is("running")
	b.services["rodin"].(object)["enabled"] = false
	b.save()
	b.client.Refused("get_job", job, "Stopped", "switched off", "the order is kept")

	b.Run("quit")
	b.services["rodin"].(object)["enabled"] = true
	b.save()
	service.setOutcome("")
	var done struct{ Asset saved }
	b.client.Call("get_job", job).Into(&done)
	done.Asset.check(t)
	if service.count("PUT") != 0 || service.count("POST") != 1 {
		t.Fatal("the order was cancelled or placed again")
	}
}

func TestUploadsComeOnlyFromAllowedPlaces(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	service := b.use("tripo", "", tripoTool, tripo)
	b.Write(filepath.Join(b.Home, "output", "notes.png"), "not a picture")
	for saying, source := range map[string]string{
		"outside the folders": b.Write("Private/photo.png", string(red)),
		"must be a PNG":       "notes.png",
		"private network":     b.files.link("photo.png", red),
	} {
		b.client.Refused(tripoTool, confirmed(object{"input_image_url": source}), saying)
	}
	b.client.Refused(tripoTool, confirmed(object{"text_prompt": "a board", "object_name": "Board"}), "not running")
	if service.count("POST") != 0 || b.files.requests() != 0 {
		t.Fatal("something was sent or fetched")
	}
}
