package history

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"patchbay/bridges"
	"patchbay/bridges/atomicfile"
)

const (
	picturesFolder = "pictures"
	// A log that outgrows this loses its older half. That is some thousands of steps.
	maxLogBytes = 2 << 20
)

// Step is one change to a document.
type Step struct {
	bridges.Step
	Time time.Time `json:"time"`
	// Client is who made it, and Words what it did, as in "moved 3 objects".
	Client string `json:"client"`
	Words  string `json:"words"`
	// Process made it. Work can outlive its process, and an undo history cannot.
	Process int `json:"process"`
	// Restored is the id of the copy that it put back, if it did.
	Restored string `json:"restored,omitempty"`

	// Undone is set if a later step took it back.
	Undone bool `json:"-"`
	// Picture is the file of a small JPEG, if there is one.
	Picture string `json:"-"`
}

// Sentence says who did what.
func (s Step) Sentence() string { return clientTitle(s.Client) + " " + s.Words }

// clientTitle writes a name such as claude-code or gemini-cli-mcp-client as people do.
func clientTitle(name string) string {
	if name != strings.ToLower(name) || strings.Contains(name, " ") {
		return name
	}
	words := strings.Split(strings.TrimSuffix(strings.TrimSuffix(name, "-client"), "-mcp"), "-")
	for i, word := range words {
		words[i] = cases.Title(language.English).String(word)
		if word == "ai" || word == "cli" {
			words[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(words, " ")
}

func (d *document) stepsFile() string { return filepath.Join(d.folder, "steps.jsonl") }

func (d *document) pictureFile(step string) string {
	return filepath.Join(d.folder, picturesFolder, filepath.Base(step)+".jpg")
}

// Log adds a step that an instance has just made.
func (s *Store) Log(instance bridges.Greeting, step Step) {
	defer s.lock()()
	defer s.options.OnChange()
	if step.Opening != instance.Opening { // A script went on to open another document.
		return
	}
	d, err := s.begin(instance)
	if err == nil {
		step.Time, step.Process = time.Now(), instance.PID
		d.latest, d.changed = step, step.Time
		err = d.append(step)
	}
	logFailure(err)
}

func (d *document) append(step Step) error {
	line, _ := json.Marshal(step)
	log, err := os.OpenFile(d.stepsFile(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// The line break comes first, so that a line that a crash cut short spoils no other.
	_, err = log.Write(append([]byte("\n"), line...))
	info, _ := log.Stat()
	log.Close()
	if err != nil || info == nil || info.Size() <= maxLogBytes {
		return err
	}
	steps := d.steps()
	var shorter []byte
	for _, each := range steps[len(steps)/2:] {
		line, _ := json.Marshal(each)
		shorter = append(append(shorter, '\n'), line...)
	}
	for _, each := range steps[:len(steps)/2] {
		_ = os.Remove(d.pictureFile(each.ID))
	}
	return atomicfile.Write(d.stepsFile(), shorter)
}

func (d *document) steps() (steps []Step) {
	log, _ := os.ReadFile(d.stepsFile())
	pictures, _ := os.ReadDir(filepath.Join(d.folder, picturesFolder))
	pictured := map[string]bool{}
	for _, picture := range pictures {
		pictured[picture.Name()] = true
	}
	for line := range bytes.Lines(log) {
		var step Step
		if json.Unmarshal(line, &step) != nil {
			continue
		}
		if pictured[step.ID+".jpg"] {
			step.Picture = d.pictureFile(step.ID)
		}
		steps = append(steps, step)
	}
	return steps
}

// Steps returns a document's, oldest first.
func (s *Store) Steps(id string) (all []Step) {
	defer s.lock()()
	s.lineage(s.withID(id), func(d *document, inherits func(time.Time) bool) {
		all = append(slices.DeleteFunc(d.steps(), func(step Step) bool { return !inherits(step.Time) }), all...)
	})
	places := map[string]int{}
	for i, step := range all {
		places[step.ID] = i
		if undone, known := places[step.Undid]; known {
			all[undone].Undone, all[i].Words = true, "undid “"+all[undone].Words+"”"
		}
	}
	return all
}

// Latest returns the last step made in an instance's document since the hub started, or a blank.
func (s *Store) Latest(instance bridges.Greeting) Step {
	defer s.lock()()
	if d := s.follow(instance); d != nil && d.latest.Opening == instance.Opening {
		return d.latest
	}
	return Step{}
}

// Illustrate gives an instance's latest step a picture, if it is recent and has none.
func (s *Store) Illustrate(instance bridges.Greeting, thumbnail []byte) {
	defer s.lock()()
	d := s.follow(instance)
	if d == nil || d.latest.Picture != "" || time.Since(d.latest.Time) > time.Minute {
		return
	}
	d.latest.Picture = d.pictureFile(d.latest.ID)
	_ = os.MkdirAll(filepath.Dir(d.latest.Picture), 0o700)
	logFailure(os.WriteFile(d.latest.Picture, thumbnail, 0o600))
}
