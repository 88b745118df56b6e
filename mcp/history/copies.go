package history

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"patchbay/bridges"
	"patchbay/bridges/atomicfile"
)

const (
	copyFile  = "copy.json"
	factsFile = "facts.json"
	// A bridge may still be writing a copy that an earlier hub asked for.
	abandonedAfter = time.Hour
)

// The names of the copies that going back leaves behind.
const (
	BeforeRestore = "before restore"
	BeforeUndo    = "before undo"
)

// Copy is a document, or a part of one, as it was.
type Copy struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// A Checkpoint was asked for by name, and stays until it is deleted. Any other copy is a safety copy.
	Checkpoint bool `json:"checkpoint,omitempty"`
	// Name is what a restore goes by. When a later copy takes it, this one is listed with its Number added.
	Name   string `json:"name,omitempty"`
	Number int    `json:"number,omitempty"`
	// Part is set if it holds only that component.
	Part string `json:"part,omitempty"`
	// Path and Opening are the document's, at the time.
	Path    string `json:"path,omitempty"`
	Opening string `json:"opening,omitempty"`
	Bytes   int64  `json:"bytes"`
	// AfterStep and ArtistsWork are as in bridges.Copied.
	AfterStep   string `json:"after_step,omitempty"`
	ArtistsWork bool   `json:"artists_work,omitempty"`
	// Repeats is set if it is only an earlier copy again, restored and untouched.
	Repeats bool `json:"repeats,omitempty"`

	Folder string `json:"-"`
}

// Facts returns what the bridge gave with the copy.
func (c Copy) Facts() (json.RawMessage, error) {
	var facts json.RawMessage
	if err := readJSON(filepath.Join(c.Folder, factsFile), &facts); err != nil {
		return nil, fmt.Errorf("the copy in %s is damaged: %w", c.Folder, err)
	}
	return facts, nil
}

// Title names it for the artist.
func (c Copy) Title() string {
	if c.Name == "" {
		return "the safety copy of " + c.Time.Format(time.DateTime)
	}
	return fmt.Sprintf("the checkpoint %q of %s", c.Name, c.Time.Format(time.DateTime))
}

func (c Copy) numbered() string { return fmt.Sprint(c.Name, " ", c.Number) }

func (c Copy) save() error { return atomicfile.WriteJSON(filepath.Join(c.Folder, copyFile), c) }

func (d *document) loadCopies() {
	entries, _ := os.ReadDir(d.folder)
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name() == picturesFolder {
			continue
		}
		found := Copy{Folder: filepath.Join(d.folder, entry.Name())}
		err := readJSON(filepath.Join(found.Folder, copyFile), &found)
		if err == nil {
			d.include(found)
		} else if info, _ := entry.Info(); errors.Is(err, os.ErrNotExist) && info != nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(found.Folder)
		}
	}
}

func (d *document) include(taken Copy) {
	d.copies = append(d.copies, taken)
	slices.SortStableFunc(d.copies, byTime)
	if taken.Time.After(d.changed) {
		d.changed = taken.Time
	}
}

func byTime(a, b Copy) int { return a.Time.Compare(b.Time) }

func (s *Store) copiesOf(d *document) (all []Copy) {
	s.lineage(d, func(owner *document, inherits func(time.Time) bool) {
		for _, each := range owner.copies {
			if inherits(each.Time) && !slices.Contains(d.Deleted, each.ID) {
				all = append(all, each)
			}
		}
	})
	slices.SortStableFunc(all, byTime)
	return all
}

// Copies returns a document's, oldest first. No two have one name.
func (s *Store) Copies(id string) []Copy {
	defer s.lock()()
	all, taken := s.copiesOf(s.withID(id)), map[string]bool{}
	for i, each := range slices.Backward(all) {
		for each.Name != "" && taken[all[i].Name] {
			all[i].Name = all[i].numbered()
		}
		taken[all[i].Name] = true
	}
	return all
}

// FindCopy returns the copy with an id, and its document.
func (s *Store) FindCopy(id string) (Document, Copy, error) {
	defer s.lock()()
	if d, index := s.owner(id); d != nil {
		return s.describe(d), d.copies[index], nil
	}
	return Document{}, Copy{}, fmt.Errorf("no copy has the id %.60q; get_history lists them", id)
}

// Keep stores what write puts in an empty folder. Of wanted, it takes Checkpoint and Name.
// If write returns nil there is no copy, and no error.
func (s *Store) Keep(instance bridges.Greeting, wanted Copy, write func(folder string) (*bridges.Copied, error)) (Copy, error) {
	started, err := s.start(instance, wanted)
	if err != nil {
		return Copy{}, err
	}
	copied, err := write(started.Folder)
	if err != nil || copied == nil {
		_ = os.RemoveAll(started.Folder)
		return Copy{}, err
	}
	return s.finish(instance, started, *copied)
}

func (s *Store) start(instance bridges.Greeting, wanted Copy) (Copy, error) {
	defer s.lock()()
	d, err := s.begin(instance)
	if err != nil {
		return Copy{}, err
	}
	wanted.ID, wanted.Time, wanted.Path, wanted.Opening = newID(), time.Now(), instance.Document, instance.Opening
	wanted.Folder = filepath.Join(d.folder, wanted.ID)
	return wanted, os.Mkdir(wanted.Folder, 0o700)
}

func (s *Store) finish(instance bridges.Greeting, taken Copy, copied bridges.Copied) (Copy, error) {
	defer s.lock()()
	defer s.options.OnChange()
	d := s.withID(filepath.Base(filepath.Dir(taken.Folder)))
	if d == nil {
		return Copy{}, errors.New("the document's history was deleted meanwhile")
	}
	taken.Part, taken.AfterStep, taken.ArtistsWork = copied.Part, copied.AfterStep, copied.ArtistsWork
	taken.Repeats = d.latest.Restored != "" && d.latest.ID == copied.AfterStep
	if taken.Part == "" {
		d.pace = pace{cost: time.Duration(copied.Seconds * float64(time.Second)), ended: time.Now()}
	}
	taken, err := s.commit(d, taken, copied.Facts)
	if err != nil {
		_ = os.RemoveAll(taken.Folder)
		return Copy{}, err
	}
	logFailure(s.markOpen(instance))
	s.prune()
	return taken, nil
}

func (s *Store) commit(d *document, taken Copy, facts json.RawMessage) (Copy, error) {
	for _, each := range s.copiesOf(d) {
		if taken.Name != "" && (each.Name == taken.Name || each.Name == fmt.Sprint(taken.Name, " ", each.Number)) {
			taken.Number = max(taken.Number, each.Number)
		}
	}
	taken.Number++
	taken.Bytes = sizeOf(taken.Folder)
	if err := os.WriteFile(filepath.Join(taken.Folder, factsFile), facts, 0o600); err != nil {
		return taken, err
	}
	if err := taken.save(); err != nil {
		return taken, err
	}
	d.include(taken)
	return taken, nil
}

func sizeOf(folder string) (bytes int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}

func (s *Store) owner(id string) (*document, int) {
	for _, d := range s.documents {
		if index := slices.IndexFunc(d.copies, func(each Copy) bool { return each.ID == id }); index >= 0 {
			return d, index
		}
	}
	return nil, -1
}

// newest is the latest copy of the whole document, or a blank.
func (d *document) newest() Copy {
	for _, each := range slices.Backward(d.copies) {
		if each.Part == "" {
			return each
		}
	}
	return Copy{}
}

func (d *document) drop(id string) error {
	d.copies = slices.DeleteFunc(d.copies, func(each Copy) bool { return each.ID == id })
	folder := filepath.Join(d.folder, id)
	return cmp.Or(os.Remove(filepath.Join(folder, copyFile)), os.RemoveAll(folder))
}
