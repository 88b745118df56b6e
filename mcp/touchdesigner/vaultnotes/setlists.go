package vaultnotes

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"patchbay/bridges"
	"patchbay/mcp/tools"
	"patchbay/mcp/touchdesigner"
	"patchbay/mcp/touchdesigner/studio"
	vaulttools "patchbay/mcp/vault"
	"patchbay/memory/vault"
)

const maxTracks = 200

// tracksOf reads a set list's tracks from its front matter, or else from the lists and tables in its text.
// There, a line names one with a link or with a recipe's id in backticks; the others are remarks.
func tracksOf(note vault.Note) (tracks []string) {
	if listed := note.Property("tracks", "scenes"); listed != nil && listed.Kind == yaml.SequenceNode {
		for _, item := range listed.Content {
			if _, recipe := vault.Field(item, "recipe"); recipe != nil {
				item = recipe
			}
			tracks = append(tracks, vault.Scalars(item)...)
		}
		return tracks
	}
	item, id := regexp.MustCompile(`^[\s>]*([-*+]\s|\d+[.)]\s|\|)`), regexp.MustCompile("`([\\w-]+)`")
	written := strings.Split(note.Body(), "\n")
	for i, line := range strings.Split(note.Prose, "\n") {
		links := slices.DeleteFunc(vault.WikiLinks(line), vaulttools.IsPicture)
		if found := id.FindStringSubmatch(written[i]); found != nil {
			links = append(links, found[1])
		}
		if len(links) > 0 && item.MatchString(line) {
			tracks = append(tracks, links[0])
		}
	}
	return tracks
}

// planTrack finds a track: a note of the vault, or else a recipe of Patchbay's.
func (r recipes) planTrack(ctx context.Context, call *tools.Call, setlist vaulttools.Note, track, parent string) (tools.Plan, error) {
	note, err := setlist.Linked(track)
	if errors.Is(err, vault.ErrNoNote) {
		recipe, unknown := r.Get(track)
		if unknown != nil {
			return tools.Plan{}, fmt.Errorf("%w, and it is an %w", err, unknown)
		}
		return tools.Plan{Run: func() (tools.Result, error) {
			return r.Apply(ctx, call, recipe, nil, studio.Placement{ParentPath: parent, WarmFrames: new(0)})
		}}, nil
	} else if err != nil {
		return tools.Plan{}, err
	}
	host, _ := note.Host()
	if !slices.Contains([]vault.Kind{vault.Recipe, vault.Shader, vault.Component, vault.Moodboard}, note.Kind) || host.Host != touchdesigner.Host {
		return tools.Plan{}, fmt.Errorf("%s is not a TouchDesigner recipe, shader, component or mood board", note.Name)
	}
	return note.Plan(ctx, call, vaulttools.LoadArguments{ParentPath: parent, Instance: call.Instance().ID})
}

func (r recipes) loadSetlist(ctx context.Context, call *tools.Call, note vaulttools.Note, at vaulttools.LoadArguments) (tools.Plan, error) {
	tracks, hasCues := tracksOf(note.Note), note.Code(vaulttools.DataLanguages...) != nil
	switch {
	case hasCues && (tracks == nil || at.Target != ""):
		return loadPresets(ctx, call, note, at)
	case len(tracks) == 0 || len(tracks) > maxTracks:
		return tools.Plan{}, fmt.Errorf("a set list names 1 to %d tracks, each a list item with a [[note]] or a recipe's `id`, and it has %d", maxTracks, len(tracks))
	}
	var plans []tools.Plan
	for i, track := range tracks {
		plan, err := r.planTrack(ctx, call, note, track, at.ParentPath)
		if err != nil {
			return tools.Plan{}, fmt.Errorf("nothing was built, because of track %d: %w", i+1, err)
		}
		plans = append(plans, plan)
	}
	return tools.Plan{Run: func() (tools.Result, error) {
		result, err := buildTracks(call, tracks, plans)
		if hasCues {
			result.Text += "The note also holds cues. Load it again with a target to store them."
		}
		return result, err
	}}, nil
}

// buildTracks runs plans that have no consequence of their own: only the bridge can find that a track needs confirm.
func buildTracks(call *tools.Call, tracks []string, plans []tools.Plan) (all tools.Result, err error) {
	for i, plan := range plans {
		call.Progress(float64(i)/float64(len(plans)), "Building "+tracks[i])
		result, err := plan.Run()
		if bridges.KindOf(err) == bridges.Unconfirmed && i > 0 {
			err = fmt.Errorf("it needs confirm, as it would %s", err.Error())
		} else if bridges.ChangedNothing(err) && i > 0 {
			err = errors.New(err.Error()) // A refusal would promise that the earlier tracks are not built.
		}
		if err != nil {
			return all, fmt.Errorf("track %d, %s, failed: %w\nThe %d before it are built, each as one undo step.\n%s", i+1, tracks[i], err, i, all.Text)
		}
		all.Text += fmt.Sprintf("%d. %s: %s\n", i+1, tracks[i], result.Text)
		if len(all.Images) < vaulttools.PicturesShown {
			all.Images = append(all.Images, result.Images...)
		}
	}
	return all, nil
}
