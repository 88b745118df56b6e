package history

import (
	"errors"
	"os"
	"slices"

	"patchbay/bridges"
)

// A file in history/open, named after an opening, stands for as long as that lasts. The bridge removes it when
// the document is closed, so one that is left with no host is a crash, even if no hub was there to see it.

// Crash is a document that its host never closed.
type Crash struct {
	Document Document
	// Copy is its latest, which is newer than its file.
	Copy Copy
}

func (s *Store) markOpen(instance bridges.Greeting) error {
	if instance.Can(bridges.KeepsWork) {
		return nil
	}
	if err := os.MkdirAll(s.path("open"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.path("open", instance.Opening), nil, 0o600)
}

// Crashes returns the documents with work that only a copy holds, given the instances that are connected.
func (s *Store) Crashes(connected []bridges.Info) (crashes []Crash) {
	marks, _ := os.ReadDir(s.path("open"))
	for _, mark := range marks {
		if !slices.ContainsFunc(connected, func(info bridges.Info) bool { return info.Opening == mark.Name() }) {
			crashes = append(crashes, s.crashOf(mark)...)
		}
	}
	slices.SortFunc(crashes, func(a, b Crash) int { return byTime(b.Copy, a.Copy) })
	return slices.CompactFunc(crashes, func(a, b Crash) bool { return a.Copy.ID == b.Copy.ID })
}

func (s *Store) crashOf(mark os.DirEntry) []Crash {
	defer s.lock()()
	if d, index := s.opened(mark.Name()); d != nil {
		// The file may be open again by now, with copies that lack what the crash took.
		for _, each := range slices.Backward(s.copiesOf(d)) {
			if each.Opening != mark.Name() || each.Part != "" {
				continue
			}
			file, err := os.Stat(d.Openings[index].Path)
			if err != nil || file.ModTime().Before(each.Time) {
				return []Crash{{s.describe(d), each}}
			}
			break
		}
	}
	_ = os.Remove(s.path("open", mark.Name()))
	return nil
}

// Dismiss ends the offer of a copy. The copy stays in the history.
func (s *Store) Dismiss(offered Copy) error {
	defer s.options.OnChange()
	err := os.Remove(s.path("open", offered.Opening))
	if offered.Opening == "" || errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}
