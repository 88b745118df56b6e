package touchdesigner

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"patchbay/mcp/history"
)

// ReleasedCheckpoints finds those of version 1: each a .tox file, and a record beside it.
func ReleasedCheckpoints(home string) (found []history.Released) {
	folder := filepath.Join(home, "checkpoints", ID)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		var record struct {
			Name, Project, Path string
			Saved               time.Time
			Session             int
			Code                []string
		}
		stem, isRecord := strings.CutSuffix(filepath.Join(folder, entry.Name()), ".json")
		if !isRecord {
			continue
		}
		if content, _ := os.ReadFile(stem + ".json"); json.Unmarshal(content, &record) != nil {
			continue
		}
		each := history.Released{
			Host: ID, Name: record.Name, Part: record.Path, Time: record.Saved,
			Files: map[string]string{storedComponent: stem + ".tox"}, Record: stem + ".json",
			Facts: componentFacts{record.Path, storedComponent, record.Code, record.Session}.encoded(),
		}
		// It took Patchbay's start-up file for a saved project.
		if record.Project != "" && !strings.HasSuffix(filepath.ToSlash(record.Project), "/Derivative/Patchbay/NewProject") {
			each.Path = record.Project + Host.Extension
		}
		found = append(found, each)
	}
	return found
}
