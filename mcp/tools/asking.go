package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"patchbay/bridges"
)

// A call that lacks a right, or a confirm that only the artist can give, changes nothing. If it is one that asks,
// the artist is shown what it lacks, and after a yes it runs again from its start. The yes is a permit for exactly
// what was shown, so whatever has changed meanwhile is found lacking again.

// ErrDenied marks the artist's no.
var ErrDenied = errors.New("the request was denied: the artist did not allow this, so nothing was changed. Do not try another way; ask them what they want instead")

// Artist is who answers questions. No MCP message reaches the answering side.
type Artist interface {
	// Ask returns nil after a yes.
	Ask(context.Context, Question) error
	// Leave withdraws the questions of a caller that has gone.
	Leave(caller string)
}

// Question puts one call before the artist.
type Question struct {
	// ID is the refusal's, for the first question of a request. Others have none.
	ID       string
	Caller   Caller
	Tool     string
	Instance bridges.Info
	// Requested is set if it came through request_permission, with the model's Reason.
	Requested bool
	Reason    string
	// Again is set if the call has had a yes already, which did not cover this.
	Again bool
	Needs []bridges.Need
	// Consequence, if there is one, completes "This would …".
	Consequence string
	// Arguments are all of the call's, since code can hide in any of them.
	Arguments []bridges.Excerpt
	// OnShown, if set, is called once the question is before the artist.
	OnShown func()
	// Stands says why a yes would no longer let the call run.
	Stands func() error
	// Outcome gets nil or an error once the call has made use of a yes.
	Outcome <-chan error
}

// consent is a call's dealings with the artist. Its parts share it.
type consent struct {
	// request is set if the call came through request_permission.
	request *request
	outcome chan error
	// agreed is the consequence that the artist has said yes to, with the document that it was for.
	agreed string

	mu      sync.Mutex
	unmet   []bridges.Need
	permits []bridges.Need
	// targets are the paths that were refused, by the key of their need.
	targets map[string]string
	// changed is set once the call has changed a document, after which it must not start again.
	changed bool
}

func newConsent(request *request) *consent {
	return &consent{request: request, targets: map[string]string{}}
}

// lack notes rights that the call turned out not to have.
func (s *consent) lack(needs ...bridges.Need) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, need := range needs {
		if !hasKey(s.unmet, need.Key) && !hasKey(s.permits, need.Key) {
			s.unmet = append(s.unmet, need)
		}
	}
}

func hasKey(needs []bridges.Need, key string) bool {
	return slices.ContainsFunc(needs, func(need bridges.Need) bool { return need.Key == key })
}

func (s *consent) takeUnmet() (needs []bridges.Need) {
	s.mu.Lock()
	defer s.mu.Unlock()
	needs, s.unmet = s.unmet, nil
	return needs
}

func (s *consent) permitted() []bridges.Need {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.permits)
}

func (s *consent) noteChange() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.changed = true
}

func (s *consent) hasChanged() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

// report tells whoever said yes what came of it.
func (s *consent) report(err error) {
	if s.outcome != nil {
		s.outcome <- err
		s.outcome = nil
	}
}

// runAsking runs the handler, and again after each yes from the artist.
func (c *Call) runAsking(ctx context.Context) (Result, error) {
	for {
		result, err := c.attempt(ctx)
		needs, consequence := c.consent.takeUnmet(), consequenceOf(err)
		if err == nil || c.consent.hasChanged() || bridges.KindOf(err) == bridges.Failed || errors.Is(err, bridges.ErrUnknownOutcome) || ctx.Err() != nil {
			needs, consequence = nil, ""
		}
		switch {
		case consequence != "" && c.asksToConfirm():
			needs = c.stillLacking()
		case consequence == "" && needs != nil && c.asksFor(needs):
			needs, consequence = c.lookAhead(ctx, needs)
		case consequence == "" && needs != nil:
			return result, c.offer(err, needs)
		default:
			c.consent.report(cmp.Or(err, result.err()))
			return result, err
		}
		c.consent.report(notCovered(needs, consequence))
		if err := c.ask(ctx, needs, consequence); err != nil {
			return Result{}, err
		}
	}
}

// notCovered tells whoever said yes what the next question is about.
func notCovered(needs []bridges.Need, consequence string) error {
	var news []string
	for _, need := range needs {
		news = append(news, need.What+" needs your permission.")
		consequence = cmp.Or(consequence, need.Consequence)
	}
	if consequence != "" {
		news = append(news, "It would now "+consequence+".")
	}
	return fmt.Errorf("it asks again, since this is not what you were shown. %s", strings.Join(slices.Compact(news), " "))
}

// attempt runs the handler once. Where the artist confirms, it first finds out what is at stake now.
func (c *Call) attempt(ctx context.Context) (Result, error) {
	byModel := c.arguments["confirm"] == true && !c.policy.AskBeforeConfirm && !c.Caller().Attended
	// A request shows the consequence too. One that comes to light only after the yes is asked about again.
	c.confirmed = byModel && c.consent.request == nil
	if c.confirmed {
		c.RelyOn("confirm", modelConfirms)
	}
	result, err := c.runHandler(ctx)
	if consequence := consequenceOf(err); !c.confirmed && consequence != "" && c.inDocument(consequence) == c.consent.agreed {
		c.confirmed = true
		return c.runHandler(ctx)
	}
	return result, err
}

func consequenceOf(err error) string {
	if reported, ok := errors.AsType[*bridges.Error](err); ok && reported.Kind == bridges.Unconfirmed {
		return reported.Message
	}
	return ""
}

func (c *Call) inDocument(text string) string {
	here := c.Instance()
	return fmt.Sprintf("%s\x00%s\x00%s\x00%s", here.ID, here.Opening, here.Document, text)
}

// stillLacking returns what the call was refused for, so that one question covers that and its consequence.
func (c *Call) stillLacking() []bridges.Need {
	if c.consent.request != nil && !c.consent.request.asked {
		c.consent.lack(c.consent.request.needs...)
	}
	return c.consent.takeUnmet()
}

func (c *Call) asksToConfirm() bool {
	return c.consent.request != nil || c.Caller().Attended || c.policy.AskBeforeConfirm && c.arguments["confirm"] == true
}

func isFolder(need bridges.Need) bool { return need.Grant == bridges.AllowedFolders }

// asksFor reports whether the call puts these needs before the artist, and is not refused for them.
func (c *Call) asksFor(needs []bridges.Need) bool {
	isCode := func(need bridges.Need) bool { return !isFolder(need) && need.Grant != bridges.CaptureDevices }
	caller, _ := c.catalogue.asNow(c.Caller())
	switch {
	case c.Profile() == RawPython && !slices.ContainsFunc(needs, isFolder):
		return c.policy.AskBeforePython
	case caller.Attended && !slices.ContainsFunc(needs, isCode):
		caller.Ceiling = ""
	case c.consent.request == nil:
		return false
	}
	return mayRequest(c.catalogue.Policy(), caller) == nil
}

// askMidway asks at once for a call that has changed something already, and so cannot start again. True is a yes.
func (c *Call) askMidway(ctx context.Context) (bool, error) {
	if !c.consent.hasChanged() {
		return false, nil
	}
	needs := c.consent.takeUnmet()
	if needs == nil || !c.asksFor(needs) {
		return false, nil
	}
	c.consent.report(nil)
	err := c.ask(ctx, needs, "")
	return err == nil, err
}

func (c *Call) ask(ctx context.Context, needs []bridges.Need, consequence string) error {
	artist, s := c.catalogue.options.Artist, c.consent
	if artist == nil {
		return Refuse(errors.New("the artist must answer, and cannot be asked; nothing ran"))
	}
	for _, need := range needs {
		consequence = cmp.Or(consequence, need.Consequence)
	}
	outcome := make(chan error, 1)
	question := Question{
		Caller: c.Caller(), Tool: c.tool.Name, Instance: c.Instance().Brief(), Again: s.agreed != "" || s.permitted() != nil,
		Needs: needs, Consequence: consequence, Arguments: excerptsOf(withoutCallFields(c.arguments)), Outcome: outcome,
		Stands: func() error { return c.stillAsks(needs) },
	}
	if sizeOf(question) > maxShownBytes {
		return Refuse(fmt.Errorf("the artist must read this call first, and it is over %d MiB. Split it; nothing ran", maxShownBytes>>20))
	}
	if s.request != nil {
		question.Requested, question.Reason = true, s.request.reason
		if !s.request.asked {
			question.ID, s.request.asked = s.request.id, true
		}
	}
	agreed := c.inDocument(consequence)
	question.OnShown = func() {
		c.Progress(0, "Waiting for the artist to answer in Patchbay's panel")
		// A program expects its result, as do the clients of someone who reads all code first.
		if !c.invocation.Unpaged && (question.Requested || needs == nil || c.Caller().Attended) {
			c.Detach()
		}
	}
	if err := artist.Ask(ctx, question); err != nil {
		return &notAllowed{err}
	}
	c.Progress(0, "The artist allowed it")
	if s.outcome = outcome; consequence != "" {
		s.agreed = agreed
	}
	s.permit(needs)
	return nil
}

// notAllowed is a refusal that keeps its cause.
type notAllowed struct{ cause error }

func (e *notAllowed) Error() string { return e.cause.Error() }

func (e *notAllowed) Unwrap() []error { return []error{e.cause, bridges.ErrNotRun} }

// stillAsks says why a question about these needs has lost its point.
func (c *Call) stillAsks(needs []bridges.Need) error {
	if err := c.job.lapsed(); err != nil {
		return err
	}
	if c.Instance().State == bridges.Gone {
		return fmt.Errorf("%s has closed", c.Instance().ID)
	}
	if needs != nil && !c.asksFor(needs) && c.Profile() != RawPython {
		return errors.New("the settings have changed, and it can no longer be asked for")
	}
	return nil
}
