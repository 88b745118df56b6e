package approvals

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

const (
	maxWaiting = 16
	// These bound what comes through request_permission. A request that the artist allows does not count.
	maxWaitingPerCaller = 4
	maxPerMinute        = 8
	maxDenials          = 3

	keptDenials = 1024
)

// Denial is a no that still stands.
type Denial struct {
	ID, Tool string
	Caller   tools.Caller

	topic     [sha256.Size]byte
	requested bool
}

// limits keep an assistant from wearing the artist down.
type limits struct {
	denials []Denial
	recent  []asked
}

type asked struct {
	id   string
	time time.Time
}

var cosmetic = regexp.MustCompile(`(?m)(^|\s)(#|//).*$|\s`)

// topicOf is the same for requests that differ only in their reason, comments or spacing, or that need the same grant.
func topicOf(request Request) [sha256.Size]byte {
	var text []byte
	for _, need := range request.Needs {
		text = fmt.Appendln(text, need.Grant, need.Folder)
		if need.Grant == "" || need.Grant == bridges.TrustedFolders || need.Grant == bridges.CustomShaders {
			text = append(text, need.What...)
			for _, excerpt := range need.Shown {
				text = append(text, cosmetic.ReplaceAllString(excerpt.Text, "")...)
			}
		}
	}
	if request.Needs == nil {
		text = fmt.Append(text, request.Instance.ID, request.Consequence)
	}
	return sha256.Sum256(text)
}

func (l *limits) admit(request Request, waiting []Request) error {
	topic, denied, own := topicOf(request), 0, 0
	for _, denial := range l.denials {
		if denial.Caller.ID == request.Caller.ID && denial.topic == topic {
			return fmt.Errorf("%w. They said no to it earlier in this conversation, and only they can take that back, on the Security page", tools.ErrDenied)
		} else if denial.Caller.ID == request.Caller.ID && denial.requested {
			denied++
		}
	}
	for _, other := range waiting {
		if other.Caller.ID == request.Caller.ID && other.Requested {
			own++
		}
	}
	l.recent = slices.DeleteFunc(l.recent, func(each asked) bool { return time.Since(each.time) >= time.Minute })
	switch {
	case len(waiting) >= maxWaiting || request.Requested && own >= maxWaitingPerCaller:
		return errors.New("too many requests are waiting for the artist already, so this one was not shown; nothing ran. Wait for their answers")
	case !request.Requested:
		return nil
	case denied >= maxDenials:
		return fmt.Errorf("the artist has said no %d times in this conversation, so they are not asked again; nothing ran. Only they can take that back, on the Security page", denied)
	case len(l.recent) >= maxPerMinute:
		return errors.New("too many requests were made in the last minute, so this one was not shown; nothing ran. Wait, and ask only for what the work needs")
	}
	l.recent = append(l.recent, asked{request.ID, time.Now()})
	return nil
}

func (q *Queue) note(request Request, allowed bool) {
	defer q.options.OnChange()
	q.mu.Lock()
	defer q.mu.Unlock()
	l := &q.limits
	if allowed {
		l.recent = slices.DeleteFunc(l.recent, func(each asked) bool { return each.id == request.ID })
	} else {
		l.denials = append(l.denials[max(0, len(l.denials)-keptDenials+1):], Denial{request.ID, request.Tool, request.Caller, topicOf(request), request.Requested})
	}
}

// Denials returns each no that still stands, oldest first.
func (q *Queue) Denials() []Denial {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.limits.denials)
}

// Forget takes back one no, by its request's id, or all that a caller got. It reports whether there was any.
func (q *Queue) Forget(id string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := len(q.limits.denials)
	q.limits.denials = slices.DeleteFunc(q.limits.denials, func(denial Denial) bool { return denial.ID == id || denial.Caller.ID == id })
	return len(q.limits.denials) < before
}
