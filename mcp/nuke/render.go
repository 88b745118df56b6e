package nuke

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"strings"

	"patchbay/mcp/tools"
)

const simulatedPicture = "This Nuke is simulated, so the picture is a flat stand-in and not a render."

var renderTools = []tools.Tool{
	{
		Name: "nuke_preview_node", Group: "render", Effect: tools.Reads, Everyday: true,
		Description: "A picture of a Nuke node's output, as the Viewer would show it.",
		Keywords:    "see look image screenshot thumbnail matte check",
		Handler:     tools.Handle(preview),
	},
	{
		Name: "nuke_sample_pixel", Group: "render", Effect: tools.Reads,
		Description: "The values of one pixel of a Nuke node's output, at the current frame.",
		Keywords:    "colour color pick eyedropper measure screen",
		Handler: tools.Forward[struct {
			NodeName string `json:"node_name"`
			X        int    `json:"x" doc:"From the left"`
			Y        int    `json:"y" doc:"From the bottom"`
			Layer    string `json:"layer" default:"rgba"`
		}](ID, "sample"),
	},
	{
		Name: "nuke_setup_write_node", Group: "render", Effect: tools.Edits,
		Description: "Add a Write in Nuke. It renders nothing yet. Put #### in the name for a sequence.",
		Keywords:    "output delivery export exr mov",
		Handler:     tools.Handle(setupWrite),
	},
	{
		Name: "nuke_render_frames", Group: "render", Effect: tools.Destroys, Everyday: true,
		Description: "Render a Nuke Write to disk, by default over the script's range. A long render becomes a job that can be cancelled.",
		Keywords:    "execute output export sequence movie",
		Handler:     tools.Planned(renderFrames),
	},
	{
		Name: "nuke_export_frame", Group: "render", Effect: tools.Destroys,
		Description: "Write one frame of any Nuke node to an image file at full size, adding nothing to the script. An .exr is scene-linear; a .png or .jpg has the Viewer's look.",
		Keywords:    "still save snapshot texture",
		Handler:     alwaysAsking(ExportFrame.Result),
	},
}

// alwaysAsking is for a bridge method that, unconfirmed, always stops and says what it would write.
func alwaysAsking[Arguments any](method func(context.Context, *tools.Call, Arguments) (tools.Result, error)) tools.Handler {
	return tools.Planned(func(ctx context.Context, call *tools.Call, arguments Arguments) (tools.Plan, error) {
		run := func() (tools.Result, error) { return method(ctx, call, arguments) }
		return tools.Plan{Run: run, Consequence: func() (string, error) {
			_, err := run()
			return "", err
		}}, nil
	})
}

type frameRange struct {
	FirstFrame *int `json:"first_frame,omitempty"`
	LastFrame  *int `json:"last_frame,omitempty"`
}

func renderFrames(ctx context.Context, call *tools.Call, arguments struct {
	renderRequest
	Background bool `json:"background,omitempty" doc:"Return a job at once"`
}) (tools.Plan, error) {
	return tools.Plan{
		// Unconfirmed, the bridge always stops and says what it would write. That answer must not become a job.
		Consequence: func() (string, error) {
			_, err := renderWrite.Call(ctx, call, arguments.renderRequest)
			return "", err
		},
		Run: func() (tools.Result, error) {
			if arguments.Background {
				call.Detach()
			}
			return renderWrite.Result(ctx, call, arguments.renderRequest)
		},
	}, nil
}

type previewArguments struct {
	NodeName string `json:"node_name"`
	Frame    *int   `json:"frame,omitempty"`
	Layer    string `json:"layer" default:"rgb" doc:"rgb, alpha or a layer's name"`
	MaxSize  int    `json:"max_size" default:"800" min:"16" max:"2000"`
}

func previewView(ctx context.Context, call *tools.Call, view tools.View) (tools.Result, error) {
	if view.Subject == "" {
		return tools.Result{}, errors.New("a picture from Nuke needs the name of a node")
	}
	return preview(ctx, call, previewArguments{NodeName: view.Subject, Layer: "rgb", MaxSize: cmp.Or(view.MaxSize, 800)})
}

func preview(ctx context.Context, call *tools.Call, arguments previewArguments) (tools.Result, error) {
	shot, attachments, err := renderPreview.Exchange(ctx, call, arguments)
	if err != nil {
		return tools.Result{}, err
	}
	picture, err := png.Decode(bytes.NewReader(attachments[0]))
	if err != nil {
		return tools.Result{}, fmt.Errorf("Nuke's preview cannot be read: %w", err)
	}
	result := tools.Text("%s (%s) at frame %d. Its full size is %d×%d.", arguments.NodeName, arguments.Layer, shot.Frame, shot.Width, shot.Height)
	if call.Instance().Simulated {
		result.Text += " " + simulatedPicture
	}
	result.Images = []tools.Image{tools.NewImage(picture)}
	return result, nil
}

func setupWrite(ctx context.Context, call *tools.Call, arguments struct {
	SourceNode string `json:"source_node"`
	FilePath   string `json:"file_path"`
	FileType   string `json:"file_type,omitempty" doc:"Default: as the extension says, or exr"`
	Name       string `json:"name,omitempty"`
	Channels   string `json:"channels" default:"rgba"`
	Colorspace string `json:"colorspace,omitempty"`
}) (tools.Result, error) {
	file := arguments.FilePath
	if written := extension(file); written == "" || padding().MatchString(written) {
		file += "." + cmp.Or(arguments.FileType, "exr")
	}
	fileType := writerFor(extension(file))
	if arguments.FileType != "" && writerFor(arguments.FileType) != fileType {
		return tools.Result{}, fmt.Errorf("file_type is %s, but %s is named as a %s file", arguments.FileType, file, fileType)
	}
	knobs := map[string]any{"file": file, "file_type": fileType, "channels": arguments.Channels, "create_directories": true}
	if arguments.Colorspace != "" {
		knobs["colorspace"] = arguments.Colorspace
	}
	nodes := chainFrom(arguments.SourceNode, "")
	write := nodes.add(arguments.Name, "Write", knobs, arguments.SourceNode)
	return nodes.edit("Add a Write", write).Result(ctx, call)
}

func writerFor(extension string) string {
	extension = strings.ToLower(extension)
	return cmp.Or(map[string]string{"jpg": "jpeg", "tif": "tiff", "tga": "targa", "mp4": "mov", "m4v": "mov", "sxr": "exr"}[extension], extension)
}
