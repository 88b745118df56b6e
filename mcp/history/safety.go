package history

import (
	"os"
	"sync"
	"time"

	"patchbay/bridges"
)

const (
	// A copy that is quicker than this is never put off.
	quickCopy = 100 * time.Millisecond
	// Slower routine copies take at most a twentieth of the time.
	restPerCopy = 19
	// A file below this size is taken to copy quickly, until it has been timed.
	smallFile = 20 << 20
)

// pace is how long a document's latest copy held its host.
type pace struct {
	cost  time.Duration
	ended time.Time
}

func (p pace) isRested() bool { return time.Since(p.ended) >= p.cost*restPerCopy }

func (s *Store) paceOf(instance bridges.Greeting) pace {
	defer s.lock()()
	if d := s.follow(instance); d != nil {
		return d.pace
	}
	return pace{}
}

func (p pace) isQuick(file string) bool {
	if p.ended.IsZero() {
		info, err := os.Stat(file)
		return err != nil || info.Size() < smallFile
	}
	return p.cost <= quickCopy
}

// CopiesUnnoticed reports whether a copy that nothing requires would go unnoticed now.
func (s *Store) CopiesUnnoticed(instance bridges.Greeting) bool {
	last := s.paceOf(instance)
	return last.isQuick(instance.Document) && last.isRested()
}

func (s *Store) isDue(instance bridges.Greeting, reason bridges.CopyReason) bool {
	switch last := s.paceOf(instance); reason {
	case bridges.SavedWork:
		return last.isQuick(instance.Document)
	case bridges.UnsavedWork:
		return last.cost <= quickCopy || last.isRested()
	}
	return true
}

// Copier stores the safety copies of one request. Close it afterwards.
type Copier struct {
	store    *Store
	instance *bridges.Instance

	mu       sync.Mutex
	greeting bridges.Greeting
	started  Copy
}

// Copier returns one for a request to an instance.
func (s *Store) Copier(instance *bridges.Instance) *Copier {
	return &Copier{store: s, instance: instance}
}

// Begin implements bridges.Copier.
func (c *Copier) Begin(reason bridges.CopyReason) (folder string, err error) {
	c.Close()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.greeting = c.instance.Info().Greeting
	if !c.store.isDue(c.greeting, reason) {
		return "", nil
	}
	var wanted Copy
	if reason == bridges.UndoesArtist {
		wanted.Name = BeforeUndo
	}
	c.started, err = c.store.start(c.greeting, wanted)
	return c.started.Folder, err
}

// Finish implements bridges.Copier.
func (c *Copier) Finish(copied bridges.Copied) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.store.finish(c.greeting, c.started, copied)
	c.started = Copy{}
	return err
}

// Close clears away a copy that was begun and not finished.
func (c *Copier) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.started.Folder != "" {
		_ = os.RemoveAll(c.started.Folder)
		c.started = Copy{}
	}
}
