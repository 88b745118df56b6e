package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
	"patchbay/memory/vault"
)

const (
	// PicturesShown is the most that one result has.
	PicturesShown = 4
	maxPixels     = 50_000_000
)

var pictureTypes = []string{".png", ".jpg", ".jpeg", ".webp", ".gif"}

// tally counts how often each name was seen.
type tally map[string]int

func (t tally) add(names ...string) {
	for _, name := range names {
		t[name]++
	}
}

func (t tally) top(limit int) []string {
	names := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], strings.Compare(a, b)) })
	return names[:min(len(names), limit)]
}

func (t tally) counted(limit int) string {
	names := t.top(limit)
	for i, name := range names {
		names[i] = fmt.Sprintf("%s ×%d", name, t[name])
	}
	return strings.Join(names, ", ")
}

type searchArguments struct {
	Query    string     `json:"query,omitempty"`
	Kind     vault.Kind `json:"kind,omitempty" enum:"recipe,component,shader,presets,setlist,moodboard,network,performance,gallery,index,note"`
	Tags     []string   `json:"tags,omitempty" doc:"All must match"`
	Folder   string     `json:"folder,omitempty"`
	LikeNote string     `json:"like_note,omitempty" doc:"Find work that is like this note"`
	Limit    int        `json:"limit" default:"20" min:"1" max:"100"`
	Place
	tools.Cursor
}

func (t *Tools) search(ctx context.Context, call *tools.Call, arguments searchArguments) (tools.Result, error) {
	offset, badCursor := arguments.Offset()
	_, view, err := t.view()
	err = errors.Join(badCursor, err)
	if err != nil {
		return tools.Result{}, err
	}
	words, itself, err := t.wordsToFind(ctx, call, arguments)
	if err != nil {
		return tools.Result{}, err
	}
	found, err := view.Find(vault.Query{Words: words, Kind: arguments.Kind, Tags: arguments.Tags, Folder: arguments.Folder})
	if err != nil {
		return tools.Result{}, err
	}
	found = slices.DeleteFunc(found, func(entry *vault.Entry) bool { return entry.Name == itself })
	list := tools.List[vault.Entry]{Key: "notes", Offset: offset, Total: len(found)}
	for _, entry := range found[min(offset, len(found)):min(offset+arguments.Limit, len(found))] {
		shown := *entry
		shown.Summary, shown.Tags = view.Excerpt(entry, arguments.Query), entry.Tags[:min(len(entry.Tags), 20)]
		list.Items = append(list.Items, shown)
	}
	if words == "" && offset == 0 {
		kinds, tags := tally{}, tally{}
		for _, entry := range found {
			kinds.add(string(entry.Kind))
			tags.add(entry.Tags...)
		}
		list.Fields = object{"kinds": kinds, "tags": tags.counted(40)}
	}
	return list.Result()
}

// wordsToFind adds to the query what marks out the note or network that results should be like.
func (t *Tools) wordsToFind(ctx context.Context, call *tools.Call, arguments searchArguments) (words, itself string, err error) {
	parts, types := []string{arguments.Query}, tally{}
	host, err := t.host(arguments.Host)
	if err != nil {
		return "", "", err
	}
	if arguments.Path != "" || host.MainHasNoPath {
		_, network, err := arguments.network(ctx, call)
		if err != nil {
			return "", "", err
		}
		for _, node := range everyNode(network) {
			types.add(node.Type)
		}
		parts = append(parts, types.top(24)...)
	}
	if arguments.LikeNote != "" {
		note, err := t.open(arguments.LikeNote)
		if err != nil {
			return "", "", err
		}
		for _, node := range t.nodesOf(note.Note) {
			types.add(node.Type)
		}
		parts, itself = slices.Concat(parts, []string{note.Title()}, note.Tags, types.top(12), []string{note.Summary()}), note.Name
	}
	return strings.TrimSpace(strings.Join(parts, " ")), itself, nil
}

// nodesOf is empty unless the note holds a recipe.
func (t *Tools) nodesOf(note vault.Note) []graph.Node {
	recipe, err := t.recipeIn(note)
	if err != nil {
		return nil
	}
	return recipeNodes(recipe.Nodes)
}

func recipeNodes(declared []graph.RecipeNode) (nodes []graph.Node) {
	for _, node := range declared {
		if node.Type != "" {
			nodes = append(nodes, graph.Node{Name: node.Name, Type: node.Type, Params: node.Params})
		}
		nodes = append(nodes, recipeNodes(node.Nodes)...)
	}
	return nodes
}

type noteArgument struct {
	Note string `json:"note" doc:"Its name, path or [[link]]"`
}

func (t *Tools) read(_ context.Context, _ *tools.Call, arguments noteArgument) (tools.Result, error) {
	note, err := t.open(arguments.Note)
	if err != nil {
		return tools.Result{}, err
	}
	relations, err := note.view.RelationsOf(note.Name)
	if err != nil {
		return tools.Result{}, err
	}
	var links []string
	for _, link := range note.Links {
		if name, err := note.view.Resolve(link, note.Name); err == nil && !slices.Contains(links, name) {
			links = append(links, name)
		}
	}
	result := tools.Text("%s (%s)\n", note.Name, note.Kind)
	list := func(heading string, names []string) {
		const shown = 30
		if len(names) > shown {
			names = append(names[:shown:shown], fmt.Sprintf("and %d more", len(names)-shown))
		}
		if len(names) > 0 {
			result.Text += heading + ": " + strings.Join(names, ", ") + "\n"
		}
	}
	list("Tags", note.Tags)
	list("Links to", links)
	list("Linked from", relations.Backlinks)
	list("Made from it", relations.Derived)
	list("Newer version", relations.NewerVersions)
	if note.Problem != nil {
		list("Problem", []string{note.Problem.Error()})
	}
	result.Text += "\n" + note.Text
	for _, picture := range note.Pictures() {
		result.Images = append(result.Images, tools.NewImage(tools.Shrink(picture, 640)))
	}
	return result, nil
}

func (t *Tools) write(_ context.Context, _ *tools.Call, arguments struct {
	Note    string `json:"note" doc:"Its path, such as Moodboards/Night drive"`
	Content string `json:"content"`
	Append  bool   `json:"append,omitempty" doc:"Add to the end, if it exists"`
}) (tools.Result, error) {
	chosen, view, err := t.view()
	if err != nil {
		return tools.Result{}, err
	}
	if strings.TrimSpace(arguments.Content) == "" {
		return tools.Result{}, errors.New("content is empty")
	}
	if arguments.Append {
		if old, err := view.Read(arguments.Note, ""); err == nil {
			return tools.Text("Added to %s.", old.Name), chosen.Append(old.Name, arguments.Content)
		} else if !errors.Is(err, vault.ErrNoNote) {
			return tools.Result{}, err
		}
	}
	name, err := vault.NotePath(arguments.Note)
	if err != nil {
		return tools.Result{}, err
	}
	name, err = chosen.Create(name, []byte(strings.TrimRight(arguments.Content, "\n")+"\n"))
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists, and notes are never replaced. Choose another name, or add to it with append: true", name)
	}
	return tools.Text("Saved %s.", name), err
}

// tagClues give a tag to a note whose node types or code hold one of the words.
var tagClues = map[string][]string{
	"audio": {"audio"}, "feedback": {"feedback"}, "particles": {"particle"}, "glsl": {"glsl"}, "noise": {"noise"},
	"3d": {"geometrycomp", "rendertop", "scanlinerender"}, "text": {"texttop", "textsop"}, "video": {"moviefilein", "videodevicein"},
	"midi": {"midi"}, "osc": {"oscin", "oscout"}, "dmx": {"dmx"}, "keying": {"keyer", "chromakey", "keylight", "primatte"},
}

func (t *Tools) tagsFor(note vault.Note) (tags []string) {
	var clues strings.Builder
	for _, node := range t.nodesOf(note) {
		clues.WriteString(node.Type + " ")
	}
	for _, block := range note.Blocks {
		clues.WriteString(block.Language + " ")
	}
	clues.WriteString(strings.Join(note.Values("operators"), " "))
	lower := strings.ToLower(clues.String())
	for _, tag := range slices.Sorted(maps.Keys(tagClues)) {
		if slices.ContainsFunc(tagClues[tag], func(clue string) bool { return strings.Contains(lower, clue) }) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func (t *Tools) tag(_ context.Context, _ *tools.Call, arguments struct {
	noteArgument
	Add    []string `json:"add,omitempty" max:"100"`
	Remove []string `json:"remove,omitempty" max:"100"`
	Auto   bool     `json:"auto,omitempty" doc:"Also add tags for the nodes and code in it"`
}) (tools.Result, error) {
	note, err := t.open(arguments.Note)
	add, badAdd := vault.CleanTags(arguments.Add)
	remove, badRemove := vault.CleanTags(arguments.Remove)
	err = errors.Join(err, badAdd, badRemove)
	if err != nil {
		return tools.Result{}, err
	}
	if arguments.Auto {
		add = append(add, t.tagsFor(note.Note)...)
	}
	tagged, err := note.vault.Tag(note.Name, add, remove)
	if err != nil {
		return tools.Result{}, err
	}
	answer := object{"note": note.Name, "tags": append([]string{}, tagged.Tags...)}
	for _, tag := range tagged.Tags {
		if slices.ContainsFunc(remove, func(gone string) bool { return strings.EqualFold(gone, tag) }) {
			answer["remark"] = "#" + tag + " is in the note's own text, which only the artist changes."
		}
	}
	return tools.JSON(answer)
}

func (t *Tools) merge(ctx context.Context, call *tools.Call, arguments struct {
	Folder string `json:"folder" doc:"The other vault, in a folder that the artist allows"`
}) (tools.Plan, error) {
	chosen, err := t.Vault()
	if err != nil {
		return tools.Plan{}, err
	}
	if err := refuseTrusted(call, chosen); err != nil {
		return tools.Plan{}, err
	}
	folder, err := call.Writable(arguments.Folder)
	if err != nil {
		return tools.Plan{}, err
	}
	ours, _ := filepath.EvalSymlinks(chosen.Folder)
	holds := func(outer, inner string) bool {
		rest, err := filepath.Rel(outer, inner)
		return err == nil && filepath.IsLocal(rest)
	}
	if holds(ours, folder) || holds(folder, ours) {
		return tools.Plan{}, fmt.Errorf("%s is the vault itself, a part of it or a folder around it", folder)
	}
	theirs, err := (&vault.Vault{Folder: folder}).View()
	if err != nil {
		return tools.Plan{}, fmt.Errorf("%s cannot be read as a vault", folder)
	}
	return tools.Plan{
		Consequence: tools.Would("copy the %d notes of %s, and its pictures and components, into %s", len(theirs.Names()), folder, chosen.Folder),
		Run: func() (tools.Result, error) {
			merged, err := chosen.Merge(ctx, theirs)
			if err != nil {
				return tools.Result{}, err
			}
			return tools.JSON(merged)
		},
	}, nil
}

// refuseTrusted is for tools that add components to a vault.
func refuseTrusted(call *tools.Call, chosen *vault.Vault) error {
	return call.RefuseTrusted(filepath.Join(chosen.Folder, attachments))
}
