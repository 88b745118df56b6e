package bridges

import (
	"encoding/json"
	"slices"
	"sync"
	"time"
)

// MaxEvents is how many recent events the hub keeps.
const MaxEvents = 1000

// Event is something that happened in a host.
type Event struct {
	Number   uint64          `json:"number"`
	Time     time.Time       `json:"time"`
	Instance string          `json:"instance"`
	Host     string          `json:"-"`
	Name     string          `json:"name"`
	Data     json.RawMessage `json:"data,omitempty"`
}

// Events is a bounded, numbered log. Numbers skip where events were dropped.
type Events struct {
	mu     sync.Mutex
	recent []Event
	last   uint64
}

func (e *Events) add(event Event, droppedBefore uint64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.last += droppedBefore + 1
	event.Number, event.Time = e.last, time.Now()
	e.recent = append(e.recent[max(0, len(e.recent)-MaxEvents+1):], event)
}

// Since returns the events after the given number, and how many of them were dropped.
func (e *Events) Since(number uint64) (events []Event, dropped uint64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	first := slices.IndexFunc(e.recent, func(event Event) bool { return event.Number > number })
	if first < 0 {
		return nil, 0
	}
	events = slices.Clone(e.recent[first:])
	return events, e.last - number - uint64(len(events))
}

// Last is the number of the newest event.
func (e *Events) Last() uint64 {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.last
}
