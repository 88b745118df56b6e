package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
)

type component = templ.Component

// page is one screen of the panel.
type page struct {
	path, title string
	// intro is a sentence under the title.
	intro string
	// icon is the path data of a stroked drawing, 24 units square. A page with none is not in the navigation.
	icon string
	// order places it in the navigation: work from 10, libraries from 100, settings from 200.
	order int
	// view is called again whenever the hub changes, unless the page is still.
	view  func(*visit) (component, error)
	still bool
	// actions answer forms posted to path/NAME.
	actions map[string]action
	// files answer GET path/NAME, for pictures and downloads.
	files map[string]func(*visit) error
}

// action makes a change and says what it did. An empty message shows nothing.
type action func(*visit) (message string, err error)

var pages []*page

func addPage(p page) {
	pages = append(pages, &p)
	slices.SortStableFunc(pages, func(a, b *page) int { return a.order - b.order })
}

// section is the entry in the navigation that a page belongs under.
func (p *page) section() *page {
	var home *page
	for _, listed := range pages {
		if listed.icon != "" && strings.HasPrefix(p.path+"/", listed.path+"/") {
			return listed
		} else if listed.path == "/" {
			home = listed
		}
	}
	return home
}

// visit is one request from a signed-in browser.
type visit struct {
	echo.Context
	*panel
	page    *page
	session *session
	// outcome is that of the form just posted: an action adds to it, and the next view shows it.
	outcome outcome
	// wakeIn, if a view sets it, has a live page drawn again by then even if nothing changes.
	wakeIn time.Duration
}

type outcome struct {
	message string
	failed  bool
	// reveal, if set, is shown this once, in a dialog.
	reveal component
	// next, if set, is where to go in place of the page that held the form.
	next  string
	typed url.Values
}

func (v *visit) ctx() context.Context { return v.Request().Context() }

// typed returns what a refused form held in a field, so that it need not be typed again.
func (v *visit) typed(name, otherwise string) string {
	if v.outcome.typed.Has(name) {
		return v.outcome.typed.Get(name)
	}
	return otherwise
}

// ticked reports whether a box that starts ticked still is, after a refused form.
func (v *visit) ticked(name, value string) bool {
	return !v.outcome.failed || slices.Contains(v.outcome.typed[name], value)
}

// switchedOn reads the form of a toggle.
func (v *visit) switchedOn() bool { return v.FormValue("on") == "true" }

func (v *visit) streaming() bool { return v.Request().Header.Get("Accept") == "text/event-stream" }

func (v *visit) show() error {
	if v.streaming() {
		return v.stream()
	}
	if last := v.session.outcome.Swap(nil); last != nil {
		v.outcome = *last
	}
	return render(v, document(v, v.content()))
}

func (v *visit) content() component {
	content, err := v.page.view(v)
	if err != nil {
		return problem(err)
	}
	return content
}

func (v *visit) submit(act action) error {
	err := v.Request().ParseForm()
	if err != nil {
		err = fmt.Errorf("the form could not be read (the limit is %d MB): %w", maxFormBytes>>20, err)
	} else {
		v.outcome.message, err = act(v)
	}
	if err != nil {
		v.outcome = outcome{message: sentence(err.Error()), failed: true, typed: v.Request().PostForm}
	}
	v.session.outcome.Store(&v.outcome)
	v.hub.Reconsider()
	return v.Redirect(http.StatusSeeOther, cmp.Or(v.outcome.next, v.cameFrom()))
}

func (v *visit) cameFrom() string {
	from, err := url.Parse(v.Request().Referer())
	if err != nil || !slices.ContainsFunc(pages, func(p *page) bool { return p.path == from.Path }) {
		return v.page.path
	}
	return from.RequestURI()
}

func render(c echo.Context, whole component) error {
	c.Response().Header().Set("Content-Type", echo.MIMETextHTMLCharsetUTF8)
	return whole.Render(c.Request().Context(), c.Response())
}
