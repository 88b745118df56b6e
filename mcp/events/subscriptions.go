package events

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

const (
	// A subscription that nobody reads ends, so that a host is not watched for ever.
	subscriptionLife = time.Hour
	// keptCallers bounds what is remembered of callers that never say goodbye.
	keptCallers = 256
)

// Subscriptions holds what each caller wants to hear of, and has the bridges watch for all of it.
type Subscriptions struct {
	catalogue *tools.Catalogue
	registry  *bridges.Registry
	onChange  func()
	// cleared is the last event that each caller has cleared.
	cleared *lru.Cache[string, uint64]

	mu       sync.Mutex
	byCaller map[string]*subscription

	// told is what each bridge last agreed to watch. Holding telling keeps requests in order.
	telling sync.Mutex
	told    map[*bridges.Instance]watchRequest
}

// New returns none. onChange asks for UpdateBridges to be called soon, and must not block.
func New(catalogue *tools.Catalogue, registry *bridges.Registry, onChange func()) *Subscriptions {
	cleared, _ := lru.New[string, uint64](keptCallers)
	return &Subscriptions{
		catalogue: catalogue, registry: registry, onChange: onChange, cleared: cleared,
		byCaller: map[string]*subscription{}, told: map[*bridges.Instance]watchRequest{},
	}
}

type subscription struct {
	// names is empty for all that are not noisy, and instance for all that are open.
	names    []string
	instance string
	// hidden are the noisy events that it did not ask for.
	hidden  []string
	caller  tools.Caller
	expires time.Time
	// session reaches the client that subscribed, and sent is the last event that it was sent.
	session context.Context
	sent    uint64
}

func (s *subscription) reaches(instance string) bool {
	return s.instance == "" || s.instance == instance
}

func (s *subscription) covers(event bridges.Event) bool {
	return s.reaches(event.Instance) && (slices.Contains(s.names, event.Name) || len(s.names) == 0 && !slices.Contains(s.hidden, event.Name))
}

type watchRequest struct {
	Names   []string `json:"names"`
	Usual   bool     `json:"usual"`
	profile tools.Profile
}

type watchReply struct {
	Usual       []string          `json:"usual"`
	Noisy       []string          `json:"only_by_name,omitempty"`
	Unavailable map[string]string `json:"unavailable,omitempty"`
}

var watchEvents = tools.NewMethod[watchRequest, watchReply]("", "watch_events")

// Last is the number of the newest event.
func (s *Subscriptions) Last() uint64 { return s.registry.Events.Last() }

// Forget ends the subscription of a caller that has disconnected.
func (s *Subscriptions) Forget(caller string) {
	s.cleared.Remove(caller)
	if s.set(caller, nil) != nil {
		s.onChange()
	}
}

// set returns the subscription that it replaces.
func (s *Subscriptions) set(caller string, next *subscription) *subscription {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.byCaller[caller]
	delete(s.byCaller, caller)
	if next != nil {
		s.byCaller[caller] = next
	}
	return before
}

// Gate says why a caller may not hear of events now.
func (s *Subscriptions) Gate(caller tools.Caller) error {
	subscribe, _ := s.catalogue.Tool("subscribe_events")
	return cmp.Or(s.catalogue.Gate(subscribe, caller), s.catalogue.SwitchedOff("get_events"))
}

// dropEnded forgets the subscriptions that have expired, or that could not be made now.
func (s *Subscriptions) dropEnded() {
	maps.DeleteFunc(s.byCaller, func(_ string, each *subscription) bool {
		return time.Now().After(each.expires) || s.Gate(each.caller) != nil
	})
}

// Unsent returns what each subscriber has yet to be sent, by the context of its session, and counts it as sent.
func (s *Subscriptions) Unsent() map[context.Context]Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropEnded()
	unsent := map[context.Context]Page{}
	for _, subscriber := range s.byCaller {
		page := s.pageFor(subscriber, subscriber.sent)
		subscriber.sent = page.Last
		if len(page.Events) > 0 {
			unsent[subscriber.session] = page
		}
	}
	return unsent
}

// wantedOf joins all subscriptions to an instance.
func (s *Subscriptions) wantedOf(info bridges.Info, policy tools.Policy) watchRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropEnded()
	wanted := watchRequest{Names: []string{}}
	for _, each := range s.byCaller {
		if each.reaches(info.ID) && slices.Contains(policy.Hosts, info.Host) {
			wanted.Names, wanted.Usual = append(wanted.Names, each.names...), wanted.Usual || len(each.names) == 0
			if profile := policy.Profile.LimitedTo(each.caller.Ceiling); profile.Allows(wanted.profile) {
				wanted.profile = profile
			}
		}
	}
	slices.Sort(wanted.Names)
	return wanted
}

// UpdateBridges tells them of subscriptions that ended, of a changed profile, and of those made before they connected.
// It reports whether one could not be told yet.
func (s *Subscriptions) UpdateBridges(ctx context.Context) (pending bool) {
	_, pending, _ = s.tellBridges(ctx, nil)
	return pending
}

// tellBridges also returns the replies of those that a new subscription covers.
func (s *Subscriptions) tellBridges(ctx context.Context, fresh *subscription) (replies map[string]watchReply, pending bool, err error) {
	s.telling.Lock()
	defer s.telling.Unlock()
	open, policy := s.registry.Instances(), s.catalogue.Policy()
	maps.DeleteFunc(s.told, func(instance *bridges.Instance, _ watchRequest) bool { return !slices.Contains(open, instance) })
	replies = map[string]watchReply{}
	for _, instance := range open {
		info := instance.Info()
		wanted, told := s.wantedOf(info, policy), s.told[instance]
		covered := fresh != nil && fresh.reaches(info.ID) && slices.Contains(policy.Hosts, info.Host)
		changed := wanted.Usual != told.Usual || wanted.profile != told.profile || !slices.Equal(wanted.Names, told.Names)
		if !covered && (!changed || info.State != bridges.Ready) {
			pending = pending || changed
			continue
		}
		reply, failure := s.tell(ctx, info.ID, wanted)
		if failure == nil {
			s.told[instance] = wanted
		}
		if covered {
			replies[info.ID], err = reply, cmp.Or(err, failure)
		}
		pending = pending || failure != nil
	}
	return replies, pending, err
}

func (s *Subscriptions) tell(ctx context.Context, instance string, wanted watchRequest) (watchReply, error) {
	call, err := s.catalogue.InternalCall(tools.Caller{Ceiling: tools.Safe.LimitedTo(wanted.profile)}, instance)
	if err != nil {
		return watchReply{}, err
	}
	return watchEvents.Call(ctx, call, wanted)
}
