package blender

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

const (
	quickestPoll = 5 * time.Millisecond
	slowestPoll  = 250 * time.Millisecond
)

var errCrashed = errors.New("the second Blender, which does this work, crashed; the open scene is unharmed")

// task is work that Blender's bridge gives to a second Blender, so that the first stays free.
type task[Arguments, Result any] struct {
	start tools.Method[taskRequest[Arguments], string]
}

type taskRequest[Arguments any] struct {
	Arguments Arguments `json:"arguments"`
}

// newTask declares a function of the second Blender, and the method start_NAME that checks and starts it.
func newTask[Arguments, Result any](name string) task[Arguments, Result] {
	bridges.Declare(bridges.Signature{Host: ID, Name: "tasks." + name, IsOperation: true, Params: reflect.TypeFor[Arguments]()})
	return task[Arguments, Result]{tools.NewMethod[taskRequest[Arguments], string](ID, "start_"+name)}
}

type taskID struct {
	Task string `json:"task"`
}

type taskReport struct {
	// Within is how far the present piece of the work is, and Share is that piece's part of the whole.
	Fraction, Within, Share float64
	Message, Crashed        string
	Result                  json.RawMessage
}

type deliveryRequest struct {
	taskID
	// Destinations are whole paths, by the names that the task gave its files.
	Destinations map[string]string `json:"destinations"`
}

var (
	readTaskReport = tools.NewMethod[taskID, taskReport](ID, "task_report")
	deliverFiles   = tools.NewMethod[deliveryRequest, struct{}](ID, "deliver_files")
	endTask        = tools.NewMethod[taskID, struct{}](ID, "end_task")
)

// taskRun is a task that was started. Its files last until end.
type taskRun struct {
	taskID
	call     *tools.Call
	pictures [][]byte
}

// run starts the task and waits for its result. Whatever it returns, call end.
func (t task[Arguments, Result]) run(ctx context.Context, call *tools.Call, arguments Arguments) (work *taskRun, result Result, err error) {
	work = &taskRun{call: call}
	// The id must arrive even after a cancellation, or nobody could end the task.
	work.Task, err = t.start.Call(context.WithoutCancel(ctx), call, taskRequest[Arguments]{arguments})
	if err == nil {
		err = work.wait(ctx, &result)
	}
	return work, result, err
}

func (r *taskRun) wait(ctx context.Context, result any) error {
	call, started := r.call, time.Now()
	for told := -1.0; ; {
		select {
		case <-time.After(min(max(time.Since(started)/40, quickestPoll), slowestPoll)):
		case <-ctx.Done():
			return ctx.Err()
		}
		report, pictures, err := readTaskReport.Exchange(ctx, call, r.taskID)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, bridges.ErrNotRun) && call.Instance().State != bridges.Gone:
			// The artist has a dialog open; the work goes on regardless.
		case err != nil:
			return err
		case report.Crashed != "":
			return fmt.Errorf("%w. Its last output:\n%s", errCrashed, report.Crashed)
		case report.Result != nil:
			r.pictures = pictures
			return json.Unmarshal(report.Result, result)
		case report.Message != "" && report.Fraction+report.Within*report.Share > told:
			told = report.Fraction + report.Within*report.Share
			call.Progress(told, report.Message)
		}
	}
}

// deliver moves the task's files into place. To replace any, the bridge asks for confirm.
func (r *taskRun) deliver(ctx context.Context, destinations map[string]string) error {
	_, err := deliverFiles.Call(ctx, r.call, deliveryRequest{r.taskID, destinations})
	return err
}

// end stops the work if it still runs, and frees its files.
func (r *taskRun) end() {
	if r.Task != "" {
		r.call.Halt(r.Task)
		endTask.Insist(r.call, r.taskID)
	}
}
