package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"

	"patchbay/bridges"
	"patchbay/mcp/history"
)

// Wording is how the history tells of the steps that a call makes next.
type Wording struct {
	// Verb is what is done to the things that they change, as "moved". The default is "changed".
	Verb string
	// Deeds are what else they do, as "changed the world".
	Deeds []string
	// Restored is set if they put a copy back.
	Restored *history.Copy
}

// Word says how the history tells of the call's next steps.
func (c *Call) Word(wording Wording) { c.wording = wording }

// ArtistCall is the artist's own way into an instance, from the panel or the tray. No setting limits it.
func (c *Catalogue) ArtistCall(id string, confirmed bool) (*Call, error) {
	call, err := c.InternalCall(Caller{ID: "artist", Name: "You"}, id)
	if err == nil {
		call.byArtist, call.confirmed = true, confirmed
	}
	return call, err
}

// Instances returns those that are connected.
func (c *Catalogue) Instances() []bridges.Info { return c.options.Registry.Infos() }

// History is the store of every document's steps and copies.
func (c *Catalogue) History() *history.Store { return c.options.History }

// History is the catalogue's.
func (c *Call) History() *history.Store { return c.catalogue.History() }

// send runs a request, and keeps the safety copies and the steps that it makes.
func (c *Call) send(ctx context.Context, request bridges.Request) (bridges.Reply, error) {
	copier := c.History().Copier(c.instance)
	defer copier.Close()
	request.Copier = copier
	reply, err := c.instance.Call(ctx, request)
	for _, made := range reply.Steps {
		step := history.Step{Step: made, Client: cmp.Or(c.Caller().Name, "An assistant"), Words: c.wording.of(made, c.Host().Noun)}
		if c.wording.Restored != nil {
			step.Restored = c.wording.Restored.ID
		}
		c.History().Log(c.Instance().Greeting, step)
		c.catalogue.options.OnStep(c.Instance().ID)
	}
	return reply, err
}

func (w Wording) of(step bridges.Step, noun string) string {
	switch {
	case w.Restored != nil:
		return "went back to " + w.Restored.Title()
	case step.Undid != "":
		return fmt.Sprintf("undid %q", step.Label)
	}
	var deeds []string
	tell := func(verb string, count int, names []string) {
		if count == 1 && len(names) == 1 {
			deeds = append(deeds, verb+" "+names[0])
		} else if count > 0 {
			deeds = append(deeds, verb+" "+english.Plural(count, cmp.Or(noun, "node"), ""))
		}
	}
	tell("added", step.CreatedCount, step.Created)
	tell(cmp.Or(w.Verb, "changed"), step.ChangedCount, step.Changed)
	tell("deleted", step.DeletedCount, step.Deleted)
	deeds = append(deeds, w.Deeds...)
	if len(deeds) == 0 {
		return fmt.Sprintf("made the step %q", step.Label)
	}
	return english.WordSeries(deeds, "and")
}

// illustrate takes a picture of the document for that of its latest step.
func (c *Call) illustrate(result Result) {
	if len(result.Images) > 0 && c.instance != nil && !c.tool.Online {
		c.History().Illustrate(c.Instance().Greeting, result.Images[0].thumbnail)
	}
}

// Crashes returns the documents whose host ended with work that only a copy holds, the latest first.
func (c *Catalogue) Crashes() []history.Crash {
	if c.options.Registry.Age() < AnyConnectedAfter {
		return nil
	}
	return c.History().Crashes(c.options.Registry.Infos())
}

// crashOffers tells each caller of each crash once.
type crashOffers struct {
	mu   sync.Mutex
	told map[[2]string]bool
	// crashes are as they were when the instances had changed this often, so that most calls read no disk.
	crashes []history.Crash
	asOf    uint64
}

// withCrashOffer keeps JSON readable: an object gains a field, and a list leaves the news to the next call.
func (c *Call) withCrashOffer(text string) string {
	if strings.HasPrefix(text, "[") || c.tool != nil && c.tool.Name == "read_more" {
		return text
	}
	offer := c.crashOffer()
	switch fields, isObject := strings.CutPrefix(text, `{"`); {
	case offer == "":
		return text
	case isObject:
		quoted, _ := JSON(offer)
		return `{"crash_notice":` + quoted.Text + `,"` + fields
	}
	return text + "\n" + offer
}

func (c *Call) crashOffer() string {
	offers, registry := &c.catalogue.crashOffers, c.catalogue.options.Registry
	offers.mu.Lock()
	defer offers.mu.Unlock()
	untold := func(crash history.Crash) bool {
		host, _ := c.catalogue.Hosts().Named(crash.Document.Host)
		return host != nil && !c.policy.SwitchesOff(host) && !offers.told[[2]string{c.Caller().ID, crash.Copy.ID}]
	}
	if c.tool == nil || registry.Age() < AnyConnectedAfter || offers.asOf == registry.Turnover()+1 && !slices.ContainsFunc(offers.crashes, untold) {
		return ""
	}
	offers.asOf, offers.crashes = registry.Turnover()+1, c.catalogue.Crashes()
	if offers.told == nil || len(offers.crashes) == 0 {
		offers.told = map[[2]string]bool{}
	}
	var lines []string
	for _, crash := range offers.crashes {
		if untold(crash) {
			offers.told[[2]string{c.Caller().ID, crash.Copy.ID}] = true
			lines = append(lines, fmt.Sprintf("%s Tell the artist. If they want it, recover_copy with copy %s opens it as a new file, and leaves their own untouched.",
				c.catalogue.crashWords(crash), crash.Copy.ID))
		}
	}
	return strings.Join(lines, "\n")
}

// crashWords says what happened, and what there is.
func (c *Catalogue) crashWords(crash history.Crash) string {
	title := crash.Document.Host
	if host, err := c.Hosts().Named(title); err == nil {
		title = host.Title
	}
	return fmt.Sprintf("%s ended unexpectedly with unsaved work in %s. Patchbay has a copy from %s.",
		title, cmp.Or(crash.Document.Path, "a document that was never saved"), crash.Copy.Time.Format("2 January, 15:04:05"))
}
