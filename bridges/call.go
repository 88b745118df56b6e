package bridges

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

const (
	// A host already known to be blocked still gets this long to come back.
	minimumWait = time.Second
	// The bridge announces a start before it checks the deadline. With this long
	// for the announcement to arrive, silence proves that the request never ran.
	announceGrace = 250 * time.Millisecond
	// It passes in short waits, so that time in which the hub itself was frozen, and read nothing, counts as one at most.
	announceWaits = 10
	// How long a cancelled request gets to stop before its outcome counts as unknown.
	cancelGrace = 2 * time.Second
)

// Request asks a bridge to run one of its methods on the host's main thread.
type Request struct {
	Method      string
	Params      any
	Attachments [][]byte
	// Profile is enforced by the bridge.
	Profile string
	// Grants are the standing ones, and Permits the keys of needs that the artist has allowed for this call.
	Grants  []Grant
	Permits []string
	// Confirmed lets the method do what it would otherwise answer with an Unconfirmed error.
	Confirmed bool
	// Caller tells one connection from another, and Client is its name. A bridge knows by them who made what.
	Caller, Client string
	// Copier, if set, stores the safety copies that the method takes.
	Copier Copier
	// OnProgress, if set, receives the method's progress reports.
	OnProgress func(fraction float64, message string)
	// Writable, if set, vets a path that the method wants to write and returns it resolved.
	Writable func(path string) (string, error)
	// OnRely, if set, hears of each grant that the method goes on by, or would but for raw-python. Empty is raw-python alone.
	OnRely func(Grant)
	// Trusted, if set, reports whether a path lies in a folder whose code may run.
	Trusted func(path string) bool
}

// Reply is a method's result.
type Reply struct {
	Body        json.RawMessage
	Attachments [][]byte
	// Steps are the changes that it made to the document.
	Steps []Step
}

// ErrorKind is why a bridge did not finish a request. After any but Failed, nothing has changed.
type ErrorKind string

const (
	Refused ErrorKind = "refused"
	// Forbidden means that the request lacked a right.
	Forbidden ErrorKind = "forbidden"
	// Unconfirmed has a message that completes "This would …".
	Unconfirmed ErrorKind = "unconfirmed"
	Failed      ErrorKind = "failed"
)

// Error is one that a bridge reported.
type Error struct {
	Kind    ErrorKind
	Message string
	// Needs are the rights that it lacked.
	Needs []Need
}

func (e *Error) Error() string { return e.Message }

// KindOf is empty for an error that no bridge reported.
func KindOf(err error) ErrorKind {
	if reported, ok := errors.AsType[*Error](err); ok {
		return reported.Kind
	}
	return ""
}

// ChangedNothing reports whether a request that ended in err certainly left the document as it was.
func ChangedNothing(err error) bool {
	kind := KindOf(err)
	return kind != "" && kind != Failed || errors.Is(err, ErrNotRun)
}

var (
	// ErrNotRun marks a request that did not run and never will.
	ErrNotRun = errors.New("the call did not run and never will")
	// ErrUnknownOutcome marks a request that may have changed the document.
	ErrUnknownOutcome = errors.New("the call may or may not have taken effect, and was not sent again; check the document before repeating it")
)

// exchange is the one request that a bridge holds at a time.
type exchange struct {
	Request
	id      uint64
	started chan struct{}
	done    chan frame
}

// Call waits for its turn, then runs the request at most once.
func (i *Instance) Call(ctx context.Context, request Request) (Reply, error) {
	// Another protocol's bridge could overlook that a request is unconfirmed.
	if info := i.Info(); info.Protocol != Protocol || !info.Can(request.Method) {
		return Reply{}, fmt.Errorf("%s runs the bridge of another Patchbay release. Ask the artist to open Patchbay's panel, which says how to reload it; %w", i.id, ErrNotRun)
	}
	asked := time.Now()
	if err := i.takeTurn(ctx, asked); err != nil {
		return Reply{}, err
	}
	startBy := i.deadline(asked)
	ex := &exchange{Request: request, started: make(chan struct{}), done: make(chan frame, 1)}
	i.mu.Lock()
	i.lastID++
	ex.id, i.current = i.lastID, ex
	i.mu.Unlock()

	err := i.send(frame{
		Type: "request", ID: ex.id, Method: request.Method, Params: request.Params, Profile: request.Profile, Confirmed: request.Confirmed,
		Grants: request.Grants, Permits: request.Permits,
		Caller: request.Caller, Client: request.Client, StartBy: float64(startBy.UnixMilli()) / 1000, attachments: request.Attachments,
	})
	if err != nil {
		i.withdraw(ex)
		return Reply{}, fmt.Errorf("%s: %w; %w", i.id, err, ErrNotRun)
	}
	return i.await(ctx, ex, startBy)
}

// deadline is when a call gives up on starting. It moves on while the queue does.
func (i *Instance) deadline(asked time.Time) time.Time {
	i.mu.Lock()
	defer i.mu.Unlock()
	deadline := i.lastAlive.Add(i.registry.options.Patience)
	if earliest := asked.Add(minimumWait); deadline.Before(earliest) {
		return earliest
	}
	return deadline
}

func (i *Instance) takeTurn(ctx context.Context, asked time.Time) error {
	for ctx.Err() == nil && !isClosed(i.gone) && time.Now().Before(i.deadline(asked)) {
		select {
		case i.turn <- struct{}{}:
			return nil
		case <-time.After(time.Until(i.deadline(asked))):
		case <-ctx.Done():
		case <-i.gone:
		}
	}
	return i.notRun(ctx)
}

func (i *Instance) await(ctx context.Context, ex *exchange, startBy time.Time) (Reply, error) {
	expiry := time.NewTimer(time.Until(startBy))
	defer expiry.Stop()
	cancelled, waits := ctx.Done(), 0
	for {
		select {
		case f := <-ex.done:
			return i.outcome(ctx, f)
		case <-cancelled:
			cancelled, waits = nil, 0
			_ = i.send(frame{Type: "cancel", ID: ex.id})
			expiry.Reset(cancelGrace)
		case <-expiry.C:
			waits++
			if waits <= announceWaits && !isClosed(ex.started) {
				expiry.Reset(announceGrace / announceWaits)
				continue
			}
			if i.withdraw(ex) {
				_ = i.send(frame{Type: "cancel", ID: ex.id}) // In case the clock is set back.
				return Reply{}, i.notRun(ctx)
			}
			if cancelled == nil {
				return Reply{}, fmt.Errorf("cancelled, but %s is still working on it: %w", i.id, ErrUnknownOutcome)
			}
		case <-i.gone:
			select {
			case f := <-ex.done:
				return i.outcome(ctx, f)
			default:
				return Reply{}, fmt.Errorf("%s is gone (it quit or crashed during the call): %w", i.id, ErrUnknownOutcome)
			}
		}
	}
}

func (i *Instance) outcome(ctx context.Context, f frame) (Reply, error) {
	switch {
	case f.Type == "skipped":
		return Reply{}, i.notRun(ctx)
	case f.Error != "":
		return Reply{}, &Error{Kind: f.Kind, Message: f.Error, Needs: f.Needs}
	}
	return Reply{Body: f.Body, Attachments: f.attachments, Steps: f.Steps}, nil
}

// withdraw frees the turn if the request has not started, and reports whether it did.
func (i *Instance) withdraw(ex *exchange) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.current != ex || isClosed(ex.started) {
		return false
	}
	i.current = nil
	<-i.turn
	return true
}

// advance applies a frame about the current request. Frames about withdrawn ones are dropped.
func (i *Instance) advance(f frame) {
	i.mu.Lock()
	ex := i.current
	if ex == nil || ex.id != f.ID {
		i.mu.Unlock()
		return
	}
	switch f.Type {
	case "started":
		if !isClosed(ex.started) {
			close(ex.started)
		}
		i.lastAlive = time.Now()
	case "reply", "skipped":
		i.current, i.lastAlive = nil, time.Now()
		ex.done <- f
		<-i.turn
	}
	i.mu.Unlock()

	switch {
	case f.Type == "progress" && ex.OnProgress != nil:
		ex.OnProgress(f.Fraction, f.Name)
	case f.Type == "relies" && ex.OnRely != nil:
		ex.OnRely(Grant(f.Name))
	case f.Type == "writable":
		path, err := "", errors.New("this call may not write files")
		if ex.Writable != nil {
			path, err = ex.Writable(f.Path)
		}
		i.answer(f, path, err)
	case f.Type == "trusted" && ex.Trusted != nil && ex.Trusted(f.Path):
		i.answer(f, f.Path, nil)
	case f.Type == "trusted":
		i.answer(f, "", nil)
	case f.Type == "copy" && ex.Copier == nil:
		i.answer(f, "", nil)
	case f.Type == "copy":
		folder, err := ex.Copier.Begin(CopyReason(f.Name))
		i.answer(f, folder, err)
	case f.Type == "copied" && ex.Copier != nil:
		var copied Copied
		err := json.Unmarshal(f.Body, &copied)
		if err == nil {
			err = ex.Copier.Finish(copied)
		}
		i.answer(f, "", err)
	}
}

func (i *Instance) answer(question frame, path string, err error) {
	answer := frame{Type: question.Type, ID: question.ID, Path: path}
	if err != nil {
		answer.Error = err.Error()
	}
	_ = i.send(answer)
}

func (i *Instance) notRun(ctx context.Context) error {
	reason := "is stalled: it is not responding (a dialog, a long operation or a minimised window). Ask the artist to check it, then try again"
	switch state := i.Info().State; {
	case ctx.Err() != nil:
		return fmt.Errorf("cancelled: %w", ErrNotRun)
	case state == Gone:
		reason = "is gone (it quit or crashed). Ask the artist to start it again"
	case state == Busy:
		reason = "is busy with an earlier call. Wait for that call or cancel its job, then try again"
	}
	return fmt.Errorf("%s %s; %w", i.id, reason, ErrNotRun)
}
