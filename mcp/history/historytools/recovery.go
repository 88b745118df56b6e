package historytools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/mcp/history"
	"patchbay/mcp/tools"
)

type openRequest struct {
	Folder string          `json:"folder"`
	Facts  json.RawMessage `json:"facts"`
	Path   string          `json:"path"`
}

var openCopy = tools.NewMethod[openRequest, []string]("", "recover_copy")

// Recovered is a copy that was opened as a new file.
type Recovered struct {
	Opened string   `json:"opened"`
	Notes  []string `json:"notes,omitempty"`
}

// Recover opens a copy in the call's instance, as a new file beside the document's own.
func Recover(ctx context.Context, call *tools.Call, wanted history.Copy) (Recovered, error) {
	if wanted.Part != "" {
		return Recovered{}, tools.Refuse(fmt.Errorf("that copy holds only %s, so it cannot be opened alone. Open its project and go back to it", wanted.Part))
	}
	defer call.History().Hold(wanted.ID)()
	facts, err := wanted.Facts()
	if err != nil {
		return Recovered{}, tools.Refuse(err)
	}
	path, err := newFile(call, wanted, facts)
	if err != nil {
		return Recovered{}, tools.Refuse(err)
	}
	notes, err := openCopy.Call(ctx, call, openRequest{wanted.Folder, facts, path})
	if err != nil {
		return Recovered{}, err
	}
	_ = call.History().Dismiss(wanted)
	return Recovered{cmp.Or(call.Instance().Document, path), notes}, nil
}

// newFile returns a free path beside the document, where relative paths hold, or else in the output folder.
func newFile(call *tools.Call, wanted history.Copy, facts json.RawMessage) (path string, err error) {
	extension := cmp.Or(filepath.Ext(wanted.Path), call.Host().Extension)
	stem, folders := "Unsaved", []string{call.OutputFolder()}
	if wanted.Path != "" {
		stem = strings.TrimSuffix(filepath.Base(wanted.Path), extension)
		// No tool puts an assistant's code into a trusted folder.
		code, _ := tools.Convert[struct {
			Added bool `json:"added_code"`
		}](facts)
		if beside := filepath.Dir(wanted.Path); !code.Added || !call.Trusted(beside) {
			folders = slices.Insert(folders, 0, beside)
		}
	}
	stem += wanted.Time.Format(" recovered 2006-01-02 150405")
	_ = os.MkdirAll(call.OutputFolder(), 0o700)
	for _, folder := range folders {
		path = filepath.Join(folder, stem+extension)
		err = tryCreating(path)
		for number := 2; errors.Is(err, os.ErrExist); number++ {
			path = filepath.Join(folder, fmt.Sprintf("%s (%d)%s", stem, number, extension))
			err = tryCreating(path)
		}
		if err == nil {
			break
		}
	}
	return path, err
}

func tryCreating(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(file.Close(), os.Remove(path))
}
