package bridges

import (
	"bufio"
	"encoding/json"
	"errors"
	"net"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// State is what an instance can do right now.
type State string

const (
	Ready   State = "ready"
	Busy    State = "busy"    // Running one of our requests.
	Stalled State = "stalled" // Alive, but its main thread is not taking work.
	Gone    State = "gone"
)

// The modes that a host runs in.
const (
	Windowed = "gui"
	Headless = "headless"
)

const (
	pingEvery  = time.Second
	stallAfter = 3 * time.Second
)

// Protocol numbers the frames and methods that this release speaks. It equals PROTOCOL in bridge.py.
const Protocol = 2

// Capabilities that shared code asks about. Every method of a bridge is one too.
const (
	// CanUndo means that the method undo takes back the assistant's last edit.
	CanUndo = "undo"
	// CanCopy means that the methods save_copy, restore_copy and recover_copy keep and load the whole document.
	CanCopy = "save_copy"
	// KeepsWork means that the host takes up its work by itself after a crash.
	KeepsWork = "keeps_work"
	// CanGraph means that the method graph reads a network.
	CanGraph = "graph"
	// RationsLookUps means that a licence limits how many nodes may be read, so none is read unasked.
	RationsLookUps = "rationed_look_ups"
)

// Greeting is what a bridge says about itself, on connecting and when it changes.
type Greeting struct {
	Host     string `json:"host"`
	Version  string `json:"version"`
	Edition  string `json:"edition,omitempty"`
	PID      int    `json:"pid"`
	Mode     string `json:"mode"`
	Document string `json:"document,omitempty"`
	// Opening is new each time that a document is opened or begun, and stays through a save under any name.
	Opening   string `json:"opening,omitempty"`
	Bridge    string `json:"bridge,omitempty"`
	Protocol  int    `json:"protocol,omitempty"`
	Simulated bool   `json:"simulated,omitempty"`
	// Launch identifies the launch that started the host, if Patchbay did.
	Launch string `json:"launch,omitempty"`
	// Capabilities are the bridge's methods, and features that it detected.
	Capabilities []string `json:"capabilities,omitempty"`
	// StartupFolders hold code that the host runs at launch. No tool writes there.
	StartupFolders []string `json:"startup_folders,omitempty"`
}

// Can reports whether the bridge announced a method or feature.
func (g Greeting) Can(capability string) bool { return slices.Contains(g.Capabilities, capability) }

// Info is a snapshot of one instance.
type Info struct {
	ID string `json:"id"`
	Greeting
	State State `json:"state"`
	// EarlierFolders are those that the document was in before it was saved elsewhere.
	EarlierFolders []string `json:"-"`
}

// Brief leaves out what only the hub needs.
func (i Info) Brief() Info {
	i.Capabilities, i.StartupFolders, i.Launch, i.Opening, i.Protocol = nil, nil, "", "", 0
	return i
}

// Instance is one running host with a connected bridge.
type Instance struct {
	id       string
	registry *Registry
	conn     net.Conn
	outbox   chan []byte
	turn     chan struct{} // Held while a request is with the bridge; waiters are the queue.
	gone     chan struct{}

	mu        sync.Mutex
	greeting  Greeting
	earlier   []string
	current   *exchange
	lastID    uint64
	lastAlive time.Time // When the main thread was last known to be free.
	pinged    bool
}

func newInstance(registry *Registry, id string, conn net.Conn, greeting Greeting) *Instance {
	return &Instance{
		id: id, registry: registry, conn: conn, greeting: greeting, lastAlive: time.Now(),
		outbox: make(chan []byte, 64), turn: make(chan struct{}, 1), gone: make(chan struct{}),
	}
}

// Info returns the instance as it is now.
func (i *Instance) Info() Info {
	i.mu.Lock()
	defer i.mu.Unlock()
	info := Info{ID: i.id, Greeting: i.greeting, State: Ready, EarlierFolders: slices.Clone(i.earlier)}
	switch {
	case isClosed(i.gone):
		info.State = Gone
	case i.current != nil && isClosed(i.current.started):
		info.State = Busy
	case time.Since(i.lastAlive) > stallAfter:
		info.State = Stalled
	}
	return info
}

func (i *Instance) greet(greeting Greeting) {
	before := filepath.Dir(i.greeting.Document)
	if greeting.Opening != i.greeting.Opening {
		i.earlier = nil
	} else if filepath.IsAbs(before) && before != filepath.Dir(greeting.Document) && !slices.Contains(i.earlier, before) {
		i.earlier = append(i.earlier, before)
	}
	i.greeting = greeting
}

var errBacklog = errors.New("the bridge has stopped reading")

// send never blocks, so a frozen host cannot hold up its callers.
func (i *Instance) send(f frame) error {
	encoded, err := f.encode()
	if err != nil {
		return err
	}
	select {
	case i.outbox <- encoded:
		return nil
	default:
		return errBacklog
	}
}

// Halt has the bridge stop work that it gave to another process, without waiting for the host's main thread.
func (i *Instance) Halt(name string) { _ = i.send(frame{Type: "halt", Name: name}) }

func (i *Instance) write() {
	for {
		select {
		case encoded := <-i.outbox:
			if _, err := i.conn.Write(encoded); err != nil {
				i.conn.Close()
			}
		case <-i.gone:
			return
		}
	}
}

// UntilBeat is the wait for the clock's next multiple of an interval. Waking up is most of what
// an idle hub costs, and work that repeats on these beats wakes it together.
func UntilBeat(interval time.Duration) time.Duration {
	return interval - time.Duration(time.Now().UnixNano())%interval
}

// watch pings the bridge and reports when the instance stalls or recovers.
func (i *Instance) watch() {
	for last := Ready; ; {
		select {
		case <-time.After(UntilBeat(pingEvery)):
		case <-i.gone:
			return
		}
		i.mu.Lock()
		if !i.pinged {
			i.pinged = i.send(frame{Type: "ping"}) == nil
		}
		i.mu.Unlock()
		state := i.Info().State
		if state != last {
			last = state
			i.registry.options.OnChange()
		}
	}
}

func (i *Instance) read(r *bufio.Reader) error {
	for {
		f, err := readFrame(r)
		if err != nil {
			return err
		}
		switch f.Type {
		case "pong":
			i.mu.Lock()
			i.pinged = false
			alive := time.Now().Add(-time.Duration(f.Idle * float64(time.Second)))
			if alive.After(i.lastAlive) {
				i.lastAlive = alive
			}
			i.mu.Unlock()
		case "hello":
			var greeting Greeting
			if json.Unmarshal(f.Body, &greeting) != nil {
				return errMalformed
			}
			i.mu.Lock()
			i.greet(greeting)
			i.mu.Unlock()
			i.registry.options.OnGreeting(greeting)
			i.registry.options.OnChange()
		case "event":
			i.registry.Events.add(Event{Instance: i.id, Host: i.Info().Host, Name: f.Name, Data: f.Body}, f.Dropped)
			i.registry.options.OnEvent()
		default:
			i.advance(f)
		}
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
