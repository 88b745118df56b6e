package historytools

import (
	"context"
	"sync"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/history"
	"patchbay/mcp/tools"
)

// settleAfter lets a quick run of edits go by first.
const settleAfter = 1500 * time.Millisecond

// Settler copies a document once its assistant pauses, where that takes no time that anyone would notice.
// So a crash keeps the assistant's work too, and a step can be gone back to after the host's undo has forgotten it.
type Settler struct {
	Catalogue *tools.Catalogue

	mu     sync.Mutex
	timers map[string]*time.Timer
}

// NoteStep starts the wait for an instance afresh.
func (s *Settler) NoteStep(ctx context.Context, instance string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if waiting := s.timers[instance]; waiting != nil {
		waiting.Reset(settleAfter)
		return
	}
	if s.timers == nil {
		s.timers = map[string]*time.Timer{}
	}
	s.timers[instance] = time.AfterFunc(settleAfter, func() {
		s.mu.Lock()
		delete(s.timers, instance)
		s.mu.Unlock()
		s.settle(ctx, instance)
	})
}

func (s *Settler) settle(ctx context.Context, instance string) {
	call, err := s.Catalogue.InternalCall(tools.Caller{Ceiling: tools.Safe}, instance)
	if err != nil || ctx.Err() != nil {
		return
	}
	info := call.Instance()
	if !info.Can(bridges.CanCopy) || info.State != bridges.Ready || !call.History().CopiesUnnoticed(info.Greeting) {
		return
	}
	_, _ = call.History().Keep(info.Greeting, history.Copy{}, func(folder string) (*bridges.Copied, error) {
		return saveCopy.Call(ctx, call, saveRequest{folder, true})
	})
}
