package approvals

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

func newQueue() *Queue { return New(Options{OnRequest: func(Request) {}, OnChange: func() {}}) }

func python(caller, code string, requested bool) tools.Question {
	return tools.Question{
		Caller: tools.Caller{ID: caller}, Requested: requested, Stands: func() error { return nil },
		Needs: []bridges.Need{{What: "Running this code", Shown: []bridges.Excerpt{{Text: code}}}},
	}
}

// put returns once the question waits or has been turned away.
func put(ctx context.Context, queue *Queue, question tools.Question) <-chan error {
	ended := make(chan error, 1)
	go func() { ended <- queue.Ask(ctx, question) }()
	synctest.Wait()
	return ended
}

func turnedAway(t *testing.T, ended <-chan error, why string) {
	t.Helper()
	select {
	case err := <-ended:
		if err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("want %q, got %v", why, err)
		}
	default:
		t.Errorf("it is waiting, in spite of %q", why)
	}
}

func TestNoAnswerMeansNo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := newQueue()
		withdrawn, withdraw := context.WithCancel(t.Context())
		first := put(withdrawn, queue, python("a", "0", false))
		var others []<-chan error
		for range maxWaiting - 1 {
			others = append(others, put(t.Context(), queue, python("a", "1", false)))
		}
		turnedAway(t, put(t.Context(), queue, python("b", "2", false)), "too many")
		withdraw()
		if err := <-first; err == nil || len(queue.Waiting()) != maxWaiting-1 {
			t.Errorf("a withdrawn call gave %v and left %d waiting", err, len(queue.Waiting()))
		}
		late, began := queue.Waiting()[0].ID, time.Now()
		for _, ended := range others {
			if err := <-ended; err == nil || time.Since(began) != answerWithin {
				t.Errorf("after %v: %v", time.Since(began), err)
			}
		}
		if _, err := queue.Answer(late, Once); err == nil || len(queue.Waiting()) > 0 {
			t.Error("a late answer was taken")
		}
	})
}

func TestANoSticks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := newQueue()
		deny := func(caller, code string) {
			ended := put(t.Context(), queue, python(caller, code, true))
			if _, err := queue.Answer(queue.Waiting()[0].ID, No); err != nil || !errors.Is(<-ended, tools.ErrDenied) {
				t.Fatal(err)
			}
		}
		deny("a", "wipe(all)")
		turnedAway(t, put(t.Context(), queue, python("a", "# harmless\nwipe( all )  # really", true)), "said no to it earlier")
		deny("b", "wipe(all)")
		deny("a", "wipe(most)")
		deny("a", "wipe(some)")
		turnedAway(t, put(t.Context(), queue, python("a", "look()", true)), "said no 3 times")
		queue.Forget(queue.Denials()[0].ID)
		deny("a", "wipe(all)")
	})
}

func TestRequestsAreRateLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := newQueue()
		for range 3 * maxPerMinute {
			ended := put(t.Context(), queue, python("a", "work()", true))
			if _, err := queue.Answer(queue.Waiting()[0].ID, Once); err != nil || <-ended != nil {
				t.Fatalf("what the artist allows must not count: %v", err)
			}
		}
		ctx, withdraw := context.WithCancel(t.Context())
		for range maxWaitingPerCaller {
			put(ctx, queue, python("a", "work()", true))
		}
		turnedAway(t, put(ctx, queue, python("a", "more()", true)), "waiting")
		// Connecting again, or withdrawing, earns nothing.
		for i := range maxPerMinute - maxWaitingPerCaller {
			put(ctx, queue, python(fmt.Sprint(i), "work()", true))
		}
		withdraw()
		turnedAway(t, put(t.Context(), queue, python("new", "work()", true)), "last minute")
		time.Sleep(time.Minute)
		if put(t.Context(), queue, python("new", "work()", true)); len(queue.Waiting()) != 1 {
			t.Error("the limit did not pass")
		}
	})
}

func TestAYesCountsOnlyWhileTheCallWouldStillRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, question := newQueue(), python("a", "work()", true)
		var lapsed error
		question.Stands = func() error { return lapsed }
		ended := put(t.Context(), queue, question)
		if _, err := queue.Answer(queue.Waiting()[0].ID, Always); err == nil || len(queue.Waiting()) != 1 {
			t.Errorf("Python was allowed for good: %v", err)
		}
		lapsed = errors.New("revoked")
		if said, err := queue.Answer(queue.Waiting()[0].ID, Once); err == nil || <-ended == nil {
			t.Errorf("before any review, the artist was told %q", said)
		}
		queue.Leave("gone")
		turnedAway(t, put(t.Context(), queue, python("gone", "work()", true)), "has gone")
	})
}
