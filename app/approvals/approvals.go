// Package approvals holds the requests that wait for the artist's answer.
package approvals

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

const (
	answerWithin = 10 * time.Minute
	// outcomeWithin is how long an answer waits to say what came of it.
	outcomeWithin = 2 * time.Second
	keptDeparted  = 1024
)

// Answer is the artist's.
type Answer string

const (
	Once   Answer = "once"
	Always Answer = "always"
	No     Answer = "no"
)

// Request is a question that waits.
type Request struct {
	tools.Question
	Expires time.Time

	card  Card
	ended chan error
}

// CanBeAlways reports whether standing grants would cover all that it needs.
func (r Request) CanBeAlways() bool {
	return r.Needs != nil && !slices.ContainsFunc(r.Needs, func(need bridges.Need) bool { return need.Grant == "" })
}

// Options configure a Queue.
type Options struct {
	// Grant makes a need a standing grant.
	Grant func(bridges.Need) error
	// OnRequest is called for each new request, and OnChange whenever those that wait change. Neither may block.
	OnRequest func(Request)
	OnChange  func()
}

// Queue is all that is waiting.
type Queue struct {
	options Options

	mu       sync.Mutex
	waiting  []Request
	limits   limits
	departed *lru.Cache[string, bool]
}

// New returns an empty queue.
func New(options Options) *Queue {
	departed, _ := lru.New[string, bool](keptDeparted)
	return &Queue{options: options, departed: departed}
}

// Ask returns nil once the artist has allowed the call.
func (q *Queue) Ask(ctx context.Context, question tools.Question) error {
	question.ID = cmp.Or(question.ID, strings.ToLower(rand.Text()[:10]))
	request := Request{Question: question, Expires: time.Now().Add(answerWithin), ended: make(chan error, 1)}
	request.card = cardOf(request)
	if err := cmp.Or(q.lapsed(request), ctx.Err()); err != nil {
		return err
	}
	if err := q.enqueue(request); err != nil {
		return err
	}
	if question.OnShown != nil {
		question.OnShown()
	}
	q.options.OnChange()
	q.options.OnRequest(request)
	select {
	case err := <-request.ended:
		return err
	case <-time.After(answerWithin):
		q.end(request.ID, errors.New("the artist did not answer within ten minutes, so nothing ran. Tell them to look at Patchbay's panel, then call again"))
	case <-ctx.Done():
		q.end(request.ID, ctx.Err())
	}
	return <-request.ended
}

func (q *Queue) enqueue(request Request) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	err := q.limits.admit(request, q.waiting)
	if err == nil {
		q.waiting = append(q.waiting, request)
	}
	return err
}

// take removes a request. Whoever gets it must end it.
func (q *Queue) take(id string) (taken Request, found bool) {
	defer q.options.OnChange()
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.IndexFunc(q.waiting, func(request Request) bool { return request.ID == id })
	if i >= 0 {
		taken = q.waiting[i]
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return taken, i >= 0
}

func (q *Queue) end(id string, cause error) {
	if request, found := q.take(id); found {
		request.ended <- cause
	}
}

// Waiting returns the requests, oldest first.
func (q *Queue) Waiting() []Request {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.waiting)
}

// lapsed says why a request can no longer be allowed.
func (q *Queue) lapsed(request Request) error {
	cause := request.Stands()
	if q.departed.Contains(request.Caller.ID) {
		cause = errors.New("its client has gone")
	}
	if cause != nil {
		return fmt.Errorf("the request was withdrawn, and nothing ran: %w", cause)
	}
	return nil
}

// Review withdraws the requests that can no longer be allowed. Call it when settings, tokens or instances change.
func (q *Queue) Review() {
	for _, request := range q.Waiting() {
		if err := q.lapsed(request); err != nil {
			q.end(request.ID, err)
		}
	}
}

// Leave withdraws the requests of a caller that has gone.
func (q *Queue) Leave(caller string) {
	q.departed.Add(caller, true)
	q.Review()
	q.Forget(caller)
}

// Answer ends a request, and says what came of that.
func (q *Queue) Answer(id string, answer Answer) (string, error) {
	if err := q.check(id, answer); err != nil {
		return "", err
	}
	request, found := q.take(id)
	if !found {
		return "", errors.New("that request is no longer waiting: it was answered, withdrawn or left too long")
	}
	slog.Info("request answered", "client", request.Caller.Name, "tool", request.Tool, "answer", answer)
	if answer == No {
		q.note(request, false)
		request.ended <- tools.ErrDenied
		return "Not allowed. Nothing ran.", nil
	}
	err := q.lapsed(request)
	for _, need := range request.Needs {
		if err == nil && answer == Always {
			err = q.options.Grant(need)
		}
	}
	q.note(request, true)
	request.ended <- err
	if err != nil {
		return "", err
	}
	return outcomeOf(request, answer)
}

// check leaves the request waiting if the answer does not fit it.
func (q *Queue) check(id string, answer Answer) error {
	if !slices.Contains([]Answer{Once, Always, No}, answer) {
		return fmt.Errorf("the answer is once, always or no, not %.20q", answer)
	}
	if answer == Always && slices.ContainsFunc(q.Waiting(), func(request Request) bool { return request.ID == id && !request.CanBeAlways() }) {
		return errors.New("no standing grant covers that request, so it can only be allowed once")
	}
	return nil
}

func outcomeOf(request Request, answer Answer) (string, error) {
	allowed := "Allowed once"
	if answer == Always {
		allowed = "Always allowed (" + tools.GrantsOf(request.Needs) + ")"
	}
	select {
	case err := <-request.Outcome:
		if err != nil {
			return "", fmt.Errorf("you said yes, but the call did not succeed: %.400s", tools.Unmasked(err.Error()))
		}
		return allowed + ", and the call ran.", nil
	case <-time.After(outcomeWithin):
		return allowed + ". The call is still at work; Activity will show how it ends.", nil
	}
}
