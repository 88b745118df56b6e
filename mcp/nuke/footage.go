package nuke

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"patchbay/mcp/tools"
)

var footageTools = []tools.Tool{
	{
		Name: "nuke_read_footage", Group: "footage", Effect: tools.Edits,
		Description: "Add a Read in Nuke with the footage's own frame range and format. Takes a padded path, any one frame, a still, a movie or a folder.",
		Keywords:    "import load plate image sequence exr deepread",
		Handler:     tools.Handle(readFootage),
	},
	{
		Name: "nuke_find_broken_reads", Group: "batch", Effect: tools.Reads,
		Description: "The Reads of a Nuke script that have no path, an error, or files missing on disk.",
		Keywords:    "offline media footage",
		Handler:     auditHandler("broken_reads", false),
	},
	{
		Name: "nuke_audit_script", Group: "footage", Effect: tools.Reads,
		Description: "Check a Nuke script's Reads and Writes for missing or empty frames, doubtful colour spaces, and Writes that would overwrite footage.",
		Keywords:    "qc preflight sanity colorspace gaps",
		Handler:     auditHandler("problems", true),
	},
	{
		Name: "nuke_remap_paths", Group: "footage", Effect: tools.Edits,
		Description: "Replace text in the file paths of a Nuke script, as when footage has moved or a set-up goes to another shot. Says which new paths are not on disk.",
		Keywords:    "repath relink search replace retarget version",
		Handler:     tools.MayAsk(tools.Handle(remapPaths)),
	},
}

// onDisk turns a path as a person or Nuke writes it into an absolute one with forward slashes.
func onDisk(file, folder string) string {
	file = strings.ReplaceAll(strings.TrimSpace(file), `\`, "/")
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.ToSlash(filepath.Join(home, rest))
	}
	if filepath.IsAbs(file) || path.IsAbs(file) || !filepath.IsAbs(folder) {
		return file
	}
	return filepath.ToSlash(filepath.Join(folder, file))
}

func scriptFolder(call *tools.Call) string { return filepath.Dir(call.Instance().Document) }

// withFileFacts adds to a new node's knobs what its path implies, which Nuke does only in its file browser.
func withFileFacts(call *tools.Call, class string, knobs map[string]any) map[string]any {
	file, _ := knobs["file"].(string)
	var facts map[string]any
	switch {
	case (class == "Read" || class == "DeepRead") && file != "":
		facts = readFacts(file, scriptFolder(call))
		file = facts["file"].(string)
	case class == "Write" && (isPicture(file) || isMovie(file)):
		facts = map[string]any{"file_type": writerFor(extension(file)), "create_directories": true}
	default:
		return knobs
	}
	maps.Copy(facts, knobs)
	facts["file"] = file
	return facts
}

// readFacts takes the range that follows the path, or else the one on disk. One frame's file stays a still.
func readFacts(file, folder string) map[string]any {
	var first, last int
	space := strings.LastIndexByte(file, ' ')
	if _, err := fmt.Sscanf(file[space+1:]+"\n", "%d-%d\n", &first, &last); err == nil && space > 0 {
		return map[string]any{"file": file[:space], "first": first, "last": last}
	}
	facts := map[string]any{"file": file}
	if absolute := onDisk(file, folder); !hasContent(absolute) {
		found, err := findFootage(absolute)
		if err == nil && found.pattern != absolute {
			facts["file"] = found.pattern
		}
		if len(found.frames) > 0 {
			facts["first"], facts["last"] = found.frames[0], found.frames[len(found.frames)-1]
		}
	}
	return facts
}

func readFootage(ctx context.Context, call *tools.Call, arguments struct {
	Path       string `json:"path"`
	Name       string `json:"name,omitempty"`
	Colorspace string `json:"colorspace,omitempty" doc:"Default: Nuke's for the file type"`
	Format     string `json:"format,omitempty" doc:"Default: the file's own"`
	Deep       bool   `json:"deep,omitempty"`
	frameRange
}) (tools.Result, error) {
	file := onDisk(arguments.Path, scriptFolder(call))
	if !filepath.IsAbs(file) && !path.IsAbs(file) {
		return tools.Result{}, fmt.Errorf("give the whole path of %q; the script is not saved, so there is no folder to start in", file)
	}
	found, err := findFootage(file)
	if err != nil {
		return tools.Result{}, err
	}
	knobs, nodes := map[string]any{"file": found.pattern}, &chain{}
	var gaps []string
	if len(found.frames) > 0 {
		first, last := *cmp.Or(arguments.FirstFrame, &found.frames[0]), *cmp.Or(arguments.LastFrame, &found.frames[len(found.frames)-1])
		if first > last {
			return tools.Result{}, fmt.Errorf("the first frame (%d) is after the last (%d)", first, last)
		}
		knobs["first"], knobs["last"], gaps = first, last, found.gaps(first, last)
	} else if arguments.FirstFrame != nil && arguments.LastFrame != nil {
		knobs["first"], knobs["last"] = *arguments.FirstFrame, *arguments.LastFrame
	}
	for knob, value := range map[string]string{"colorspace": arguments.Colorspace, "format": arguments.Format} {
		if value != "" {
			knobs[knob] = value
		}
	}
	read := nodes.add(arguments.Name, map[bool]string{false: "Read", true: "DeepRead"}[arguments.Deep], knobs)
	adding := nodes.edit("Read "+path.Base(found.pattern), read)
	if gaps != nil {
		adding.Notes = []string{"Frames missing on disk: " + listed(gaps) + "."}
	}
	return adding.Result(ctx, call)
}
