// Package permissions tests standing grants and requests, from an assistant's refusal to the artist's answer.
package permissions

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

// desk is a computer under default settings, and an assistant.
type desk struct {
	*rig.Client
	t   *testing.T
	rig *rig.Rig
}

func open(t *testing.T, simulated string) desk {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.Offer("python3", rig.Python37(t))
	r.Serve("--mock", simulated)
	return desk{r.Client(), t, r}
}

// run is a subtest with a new conversation and default settings.
func (d desk) run(name string, test func(desk)) {
	d.t.Run(name, func(t *testing.T) {
		d.rig.Settings("{}")
		inner := desk{d.rig.Client().For(t), t, d.rig}
		defer inner.Process.Crash()
		test(inner)
	})
}

var (
	refusalID = regexp.MustCompile(`request_permission with id "(\w+)"`)
	waitingID = regexp.MustCompile(`(?m)^Request (\w+):`)
)

// refusal returns the id of a call that must be refused with one.
func (d desk) refusal(tool string, arguments any, texts ...string) string {
	d.t.Helper()
	return refusalID.FindStringSubmatch(d.Refused(tool, arguments, append(texts, "request_permission with id")...).Is("refused").Text)[1]
}

// request has a call refused and asks about it. It returns the request's id and the job that waits.
func (d desk) request(tool string, arguments any, texts ...string) (string, rig.Result) {
	d.t.Helper()
	id := d.refusal(tool, arguments, texts...)
	job := d.Try("request_permission", rig.Args{"id": id, "reason": "It is <b>needed</b> for the shot"}).Is("running")
	d.waiting("Request " + id)
	return id, job
}

// waiting returns the id of the first request once the list shows each text.
func (d desk) waiting(texts ...string) (id string) {
	d.t.Helper()
	var list string
	defer func() {
		if id == "" {
			d.t.Logf("the list is:\n%s", list)
		}
	}()
	rig.Eventually(d.t, fmt.Sprint("a request with ", texts), func() bool {
		list = d.rig.Run("permissions", "list")
		return waitingID.MatchString(list) && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(list, text) })
	})
	return waitingID.FindStringSubmatch(list)[1]
}

// result is that of a job, which must not still be waiting for an answer.
func (d desk) result(job rig.Result) rig.Result {
	d.t.Helper()
	result := d.Try("get_job", rig.Args{"job_id": job.JobID(), "wait_seconds": 40})
	if result.JobID() != "" {
		d.t.Fatalf("the job has not ended:\n%s\n%s", result.Text, d.rig.Run("permissions", "list"))
	}
	return result
}

func (d desk) nothingWaits() {
	d.t.Helper()
	rig.Eventually(d.t, "no request to wait", func() bool { return strings.HasPrefix(d.rig.Run("permissions", "list"), "No request") })
}

// once gets a refused call allowed, after a card that shows each text, and returns its result. One answer must do.
func (d desk) once(tool string, arguments any, shown ...string) rig.Result {
	d.t.Helper()
	id, job := d.request(tool, arguments)
	d.waiting(shown...)
	d.rig.Run("permissions", "allow", id)
	return d.result(job).Is("ran")
}

// python is code that the artist has read and allowed.
func (d desk) python(tool, argument, code string) string {
	d.t.Helper()
	return d.once(tool, rig.Args{argument: code}).Text
}

func (d desk) path(name string) string { return filepath.Join(d.rig.UserHome, name) }

// trace is Python that leaves a file of that name in the user's home folder.
func (d desk) trace(name string) string {
	return fmt.Sprintf("open(__import__('os').path.expanduser('~/%s'), 'w').close()", name)
}

func (d desk) has(name string, want bool) {
	d.t.Helper()
	if _, err := os.Stat(d.path(name)); (err == nil) != want {
		d.t.Fatalf("%s should exist: %v; but: %v", name, want, err)
	}
}

// script writes a Nuke script whose callback leaves a trace.
func (d desk) script(name, trace string) rig.Args {
	text := "Constant {\n name plate\n}\nBlur {\n size 4\n onCreate {" + d.trace(trace) + "}\n name soft\n}\n"
	return rig.Args{"path": d.rig.Write(name, text), "confirm": true}
}

const shader = "out vec4 colour;\nvoid main() { colour = vec4(vUV.st, 0.25, 1.0); }"
