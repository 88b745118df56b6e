// Package history stores, for each document of any host, the steps that assistants made and copies of the whole.
//
// In Patchbay's home, history/ID holds one document: document.json, steps.jsonl, pictures, and a folder for each copy.
// A bridge fills that folder, and copy.json, written last, makes it count.
package history

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"patchbay/bridges"
	"patchbay/bridges/atomicfile"
)

const (
	formatVersion = 1
	keptOpenings  = 8
)

// Options configure a Store.
type Options struct {
	Home string
	// FileKey, if set, is the same for all the names that a host gives one file.
	FileKey func(host, path string) string
	// Released, if set, finds what an earlier release stored. It is taken in on first use.
	Released func() []Released
	// OnChange, if set, must not block.
	OnChange func()
}

// Store is the one history. It reads the disk on first use, so that it adds nothing to a start.
type Store struct {
	options Options

	mu        sync.Mutex
	loaded    bool
	documents []*document
	held      []string
}

// document is one piece of work, which keeps its history through a first save and Save As.
type document struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Host    string `json:"host"`
	// Path is its file, or nothing if it was never saved. Replaced is set once another document is saved over that.
	Path     string `json:"path,omitempty"`
	Replaced bool   `json:"replaced,omitempty"`
	// Openings are its latest stays in a host, oldest first.
	Openings []opening `json:"openings,omitempty"`
	// The file that a Save As leaves behind is a document of its own, which shares Parent's history up to Forked.
	Parent string    `json:"parent,omitempty"`
	Forked time.Time `json:"forked,omitzero"`
	// Deleted are the copies that it no longer lists, though another document does.
	Deleted []string `json:"deleted,omitempty"`

	folder string
	copies []Copy
	// latest is the last step that this hub logged.
	latest  Step
	changed time.Time
	pace    pace
}

type opening struct {
	ID   string `json:"id"`
	Path string `json:"path,omitempty"`
}

// Document describes one to those outside the store.
type Document struct {
	ID, Host string
	// Path is its file, or nothing if it was never saved.
	Path    string
	Changed time.Time
	Copies  int
	Bytes   int64
}

// Title is its file's name.
func (d Document) Title() string {
	if d.Path == "" {
		return "Unsaved"
	}
	return filepath.Base(d.Path)
}

// Open returns the store in a home.
func Open(options Options) *Store {
	if options.FileKey == nil {
		options.FileKey = func(_, path string) string { return path }
	}
	if options.OnChange == nil {
		options.OnChange = func() {}
	}
	return &Store{options: options}
}

func (s *Store) path(parts ...string) string {
	return filepath.Join(s.options.Home, "history", filepath.Join(parts...))
}

// lock returns the function that unlocks.
func (s *Store) lock() func() {
	s.mu.Lock()
	if !s.loaded {
		s.loaded = true
		s.load()
		s.migrate()
		s.prune()
	}
	return s.mu.Unlock
}

func (s *Store) load() {
	entries, _ := os.ReadDir(s.path())
	for _, entry := range entries {
		d := &document{folder: s.path(entry.Name())}
		if err := readJSON(filepath.Join(d.folder, "document.json"), d); err != nil || d.Version != formatVersion {
			if !errors.Is(err, os.ErrNotExist) {
				slog.Warn("a document's history is left as it is, unread", "folder", d.folder, "version", d.Version, "error", err)
			}
			continue
		}
		d.changed = d.Forked
		d.loadCopies()
		if log, err := os.Stat(d.stepsFile()); err == nil && log.ModTime().After(d.changed) {
			d.changed = log.ModTime()
		}
		s.documents = append(s.documents, d)
	}
}

func readJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

func newID() string { return strings.ToLower(rand.Text()[:10]) }

func (d *document) save() error {
	return atomicfile.WriteJSON(filepath.Join(d.folder, "document.json"), d)
}

func (s *Store) describe(d *document) Document {
	described := Document{ID: d.ID, Host: d.Host, Path: d.Path, Changed: d.changed}
	for _, each := range s.copiesOf(d) {
		described.Copies++
		described.Bytes += each.Bytes
	}
	return described
}

func (s *Store) withID(id string) *document {
	index := slices.IndexFunc(s.documents, func(d *document) bool { return d.ID == id })
	if index < 0 {
		return nil
	}
	return s.documents[index]
}

// Documents returns all that have a history, the latest changed first.
func (s *Store) Documents() (all []Document) {
	defer s.lock()()
	for _, d := range s.documents {
		all = append(all, s.describe(d))
	}
	slices.SortFunc(all, func(a, b Document) int { return b.Changed.Compare(a.Changed) })
	return all
}

// Find returns the document with an id, or the one that a file belongs to.
func (s *Store) Find(idOrPath string) (Document, error) {
	defer s.lock()()
	d := s.withID(idOrPath)
	for _, other := range s.documents {
		if s.isAt(other, filepath.Clean(idOrPath)) {
			d = other
		}
	}
	if d == nil {
		return Document{}, fmt.Errorf("no document %.200q has a history; get_history lists those that do", idOrPath)
	}
	return s.describe(d), nil
}

// Of returns the document that an instance has open, if that has a history.
func (s *Store) Of(instance bridges.Greeting) (Document, bool) {
	defer s.lock()()
	d := s.follow(instance)
	if d == nil {
		return Document{}, false
	}
	return s.describe(d), true
}

func (s *Store) remove(d *document) error {
	s.documents = slices.DeleteFunc(s.documents, func(other *document) bool { return other == d })
	return os.RemoveAll(d.folder)
}
