package blender

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"patchbay/mcp/edit"
	"patchbay/mcp/history"
	"patchbay/mcp/history/historytools"
	"patchbay/mcp/tools"
)

func historyTools() []tools.Tool {
	return append([]tools.Tool{{
		Name: "blender_undo_last_snapshot", Group: "history", Effect: tools.Destroys,
		Description: "Undo Patchbay's latest edit in Blender; call again for the one before. Needs confirm only if the artist has worked since, or another client made it.",
		Keywords:    "revert roll back mistake take back",
		Handler:     edit.Undo,
	}}, historytools.Checkpoints(Host, "Blender file")...)
}

// ReleasedCheckpoints finds those of version 1: blender/checkpoints/DIGEST/NAME.blend, with its facts in NAME.json.
// A copy's folder is as deep in the home, so their relative paths still hold.
func ReleasedCheckpoints(home string) (found []history.Released) {
	root := filepath.Join(home, "blender", "checkpoints")
	records, _ := fs.Glob(os.DirFS(root), "*/*.json")
	var headless struct {
		Document   string
		Identities []string
	}
	noted, _ := os.ReadFile(filepath.Join(home, "blender", "headless", "work.json"))
	_ = json.Unmarshal(noted, &headless)

	for _, record := range records {
		record = filepath.Join(root, record)
		content, _ := os.ReadFile(record)
		var facts map[string]any
		var known struct {
			Name, Document string
			Time           float64
		}
		if json.Unmarshal(content, &facts) != nil || json.Unmarshal(content, &known) != nil || known.Name == "" {
			continue
		}
		facts["summary"] = map[string]any{"objects": facts["objects"]}
		old := history.Released{
			Host: ID, Path: known.Document, Name: known.Name, Time: time.UnixMicro(int64(known.Time * 1e6)), Record: record,
			Files: map[string]string{"copy.blend": strings.TrimSuffix(record, ".json") + ".blend"},
		}
		old.Facts, _ = json.Marshal(facts)
		// The folder is named after one of the document's names, which were random until it was saved.
		folder := filepath.Base(filepath.Dir(record))
		isFolder := func(name string) bool { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(name))) == folder }
		if slices.ContainsFunc(headless.Identities, isFolder) {
			old.Path, old.Opening = headless.Document, headless.Identities[0]
		} else if old.Path == "" {
			old.Opening = folder
		}
		found = append(found, old)
	}
	return found
}
