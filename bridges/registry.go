// Package bridges is the link between the hub and the Python bridges inside hosts.
//
// Bridges dial the hub, prove the secret and send a greeting. Each then runs one
// request at a time on its host's main thread; the queue stays on this side, so
// a caller that gives up leaves nothing behind.
package bridges

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"patchbay/bridges/loopback"
)

const (
	greetingTimeout = 10 * time.Second
	rememberGone    = 16
)

// Options configure a Registry.
type Options struct {
	// Home is Patchbay's state folder, where bridges look for the address.
	Home string
	// Patience is how long a host may stay blocked before waiting calls give up. Default 8 s.
	Patience time.Duration
	// OnChange is called when an instance connects, leaves or changes. It must not block.
	OnChange func()
	// OnGreeting is given each greeting in order, before anything that follows it.
	OnGreeting func(Greeting)
	// OnEvent is called when Events grows. It must not block.
	OnEvent func()
}

// Registry accepts bridges and tracks their instances.
type Registry struct {
	// Events holds what the hosts reported lately.
	Events Events

	options  Options
	listener net.Listener
	opened   time.Time

	mu       sync.Mutex
	live     []*Instance
	departed []Info
	seen     []string
	closed   bool
	turnover uint64
}

// AddressFile is where a hub with this home tells bridges how to reach it.
func AddressFile(home string) string { return filepath.Join(home, "run", "bridge.json") }

// Listen starts accepting bridges.
func Listen(options Options) (*Registry, error) {
	options.Patience = cmp.Or(options.Patience, 8*time.Second)
	if options.OnChange == nil {
		options.OnChange = func() {}
	}
	if options.OnGreeting == nil {
		options.OnGreeting = func(Greeting) {}
	}
	if options.OnEvent == nil {
		options.OnEvent = func() {}
	}
	listener, err := loopback.Listen(AddressFile(options.Home))
	if err != nil {
		return nil, err
	}
	r := &Registry{options: options, listener: listener, opened: time.Now()}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(conn)
		}
	}()
	return r, nil
}

// Close disconnects the hosts, which wait quietly for the next hub.
func (r *Registry) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	for _, instance := range r.live {
		instance.conn.Close()
	}
	return r.listener.Close()
}

// Age is how long bridges have had to connect.
func (r *Registry) Age() time.Duration { return time.Since(r.opened) }

// Instances returns the connected instances, oldest first.
func (r *Registry) Instances() []*Instance {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.live)
}

// Find returns the connected instance with an id, or nil.
func (r *Registry) Find(id string) *Instance {
	for _, instance := range r.Instances() {
		if instance.id == id {
			return instance
		}
	}
	return nil
}

// Infos returns a snapshot of each connected instance.
func (r *Registry) Infos() []Info {
	infos := []Info{}
	for _, instance := range r.Instances() {
		infos = append(infos, instance.Info())
	}
	return infos
}

// Turnover counts the instances that have come and gone.
func (r *Registry) Turnover() uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.turnover
}

// HostsSeen returns the id of every host that has connected.
func (r *Registry) HostsSeen() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.seen)
}

// Departed returns the instances that left most recently, oldest first.
func (r *Registry) Departed() []Info {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.departed)
}

func (r *Registry) serve(conn net.Conn) {
	defer conn.Close()
	reader := bufio.NewReaderSize(conn, 64<<10)
	_ = conn.SetReadDeadline(time.Now().Add(greetingTimeout))
	hello, err := readFrame(reader)
	var greeting Greeting
	if err != nil || hello.Type != "hello" || json.Unmarshal(hello.Body, &greeting) != nil || greeting.Host == "" {
		slog.Warn("refused a bridge without a valid greeting", "error", err)
		return
	}
	_ = conn.SetReadDeadline(time.Time{})

	instance := r.admit(conn, greeting)
	if instance == nil {
		return
	}
	slog.Info("instance connected", "id", instance.id, "version", greeting.Version)
	r.options.OnChange()
	r.options.OnGreeting(greeting)
	go instance.write()
	go instance.watch()
	err = instance.read(reader)
	r.dismiss(instance)
	slog.Info("instance gone", "id", instance.id, "cause", err)
	r.options.OnChange()
}

// admit names an instance after its process, so that the id outlives a hub restart.
func (r *Registry) admit(conn net.Conn, greeting Greeting) *Instance {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil
	}
	id := fmt.Sprintf("%s-%d", greeting.Host, greeting.PID)
	// Sandboxed hosts can share a pid.
	for n := 2; slices.ContainsFunc(r.live, func(i *Instance) bool { return i.id == id }); n++ {
		id = fmt.Sprintf("%s-%d-%d", greeting.Host, greeting.PID, n)
	}
	instance := newInstance(r, id, conn, greeting)
	r.live = append(r.live, instance)
	r.turnover++
	if !slices.Contains(r.seen, greeting.Host) {
		r.seen = append(r.seen, greeting.Host)
	}
	r.departed = slices.DeleteFunc(r.departed, func(info Info) bool { return info.ID == id })
	return instance
}

func (r *Registry) dismiss(instance *Instance) {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(instance.gone)
	r.turnover++
	r.live = slices.DeleteFunc(r.live, func(i *Instance) bool { return i == instance })
	r.departed = append(r.departed[max(0, len(r.departed)-rememberGone+1):], instance.Info())
}
