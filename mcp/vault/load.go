package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"patchbay/mcp/tools"
	"patchbay/memory/vault"
)

// Text is the kind that any note can be loaded as.
const Text vault.Kind = "text"

// LoadArguments say where and how to build a note.
type LoadArguments struct {
	noteArgument
	As         vault.Kind `json:"as,omitempty" enum:"recipe,component,shader,presets,setlist,moodboard,text" doc:"Default: the note's kind"`
	ParentPath string     `json:"parent_path,omitempty" doc:"The network or group to build in"`
	Name       string     `json:"name,omitempty" doc:"Of what is made"`
	Target     string     `json:"target,omitempty"`
	Inputs     object     `json:"inputs,omitempty" doc:"A recipe's inputs. For a shader, sources: a list of TOPs"`
	Live       bool       `json:"live,omitempty" doc:"For text: keep the DAT in step with the note's file. Needs raw-python"`
	Instance   string     `json:"instance,omitempty" doc:"Needed only if several are open"`
}

func (t *Tools) load(ctx context.Context, call *tools.Call, arguments LoadArguments) (tools.Plan, error) {
	note, err := t.open(arguments.Note)
	if err != nil {
		return tools.Plan{}, err
	}
	if strings.TrimSpace(note.Text) == "" {
		return tools.Plan{}, fmt.Errorf("%s is empty", note.Name)
	}
	note.Kind = cmp.Or(arguments.As, loadsAs(note.Note))
	plan, err := note.Plan(ctx, call, arguments)
	if err != nil {
		return plan, fmt.Errorf("%s: %w", note.Name, err)
	}
	return tools.Plan{Consequence: plan.Consequence, Run: func() (tools.Result, error) {
		result, err := plan.Run()
		if err != nil {
			return result, fmt.Errorf("%s: %w", note.Name, err)
		}
		if newer := note.view.LatestVersion(note.Name); newer != note.Name {
			result.Text += "\nThere is a newer version: " + newer
		}
		return result, nil
	}}, nil
}

// loadsAs goes by what a note holds when nothing says what it is.
func loadsAs(note vault.Note) vault.Kind {
	switch {
	case note.Kind != vault.Plain:
		return note.Kind
	case recipeBlocks(note) != nil:
		return vault.Recipe
	case note.Code(ShaderLanguages...) != nil:
		return vault.Shader
	}
	return vault.Plain
}

// check refuses a note whose meaning is in doubt.
func (n Note) check() error {
	if format, _ := strconv.Atoi(n.Value("patchbay")); format > vault.Format {
		return errors.New("it was saved by a newer Patchbay; update this one")
	}
	if _, err := n.Host(); err != nil {
		return err
	}
	if n.Problem != nil {
		return fmt.Errorf(`%w. A value that starts with # or holds a colon needs "quotes"`, n.Problem)
	}
	return nil
}

// loader is that of the note's own host if it has the note's kind, or else of the first host that does.
func (n Note) loader() (Host, Loader, error) {
	own, err := n.Host()
	if n.Kind == vault.Recipe {
		return own, own.loadRecipe, err
	}
	for _, host := range append([]Host{own}, n.tools.hostsInOrder()...) {
		if load := host.Loaders[n.Kind]; load != nil {
			return host, load, nil
		}
	}
	return own, nil, fmt.Errorf("a %s has nothing to build. Say how to read it with as, such as moodboard or text", n.Kind)
}

// Plan checks the note, and plans to build it as its Kind. It changes nothing.
func (n Note) Plan(ctx context.Context, call *tools.Call, at LoadArguments) (tools.Plan, error) {
	if err := n.check(); err != nil && n.Kind != Text {
		return tools.Plan{}, err
	}
	host, load, err := n.loader()
	if err != nil {
		return tools.Plan{}, err
	}
	aimed, err := call.On(ctx, host.ID, at.Instance)
	if err != nil {
		return tools.Plan{}, err
	}
	return load(ctx, aimed, n, at)
}
