package tools

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// keptJobs is how many finished jobs can still be read.
const keptJobs = 50

// JobInfo is a snapshot of a call that went on in the background.
type JobInfo struct {
	ID       string    `json:"job_id"`
	Tool     string    `json:"tool"`
	Client   string    `json:"-"`
	Started  time.Time `json:"-"`
	State    string    `json:"state"` // running, done or failed
	Progress float64   `json:"progress"`
	Message  string    `json:"message,omitempty"`
}

// job is a call's work. It is listed only once the call has returned without it.
type job struct {
	call    *Call
	stop    context.CancelCauseFunc
	grounds grounds
	detach  chan struct{}
	done    chan struct{}
	result  Result

	mu       sync.Mutex
	id       string
	listed   bool
	fraction float64
	message  string
}

func (j *job) identify() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.id == "" {
		j.id = newID()
	}
	return j.id
}

// JobID is the id that the call has, or will have if it becomes a job.
func (c *Call) JobID() string { return c.job.identify() }

// Resume starts work that an earlier hub left unfinished, as a job with its old id and no instance.
func (c *Catalogue) Resume(id, tool string, run func(context.Context, *Call) (Result, error)) {
	call := c.newCall(Caller{Name: "resumed"}, &Tool{Name: tool})
	call.tool.Handler.Run = func(ctx context.Context, call *Call, _ map[string]any) (Result, error) {
		// The work is resumed while the catalogue is still being filled, so the tool is looked up later.
		call.RelyOn("resumed", func(now Policy) error {
			declared, err := c.Tool(tool)
			if err != nil {
				return nil
			}
			return c.permit(declared, now, call.Caller())
		})
		return run(ctx, call)
	}
	call.start(context.Background(), id)
	c.jobs.add(call.job)
	c.options.OnChange()
}

func (j *job) end(result Result) {
	j.result = result
	close(j.done)
	j.call.catalogue.options.OnChange()
}

func (j *job) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (j *job) progress(fraction float64, message string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.fraction, j.message = fraction, message
	if j.listed {
		j.call.catalogue.options.OnChange()
	} else if notify := j.call.invocation.OnProgress; notify != nil {
		notify(fraction, message)
	}
}

func (j *job) info() JobInfo {
	j.mu.Lock()
	defer j.mu.Unlock()
	info := JobInfo{
		ID: j.id, Tool: j.call.tool.Name, Client: j.call.Caller().Name, Started: j.call.started,
		State: "running", Progress: j.fraction, Message: j.message,
	}
	if j.ended() {
		info.State, info.Progress = "done", 1
		if j.result.IsError {
			info.State = "failed"
		}
	}
	return info
}

// report is the job's own result once it has one, and until then how far it is.
func (j *job) report() Result {
	info := j.info()
	if info.State != "running" {
		return j.result
	}
	result, _ := JSON(struct {
		JobInfo
		Next string `json:"next"`
	}{info, "Still running; do not repeat the call. get_job waits for its result, and cancel_job stops it."})
	result.Status, result.Job = Running, info.ID
	return result
}

func (j *job) wait(ctx context.Context, limit time.Duration) Result {
	select {
	case <-j.done:
	case <-time.After(limit):
	case <-ctx.Done():
	}
	return j.report()
}

type jobs struct {
	mu  sync.Mutex
	all []*job
}

func (s *jobs) add(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.identify()
	j.mu.Lock()
	j.listed = true
	j.mu.Unlock()
	if oldest := slices.IndexFunc(s.all, (*job).ended); len(s.all) >= keptJobs && oldest >= 0 {
		s.all = slices.Delete(s.all, oldest, oldest+1)
	}
	s.all = append(s.all, j)
}

func (s *jobs) list() []*job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.all)
}

func (s *jobs) find(id string) (*job, error) {
	for _, j := range s.list() {
		if j.id == id {
			return j, nil
		}
	}
	return nil, fmt.Errorf("there is no job %.40q: the id is wrong, the job ended long ago, or Patchbay restarted. Check the document before repeating the call", id)
}

// Jobs returns the running and recent jobs, newest first.
func (c *Catalogue) Jobs() []JobInfo {
	var infos []JobInfo
	for _, j := range slices.Backward(c.jobs.list()) {
		infos = append(infos, j.info())
	}
	return infos
}

// CancelJob asks a job to stop.
func (c *Catalogue) CancelJob(id string) error {
	j, err := c.jobs.find(id)
	if err == nil {
		j.cancel()
	}
	return err
}

// Await returns the result of the job that a call became, or else the result itself. If ctx ends, the job is cancelled.
func (c *Catalogue) Await(ctx context.Context, result Result) Result {
	if result.Job == "" {
		return result
	}
	j, err := c.jobs.find(result.Job)
	if err != nil {
		return failure(err)
	}
	defer context.AfterFunc(ctx, j.cancel)()
	<-j.done
	return j.result
}
