package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"patchbay/bridges"
)

// Bridges look for a new hub five times a second. Until they have had the chance,
// one connected instance is not yet the only one, and none is not yet none.
const (
	allConnectedAfter = 500 * time.Millisecond
	AnyConnectedAfter = 2 * time.Second
)

// candidates returns the open instances that can run a tool, or why none of those open can.
func (c *Catalogue) candidates(tool *Tool) (fit []*bridges.Instance, unfit error) {
	for _, instance := range c.options.Registry.Instances() {
		if info := instance.Info(); info.Host != tool.Host() {
			continue
		} else if err := tool.fits(info); err != nil {
			unfit = err
			continue
		}
		fit = append(fit, instance)
	}
	if len(fit) > 0 {
		return fit, nil
	}
	return nil, unfit
}

func (t *Tool) fits(info bridges.Info) error {
	if t.Needs != nil {
		if err := t.Needs(info); err != nil {
			return fmt.Errorf("%s cannot run in %s: %w", t.Name, info.ID, err)
		}
	}
	return nil
}

// resolve picks the instance that a call is for. It never guesses between several.
func (c *Catalogue) resolve(ctx context.Context, tool *Tool, id string) (*bridges.Instance, error) {
	registry := c.options.Registry
	for {
		age := registry.Age()
		open := slices.DeleteFunc(registry.Instances(), func(instance *bridges.Instance) bool {
			info := instance.Info()
			return info.Host != tool.Host() || id != "" && id != info.ID
		})
		switch {
		case len(open) > 1:
			return nil, fmt.Errorf("several instances of %s are open, so pass instance: %s", tool.host.Title, describeAll(open))
		case len(open) == 1 && (id != "" || age > allConnectedAfter):
			return open[0], tool.fits(open[0].Info())
		case len(open) == 0 && age > AnyConnectedAfter:
			return nil, c.absent(tool.host, id)
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *Catalogue) absent(host *Host, id string) error {
	open := slices.DeleteFunc(c.options.Registry.Instances(), func(i *bridges.Instance) bool { return i.Info().Host != host.ID })
	advice := fmt.Sprintf("Ask the artist to start %s; if it is open, to install its bridge in Patchbay and restart it", host.Title)
	if host.LaunchTool != "" {
		advice += ". Or start one with no window, by " + host.LaunchTool
	}
	if len(open) > 0 {
		advice = "Open now: " + describeAll(open)
	}
	for _, info := range slices.Backward(c.options.Registry.Departed()) {
		if info.Host == host.ID && (id == "" || id == info.ID) {
			return fmt.Errorf("%s is gone (it quit or crashed). %s", info.ID, advice)
		}
	}
	if id != "" {
		return fmt.Errorf("there is no instance %.60q of %s. %s", id, host.Title, advice)
	}
	return fmt.Errorf("%s is not running, or not connected. %s", host.Title, advice)
}

func describeAll(instances []*bridges.Instance) string {
	var lines []string
	for _, instance := range instances {
		info := instance.Info()
		lines = append(lines, fmt.Sprintf("%s (%s, %s, %s)", info.ID, info.Version, cmp.Or(info.Document, "unsaved"), info.State))
	}
	return strings.Join(lines, "; ")
}

// NeedsWindow is the Needs of a tool that cannot run in a headless host.
func NeedsWindow(instance bridges.Info) error {
	if instance.Mode != bridges.Windowed {
		return errors.New("it needs an application with a window")
	}
	return nil
}
