package history

import (
	"log/slog"
	"slices"
	"time"

	"patchbay/bridges"
)

// Follow keeps a document's identity through each greeting of its host, as after a Save As.
func (s *Store) Follow(instance bridges.Greeting) { s.Of(instance) }

// follow returns nil for a document that has no history yet.
func (s *Store) follow(instance bridges.Greeting) *document {
	d, index := s.opened(instance.Opening)
	path := instance.Document
	switch {
	case instance.Opening == "":
		return nil
	case d != nil && (path == "" || path == d.Openings[index].Path):
		return d
	case d != nil:
		d.Openings[index].Path = path
		s.rename(d, path)
	default:
		d = s.at(instance.Host, path)
		if d == nil {
			return nil
		}
		d.Openings = append(d.Openings[max(0, len(d.Openings)-keptOpenings+1):], opening{instance.Opening, path})
	}
	logFailure(d.save())
	s.options.OnChange()
	return d
}

// begin is follow, but starts a history where there is none.
func (s *Store) begin(instance bridges.Greeting) (*document, error) {
	d := s.follow(instance)
	if d != nil {
		return d, nil
	}
	d = s.add(instance.Host, instance.Document)
	d.Openings = []opening{{instance.Opening, instance.Document}}
	if err := d.save(); err != nil {
		_ = s.remove(d)
		return nil, err
	}
	return d, nil
}

func (s *Store) add(host, path string) *document {
	d := &document{Version: formatVersion, ID: newID(), Host: host, Path: path, changed: time.Now()}
	d.folder = s.path(d.ID)
	s.documents = append(s.documents, d)
	return d
}

func (s *Store) opened(id string) (*document, int) {
	for _, d := range s.documents {
		index := slices.IndexFunc(d.Openings, func(each opening) bool { return each.ID == id })
		if index >= 0 {
			return d, index
		}
	}
	return nil, -1
}

// at returns the document that a file holds, or nil.
func (s *Store) at(host, path string) *document {
	for _, d := range s.documents {
		if d.Host == host && s.isAt(d, path) {
			return d
		}
	}
	return nil
}

func (s *Store) isAt(d *document, path string) bool {
	return d.Path != "" && !d.Replaced && s.options.FileKey(d.Host, d.Path) == s.options.FileKey(d.Host, path)
}

// rename takes a document's history along to another file, and leaves the old file what it had so far.
func (s *Store) rename(d *document, path string) {
	if replaced := s.at(d.Host, path); replaced != nil && replaced != d {
		replaced.Replaced = true
		logFailure(replaced.save())
	}
	if d.Path != "" && !d.Replaced && !s.isAt(d, path) {
		left := s.add(d.Host, d.Path)
		left.Parent, left.Forked, left.Deleted = d.ID, left.changed, slices.Clone(d.Deleted)
		stays := func(each opening) bool { return s.isAt(left, each.Path) }
		left.Openings = slices.DeleteFunc(slices.Clone(d.Openings), func(each opening) bool { return !stays(each) })
		d.Openings = slices.DeleteFunc(d.Openings, stays)
		logFailure(left.save())
	}
	d.Path, d.Replaced, d.changed = path, false, time.Now()
}

// lineage calls visit for a document and those that it forked from, each with a test of what it inherits.
func (s *Store) lineage(d *document, visit func(d *document, inherits func(time.Time) bool)) {
	var until time.Time
	for ; d != nil; d = s.withID(d.Parent) {
		visit(d, func(at time.Time) bool { return until.IsZero() || at.Before(until) })
		if until.IsZero() || d.Forked.Before(until) {
			until = d.Forked
		}
	}
}

func logFailure(err error) {
	if err != nil {
		slog.Warn("the history could not be written", "error", err)
	}
}
