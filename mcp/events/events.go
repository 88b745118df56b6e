// Package events tells assistants what has happened in the hosts: their events, and the changes to a network.
package events

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

const (
	// URI is the resource that holds the recent events.
	URI   = "patchbay://events"
	group = "events"
)

// Toolset declares the tools and the resource.
func (s *Subscriptions) Toolset() tools.Toolset {
	return tools.Toolset{
		Tools: []tools.Tool{
			{
				Name: "subscribe_events", Group: group, Effect: tools.Reads,
				Description: "Start or stop recording what happens in " + s.catalogue.Hosts().Titles("or") +
					", such as node_created or knob_changed. Returns the event types of each open instance. Read them with get_events.",
				Keywords: "watch listen monitor follow changes notifications callbacks unsubscribe",
				Handler:  tools.Handle(s.subscribe),
			},
			{
				Name: "get_events", Group: group, Effect: tools.Reads,
				Description: "Read recent events from the hosts, oldest first, with a count of any that were dropped. See subscribe_events.",
				Keywords:    "what changed happened artist did history",
				Handler:     tools.Handle(s.read),
			},
			{
				Name: "clear_events", Group: group, Effect: tools.Reads,
				Description: "Make get_events start afresh for this client.",
				Handler: tools.Handle(func(_ context.Context, call *tools.Call, _ struct{}) (tools.Result, error) {
					s.cleared.Add(call.Caller().ID, s.Last())
					return tools.Text("Cleared."), nil
				}),
			},
			graphChangesTool(s.catalogue.Hosts()),
		},
		Resources: []tools.Resource{{
			URI: URI, Name: "Events", MIME: "application/json", Description: "Recent events from the hosts. Subscribe to hear of new ones.",
			Tools: []string{"get_events"},
			Read: func(ctx context.Context, call *tools.Call, _ map[string]string) (string, error) {
				result, err := s.read(ctx, call, query{Count: 100})
				return result.Text, err
			},
		}},
	}
}

func (s *Subscriptions) subscribe(ctx context.Context, call *tools.Call, arguments struct {
	EventTypes []string `json:"event_types,omitempty" max:"50" doc:"Default: all but the noisy ones"`
	Instance   string   `json:"instance,omitempty" doc:"Default: all"`
	Stop       bool     `json:"stop,omitempty"`
}) (tools.Result, error) {
	caller := call.Caller()
	if arguments.Stop {
		s.set(caller.ID, nil)
		s.UpdateBridges(ctx)
		return tools.Text("Unsubscribed."), nil
	}
	if arguments.Instance != "" && s.registry.Find(arguments.Instance) == nil {
		return tools.Result{}, fmt.Errorf("there is no instance %.60q; list_instances shows those that are open", arguments.Instance)
	}
	if err := s.Gate(caller); err != nil {
		return tools.Result{}, tools.Refuse(err)
	}
	last := s.Last()
	wanted := &subscription{
		names: arguments.EventTypes, instance: arguments.Instance, caller: caller,
		expires: time.Now().Add(subscriptionLife), session: context.WithoutCancel(ctx), sent: last,
	}
	before := s.set(caller.ID, wanted)
	replies, _, err := s.tellBridges(ctx, wanted)
	var known, noisy []string
	for _, reply := range replies {
		known, noisy = slices.Concat(known, reply.Usual, reply.Noisy), append(noisy, reply.Noisy...)
	}
	if err == nil && len(replies) == 0 {
		err = errors.New("no host is open. Ask the artist to start one, then subscribe")
	}
	for _, event := range wanted.names {
		if err == nil && !slices.Contains(known, event) {
			err = schema.Unknown("event type", event, slices.Compact(slices.Sorted(slices.Values(known))))
		}
	}
	if err != nil {
		s.set(caller.ID, before)
		s.onChange()
		return tools.Result{}, err
	}
	s.mu.Lock()
	wanted.hidden = noisy
	s.mu.Unlock()
	s.onChange() // It may have replaced one that covered other instances.
	subscribed := any("the usual")
	if len(wanted.names) > 0 {
		subscribed = wanted.names
	}
	return tools.JSON(map[string]any{"subscribed": subscribed, "event_types": replies, "last": last})
}

type query struct {
	Count int     `json:"count" default:"20" min:"1" max:"1000"`
	After *uint64 `json:"after,omitempty" min:"0" doc:"last of the previous answer. Default: the newest events"`
}

// Page is the events that one subscriber has yet to see.
type Page struct {
	Events []bridges.Event `json:"events"`
	// Dropped counts events of any type that no longer fitted a queue.
	Dropped uint64 `json:"dropped"`
	Last    uint64 `json:"last"`
	// Others counts those that count left out.
	Others int    `json:"not_shown,omitempty"`
	Note   string `json:"note,omitempty"`
}

func (s *Subscriptions) pageFor(subscriber *subscription, after uint64) Page {
	events, dropped := s.registry.Events.Since(after)
	page := Page{Events: []bridges.Event{}, Dropped: dropped, Last: after + dropped + uint64(len(events))}
	enabled := s.catalogue.Policy().Hosts
	for _, event := range events {
		if subscriber.covers(event) && slices.Contains(enabled, event.Host) {
			page.Events = append(page.Events, event)
		}
	}
	return page
}

func (s *Subscriptions) read(_ context.Context, call *tools.Call, asked query) (tools.Result, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	subscriber, note := s.byCaller[call.Caller().ID], ""
	if subscriber == nil {
		subscriber, note = &subscription{}, "Most events are recorded only after subscribe_events."
	}
	subscriber.expires = time.Now().Add(subscriptionLife)
	after, _ := s.cleared.Get(call.Caller().ID)
	if asked.After != nil && *asked.After > s.Last() {
		note = "Patchbay restarted since that event, so these are from its start. " + note
	} else if asked.After != nil {
		after = max(after, *asked.After)
	}
	page := s.pageFor(subscriber, after)
	page.Note, page.Others = note, max(0, len(page.Events)-asked.Count)
	if asked.After == nil {
		page.Events = page.Events[page.Others:]
	} else if page.Others > 0 {
		page.Events, page.Last = page.Events[:asked.Count], page.Events[asked.Count-1].Number
	}
	return tools.JSON(page)
}
