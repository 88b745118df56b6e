package history

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"time"
)

// Released is a checkpoint in the format of version 1, where each host kept its own.
type Released struct {
	Host string
	// Path is its document's file. For a document that was never saved, it is empty.
	Path string
	// Opening, if set, is what the host calls that document if it still has it open.
	Opening    string
	Name, Part string
	Time       time.Time
	// Files are its content, by the name that each takes in a copy's folder.
	Files map[string]string
	Facts json.RawMessage
	// Record is the file that described it, and goes last.
	Record string
}

// migrate leaves each checkpoint whole in its old place until it is whole in its new one.
func (s *Store) migrate() {
	if s.options.Released == nil {
		return
	}
	for _, old := range s.options.Released() {
		if err := s.takeIn(old); err != nil {
			slog.Warn("a checkpoint of an earlier release is left where it is", "record", old.Record, "error", err)
			continue
		}
		_ = os.Remove(old.Record)
		for _, file := range old.Files {
			_ = os.Remove(file)
		}
		_ = os.Remove(filepath.Dir(old.Record)) // Only once it is empty.
	}
}

func (s *Store) takeIn(old Released) error {
	d := s.homeFor(old)
	for _, each := range d.copies {
		if each.Time.Equal(old.Time) && each.Name == old.Name { // A hub was killed just before it tidied up.
			return nil
		}
	}
	taken := Copy{ID: newID(), Time: old.Time, Checkpoint: true, Name: old.Name, Part: old.Part, Path: old.Path}
	taken.Folder = filepath.Join(d.folder, taken.ID)
	if err := d.save(); err != nil {
		return err
	}
	if err := os.Mkdir(taken.Folder, 0o700); err != nil {
		return err
	}
	for name, file := range old.Files {
		if err := linkOrCopy(file, filepath.Join(taken.Folder, name)); err != nil {
			return err
		}
	}
	_, err := s.commit(d, taken, old.Facts)
	return err
}

func (s *Store) homeFor(old Released) *document {
	if d, _ := s.opened(old.Opening); d != nil && old.Opening != "" {
		return d
	}
	d := s.at(old.Host, old.Path)
	if d == nil {
		d = s.add(old.Host, old.Path)
		d.changed = old.Time
	}
	if old.Opening != "" {
		d.Openings = append(d.Openings, opening{old.Opening, old.Path})
	}
	return d
}

// linkOrCopy takes no time and no room where the disk has hard links.
func linkOrCopy(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}
