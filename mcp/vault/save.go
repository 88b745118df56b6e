package vault

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"go.yaml.in/yaml/v4"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
	"patchbay/memory"
	"patchbay/memory/vault"
)

const attachments = "Attachments"

type saveArguments struct {
	Kind        vault.Kind `json:"kind" enum:"recipe,network,component,shader,presets,setlist,index" doc:"setlist saves a component's cues"`
	Name        string     `json:"name"`
	Description string     `json:"description,omitempty" doc:"What it looks like and is for, in words that a search will use"`
	Tags        []string   `json:"tags,omitempty" max:"100"`
	BasedOn     []string   `json:"based_on,omitempty" doc:"Notes that it was made from"`
	Preview     string     `json:"preview,omitempty" doc:"The node to picture; default its output"`
	SaveOptions
	Place
}

// SaveOptions are for a host's own kinds of note.
type SaveOptions struct {
	Variations int     `json:"variations,omitempty" min:"1" max:"64" doc:"For presets: save this many random changes of the controls as they are now"`
	Spread     float64 `json:"spread" default:"0.2" min:"0" max:"1" doc:"How far variations stray, as a part of each control's range"`
	// Scratch is a folder that hosts may write to, and tools may not.
	Scratch string `json:"-"`
}

// properties are a saved note's front matter.
type properties struct {
	Type      vault.Kind           `yaml:"type"`
	Host      string               `yaml:"host,omitempty"`
	Tags      []string             `yaml:"tags,omitempty"`
	Created   time.Time            `yaml:"created"`
	Document  string               `yaml:"document,omitempty"`
	Source    string               `yaml:"source,omitempty"`
	Operators []string             `yaml:"operators,omitempty,flow"`
	Uniforms  map[string][]float64 `yaml:"uniforms,omitempty,flow"`
	Size      []int                `yaml:"resolution,omitempty,flow"`
	BasedOn   []string             `yaml:"based_on,omitempty"`
	Version   int                  `yaml:"version,omitempty"`
	Previous  string               `yaml:"previous,omitempty"`
	Format    int                  `yaml:"patchbay"`
}

// Draft is a note that is yet to be saved.
type Draft struct {
	properties
	// Sections come after its picture.
	Sections []string
	// Component, if set, is a file to attach, and Extension that file's.
	Component []byte
	Extension string

	host Host
	// opening comes before its picture.
	opening string
	// output is the node to picture.
	output  string
	leftOut []string
}

func newDraft(kind vault.Kind) *Draft {
	return &Draft{Type: kind, Format: vault.Format, Created: time.Now().Truncate(time.Second)}
}

// YAML is how notes write data.
func YAML(value any) string {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = errors.Join(encoder.Encode(value), encoder.Close()) // It fails only for values that JSON cannot hold either.
	return text.String()
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n"
}

func (d *Draft) text() string {
	return "---\n" + YAML(d.properties) + "---\n" + paragraphs(append([]string{d.opening}, d.Sections...)...)
}

func (t *Tools) save(ctx context.Context, call *tools.Call, arguments saveArguments) (tools.Result, error) {
	chosen, view, err := t.view()
	tags, badTag := vault.CleanTags(arguments.Tags)
	err = errors.Join(err, badTag)
	if err != nil {
		return tools.Result{}, err
	}
	title, d := vault.FileName(arguments.Name), newDraft(arguments.Kind)
	if title == "" {
		return tools.Result{}, errors.New("name needs some letters or digits")
	}
	for _, link := range arguments.BasedOn {
		source, err := view.Resolve(link, "")
		if err != nil {
			return tools.Result{}, fmt.Errorf("based_on: %w", err)
		}
		d.BasedOn = append(d.BasedOn, vault.Link(source))
	}
	answer, pictures := object{}, []tools.Image(nil)
	d.opening = arguments.Description
	if d.Type == vault.Index {
		err = d.listLibrary(view)
	} else {
		pictures, err = t.capture(ctx, call, d, arguments, answer)
	}
	if err != nil {
		return tools.Result{}, err
	}
	if len(d.text()) > memory.MaxNoteBytes-4096 {
		return tools.Result{}, fmt.Errorf("that is too much for one note (%d MiB); save a part of it, or save it as a component", memory.MaxNoteBytes>>20)
	}
	d.Tags, _ = vault.CleanTags(append(tags, t.tagsFor(vault.Parse(title+".md", d.text()))...))
	if d.Component != nil {
		if err := refuseTrusted(call, chosen); err != nil {
			return tools.Result{}, err
		}
	}
	if err := d.attach(chosen, title, pictures); err != nil {
		return tools.Result{}, err
	}
	answer["note"], err = chosen.CreateNext(path.Join(d.Type.Folder(), title), ".md", func(version int, previous string) []byte {
		if previous != "" {
			d.Version, d.Previous = version, vault.Link(previous)
		}
		return []byte(d.text())
	})
	if err != nil {
		return tools.Result{}, err
	}
	if len(d.leftOut) > 0 {
		answer["left_out"] = d.leftOut
	}
	if d.Previous != "" {
		answer["remark"] = "The name was taken, so this is a new version. " + d.Previous + " is as it was."
	}
	result, err := tools.JSON(answer)
	result.Images = pictures
	return result, err
}

// capture fills a draft from a host. Work is worth saving without a picture, unless one was asked for.
func (t *Tools) capture(ctx context.Context, call *tools.Call, d *Draft, arguments saveArguments, answer object) ([]tools.Image, error) {
	host, err := t.host(arguments.Host)
	if err != nil {
		return nil, err
	}
	call, err = call.On(ctx, host.ID, arguments.Instance)
	if err != nil {
		return nil, err
	}
	d.host, d.Host, d.Source, d.output = host, host.ID, arguments.Path, arguments.Path
	if document := call.Instance().Document; document != "" {
		d.Document = filepath.Base(document)
	}
	switch {
	case d.Type == vault.Recipe || d.Type == vault.Network:
		err = d.captureNetwork(ctx, call, arguments)
	case host.Savers[d.Type] == nil:
		able := t.fromHosts(func(other Host) string {
			if other.Savers[d.Type] == nil {
				return ""
			}
			return other.Title
		})
		err = fmt.Errorf("only %s has a %s to save; from other hosts, save a recipe or a network", english.WordSeries(able, "or"), d.Type)
	case arguments.Path == "":
		err = errors.New("give the path of the operator to save")
	default:
		arguments.Scratch = t.Scratch
		err = host.Savers[d.Type](ctx, call, d, arguments.SaveOptions)
	}
	if err != nil {
		return nil, err
	}
	pictures, err := preview(ctx, call, cmp.Or(arguments.Preview, d.output))
	if err != nil && arguments.Preview == "" {
		answer["no_picture"], err = err.Error(), ctx.Err()
	}
	return pictures, err
}

// Describe records a network's path and node types, and pictures its output.
func (d *Draft) Describe(network graph.Graph) {
	types := tally{}
	for _, node := range everyNode(network) {
		types.add(node.Type)
	}
	d.Source, d.Operators, d.output = network.Path, types.top(40), d.host.outputOf(network)
}

func (d *Draft) captureNetwork(ctx context.Context, call *tools.Call, arguments saveArguments) error {
	network, err := readNetwork(ctx, call, arguments.Path)
	if err != nil {
		return err
	}
	d.Describe(network)
	if d.Type == vault.Network {
		d.Sections = []string{"## Graph", Flowchart(network, d.host.Graph.Downward), "## Nodes, in the order that they are built", vault.Fenced("text", graph.Digest(network))}
		return nil
	}
	recipe, leftOut, err := d.host.captureRecipe(ctx, call, network)
	if err != nil {
		return err
	}
	recipe.Title = arguments.Name
	file, err := recipe.YAML()
	d.Sections, d.leftOut = []string{vault.Fenced("yaml", string(file))}, leftOut
	return err
}

func (d *Draft) attach(chosen *vault.Vault, title string, pictures []tools.Image) error {
	embeds, err := attachPictures(chosen, title, pictures)
	if err == nil && d.Component != nil {
		var name string
		name, err = chosen.CreateNext(path.Join(attachments, title), d.Extension, func(int, string) []byte { return d.Component })
		embeds = append(embeds, "Component: "+vault.Link(name))
	}
	d.Sections = append(embeds, d.Sections...)
	return err
}

func attachPictures(chosen *vault.Vault, title string, pictures []tools.Image) (embeds []string, err error) {
	for _, picture := range pictures {
		name, err := chosen.CreateNext(path.Join(attachments, title), "."+path.Base(picture.MIME), func(int, string) []byte { return picture.Data })
		if err != nil {
			return nil, err
		}
		embeds = append(embeds, "!"+vault.Link(name))
	}
	return embeds, nil
}
