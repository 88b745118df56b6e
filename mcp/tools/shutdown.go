package tools

import (
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"
)

// closePatience bounds the wait for calls that were cancelled, so that none can keep Patchbay from quitting.
const closePatience = 5 * time.Second

// work is every call under way, whether or not it has become a job.
type work struct {
	mu      sync.Mutex
	closed  bool
	jobs    map[*job]bool
	running sync.WaitGroup
}

// begin counts a call until done. It reports false once the catalogue is closing.
func (w *work) begin(j *job) (done func(), open bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil, false
	}
	w.jobs[j] = true
	w.running.Add(1)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.jobs, j)
		w.running.Done()
	}, true
}

func (w *work) underWay() []*job {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.jobs))
}

// Close cancels every call and job, and waits for them to clean up.
func (c *Catalogue) Close() {
	c.work.mu.Lock()
	c.work.closed = true
	for j := range c.work.jobs {
		j.stop(nil)
	}
	c.work.mu.Unlock()

	ended := make(chan struct{})
	go func() {
		c.work.running.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(closePatience):
		slog.Warn("some calls had not ended when Patchbay stopped")
	}
	c.index.Reset()
}
