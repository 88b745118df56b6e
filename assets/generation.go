package assets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"patchbay/bridges/atomicfile"
)

const (
	// generationTimeout ends the wait on a service that calls a lost job "processing" for ever.
	generationTimeout = 45 * time.Minute
	// Polls start quickly and slow down, since most jobs take minutes.
	firstPoll, slowestPoll = 250 * time.Millisecond, 5 * time.Second
)

// Generation is one order's record. It is on disk from the moment that the service accepts it.
type Generation struct {
	ID       string `json:"id"`
	Provider string `json:"provider"`
	Site     string `json:"site"`
	Title    string `json:"title"`
	Ticket   ticket `json:"ticket,omitempty"`
	// With neither of these, it is still under way.
	Asset   *Asset `json:"asset,omitempty"`
	Failure string `json:"failure,omitempty"`

	latest progress
}

// canceller is a generator whose service can stop a job.
type canceller interface {
	cancel(context.Context, *Service, ticket) error
}

// immediate is part of a generator whose submit returns the asset.
type immediate struct{}

func (immediate) poll(context.Context, *Service, ticket) (progress, error) {
	return progress{failure: "its result cannot be fetched a second time"}, nil
}

func (l *Library) recordOf(id string) string {
	return filepath.Join(l.options.Home, "generations", filepath.Base(id)+".json")
}

// Generation returns an order's record.
func (l *Library) Generation(id string) (*Generation, error) {
	generation, err := readJSON[*Generation](l.recordOf(id))
	if err != nil || generation == nil {
		return nil, fmt.Errorf("there is no generation %.40q; pass the job_id that the generating tool returned", id)
	}
	return generation, nil
}

// Unfinished returns the generations that were under way when the last hub stopped.
func (l *Library) Unfinished() (unfinished []*Generation) {
	records, _ := os.ReadDir(filepath.Dir(l.recordOf("")))
	for _, record := range records {
		g, err := l.Generation(strings.TrimSuffix(record.Name(), ".json"))
		if err == nil && g.Asset == nil && g.Failure == "" {
			unfinished = append(unfinished, g)
		}
	}
	return unfinished
}

// Submit places an order, once. The generation needs its ID and Provider.
func (l *Library) Submit(ctx context.Context, g *Generation, order Order) error {
	s, err := l.service(g.Provider)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	g.Site, g.Title = s.site.ID, fmt.Sprintf("%.80s", cmp.Or(order.Prompt, "Made from a picture"))
	// Only the wait for an answer is limited: the answer may be the asset, which Await reads.
	ctx, giveUp := untilCancelled(ctx)
	defer time.AfterFunc(generationTimeout, giveUp).Stop()
	g.latest, err = s.site.generator.submit(ctx, s, order)
	if err != nil {
		if errors.Is(err, errUnanswered) && len(s.keys) > 0 {
			return fmt.Errorf("%w. The order may have been accepted and charged, so it was not sent again; check the account before repeating it", err)
		}
		return err
	}
	g.Ticket = g.latest.ticket
	if g.latest.done == nil && g.latest.failure == "" && g.Ticket["id"] == "" {
		return fmt.Errorf("%s accepted the order but gave no job id", s.title)
	}
	return atomicfile.WriteJSON(l.recordOf(g.ID), g)
}

// Await follows a generation to its end, and downloads the asset at once, since links expire.
// The asset goes to the output folder: it may have cost money, so no cache may drop it.
// Errors name retryTool as the way to collect it later.
func (l *Library) Await(ctx context.Context, g *Generation, retryTool string, report func(fraction float64, message string)) (Asset, error) {
	if g.Asset != nil {
		return *g.Asset, nil
	} else if g.Failure != "" {
		return Asset{}, errors.New(g.Failure)
	}
	if _, followed := l.following.LoadOrStore(g.ID, true); followed {
		return Asset{}, fmt.Errorf("it is still being made; get_job with job_id %q waits for it", g.ID)
	}
	defer l.following.Delete(g.ID)
	setup, err := l.Setup(g.Provider)
	if err != nil {
		return Asset{}, err
	}
	if !setup.On || setup.Site.ID != g.Site {
		return Asset{}, fmt.Errorf("%s is no longer set up as it was for this order. Once it is, %s collects the result", setup.Title, retryTool)
	}
	s, err := l.connect(setup)
	if err != nil {
		return Asset{}, err
	}
	folder := filepath.Join(l.options.Home, "output", "generated", g.ID)
	_ = os.RemoveAll(folder)  // A crash may have left half a download.
	if g.Ticket["id"] == "" { // The asset came as the answer, and cannot be asked for again.
		var release context.CancelFunc
		ctx, release = untilCancelled(ctx)
		defer release()
	}
	asset, err := s.collect(ctx, folder, func() (delivery, error) { return g.follow(ctx, s, report) })
	switch {
	case err == nil:
		asset.Title, asset.Source = g.Title, "Generated with "+setup.Title
		asset.Licence = cmp.Or(asset.Licence, "under the terms of "+setup.Title)
		g.Asset = &asset
	case l.options.Stopping.Err() != nil:
		return Asset{}, errors.New("Patchbay is stopping; this job goes on when it next starts")
	case cancelled(ctx):
		err = g.cancel(s)
		g.Failure = err.Error()
	case ctx.Err() != nil:
		return Asset{}, fmt.Errorf("the order is kept, so do not place it again: %s with task_uuid %q collects it", retryTool, g.ID)
	case g.latest.failure != "" || errors.Is(err, errExpired) || hasStatus(err, http.StatusOK, http.StatusCreated, http.StatusNotFound):
		g.Failure = err.Error()
	default:
		return Asset{}, fmt.Errorf("%w. The order is kept: %s with task_uuid %q tries again to collect it", err, retryTool, g.ID)
	}
	return asset, cmp.Or(err, atomicfile.WriteJSON(l.recordOf(g.ID), g))
}

// cancelled reports whether the order itself is no longer wanted. A context that ended for any other cause,
// as when the caller's rights fell, leaves what was paid for to be collected later.
func cancelled(ctx context.Context) bool { return errors.Is(context.Cause(ctx), context.Canceled) }

// untilCancelled outlasts every other end of ctx.
func untilCancelled(ctx context.Context) (context.Context, context.CancelFunc) {
	lasting, end := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		if cancelled(ctx) {
			end()
		}
	})
	return lasting, end
}

// follow polls until the job has ended. A service that cannot be reached for a while does not end it.
func (g *Generation) follow(ctx context.Context, s *Service, report func(float64, string)) (delivery, error) {
	deadline := time.Now().Add(generationTimeout)
	var retryAfter time.Duration
	for wait := firstPoll; g.latest.done == nil; wait = min(2*wait, slowestPoll) {
		if time.Now().After(deadline) {
			g.latest.failure = fmt.Sprintf("it had not finished after %v", generationTimeout)
		}
		if g.latest.failure != "" {
			return delivery{}, fmt.Errorf("%s's job failed: %s", s.title, s.quote(g.latest.failure))
		}
		report(g.latest.fraction, s.title+" is working")
		select {
		case <-time.After(max(wait, retryAfter)):
		case <-ctx.Done():
			return delivery{}, ctx.Err()
		}
		latest, err := s.site.generator.poll(ctx, s, g.Ticket)
		retryAfter = 0
		if err == nil {
			g.latest = latest
		} else if refusal, ok := errors.AsType[*statusError](err); ok && refusal.status < 500 && refusal.status != http.StatusTooManyRequests {
			return delivery{}, err
		} else if ok {
			retryAfter = refusal.retryAfter
		}
	}
	report(0.95, "Downloading")
	done := *g.latest.done
	g.latest.done = nil // Another try needs fresh links.
	return done, nil
}

func (g *Generation) cancel(s *Service) error {
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Second)
	defer cancel()
	if able, ok := s.site.generator.(canceller); ok && able.cancel(ctx, s, g.Ticket) == nil {
		return fmt.Errorf("cancelled, and %s was told to stop", s.title)
	}
	return fmt.Errorf("cancelled; %s cannot be told to stop, so it may still finish and charge for the job", s.title)
}

// modelAt is the end of a job that made one model.
func modelAt(link string) progress {
	if link == "" {
		return progress{failure: "it ended without a model"}
	}
	return progress{done: &delivery{Asset{Kind: Model}, []remote{{url: link}}}}
}
