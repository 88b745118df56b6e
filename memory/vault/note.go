package vault

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"
)

// Format is the version of the notes that this release saves, in their property patchbay.
const Format = 1

// maxNesting bounds quotes and lists within each other, which cost Markdown's parser the square of their depth.
const maxNesting = 200

// Kind is what a note is for.
type Kind string

const (
	Plain       Kind = "note"
	Recipe      Kind = "recipe"
	Component   Kind = "component"
	Shader      Kind = "shader"
	Presets     Kind = "presets"
	Setlist     Kind = "setlist"
	Moodboard   Kind = "moodboard"
	Network     Kind = "network"
	Performance Kind = "performance"
	Gallery     Kind = "gallery"
	Index       Kind = "index"
)

// Kinds lists those that have a folder of their own.
var Kinds = []Kind{Recipe, Component, Shader, Presets, Setlist, Moodboard, Network, Performance, Gallery, Index}

// Folder is where new notes of the kind go.
func (k Kind) Folder() string {
	name := strings.ToUpper(string(k[:1])) + string(k[1:])
	if k == Presets || k == Gallery || k == Index {
		return name
	}
	return name + "s"
}

// kindNamed reads a type or a folder as people spell them: "Set lists", "mood-board", "03 Shaders".
func kindNamed(name string) Kind {
	name = strings.Map(func(letter rune) rune {
		if letter < 'a' || letter > 'z' {
			return -1
		}
		return letter
	}, strings.TrimPrefix(strings.ToLower(name), "tdmcp"))
	for _, kind := range Kinds {
		if strings.TrimSuffix(name, "s") == strings.TrimSuffix(string(kind), "s") {
			return kind
		}
	}
	return ""
}

// Note is a note as Obsidian reads it.
type Note struct {
	// Name is its path in the vault. Text is all of it.
	Name, Text string
	Kind       Kind
	Tags       []string
	// Links are the targets of its links and embeds, as written but without a heading or an alias.
	Links  []string
	Blocks []Block
	// Prose is the body with its code and comments blanked out.
	Prose string
	// Problem says why its front matter cannot be read.
	Problem error

	properties yaml.Node
}

// Block is fenced code.
type Block struct{ Language, Code string }

var (
	frontMatter = pattern(`(?s)\A---[ \t]*\r?\n((?:.*?\n)??)(?:---|\.\.\.)[ \t]*(?:\r?\n|\z)`)
	wikiLink    = pattern(`\[\[([^\[\]\n]+)\]\]`)
	comment     = pattern(`(?s)%%.*?%%|<!--.*?-->`)
	tagName     = pattern(`^[\pL\pN\pM\p{So}_/-]+`)
	hexColour   = pattern(`(?i)#[0-9a-f]{6}\b`)
	plainLink   = pattern(`\]\((?:<([^<>\n]+)>|((?:[^()\s]|\([^()\s]*\))+))`)
	// markdown finds only code. Its parser of links takes the square of a line's length over broken ones.
	markdown = sync.OnceValue(func() parser.Parser {
		var blocks []util.PrioritizedValue[parser.BlockParser]
		for order, block := range []parser.BlockParser{
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			parser.NewBlockquoteParser(), parser.NewHTMLBlockParser(), parser.NewParagraphParser(),
		} {
			blocks = append(blocks, util.Prioritized(block, order))
		}
		return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(blocks...), parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 0)))
	})
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Parse reads a note's text.
func Parse(name, content string) Note {
	content = strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n")
	note, body := Note{Name: name, Text: content}, content
	if found := frontMatter().FindStringSubmatch(content); found != nil {
		body = content[len(found[0]):]
		note.properties, note.Problem = parseProperties(found[1])
		note.Links = WikiLinks(found[1])
	}
	note.readBody(body)
	note.Links = slices.Concat(note.Links, plainLinks(note.Prose), WikiLinks(note.Prose))
	note.Tags = distinctTags(append(propertyTags(note.Values("tags", "tag")), inlineTags(note.Prose)...))
	note.Kind = Plain
	for _, named := range append(strings.Split(path.Dir(name), "/"), note.Values("type")...) {
		if kind := kindNamed(named); kind != "" {
			note.Kind = kind
		}
	}
	return note
}

func parseProperties(source string) (properties yaml.Node, err error) {
	var document yaml.Node
	// The line that stands for the opening --- makes errors count lines as an editor does.
	if err := yaml.Unmarshal([]byte("\n"+source), &document); err != nil {
		return properties, fmt.Errorf("its front matter cannot be read (%w)", err)
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return properties, nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return properties, fmt.Errorf("its front matter is not a list of properties, such as tags: [one, two]")
	}
	return *document.Content[0], nil
}

func (n *Note) readBody(body string) {
	for line := range strings.Lines(body) {
		if markers := line[:len(line)-len(strings.TrimLeft(line, ">-*+.)0123456789 \t"))]; strings.Count(markers, ">")+strings.Count(markers, " ")/2 > maxNesting {
			n.Prose, n.Problem = body, fmt.Errorf("it nests quotes or lists over %d deep", maxNesting)
			return
		}
	}
	source, prose := []byte(body), []byte(body)
	blank := func(start, stop int) {
		for i := start; i < stop; i++ {
			if prose[i] != '\n' {
				prose[i] = ' '
			}
		}
	}
	_ = ast.Walk(markdown().Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeBlock:
			if node.CodeBlockKind != ast.CodeBlockKindFenced {
				break
			}
			language, _ := node.Language(source)
			n.Blocks = append(n.Blocks, Block{strings.ToLower(language), node.Value.Str(source)})
			for _, line := range node.Value.Segments() {
				blank(line.Start, line.Stop)
			}
			blank(node.Info.Index().Start, node.Info.Index().Stop)
		case *ast.CodeSpan:
			for _, span := range node.Value.Indices() {
				blank(span.Start, span.Stop)
			}
		}
		return ast.WalkContinue, nil
	})
	if strings.Contains(body, "%%") || strings.Contains(body, "<!--") {
		for _, span := range comment().FindAllIndex(prose, -1) {
			blank(span[0], span[1])
		}
	}
	n.Prose = string(prose)
}

// plainLinks returns the files that Markdown's own links point at.
func plainLinks(prose string) (targets []string) {
	for _, found := range plainLink().FindAllStringSubmatch(prose, -1) {
		if target, err := url.Parse(found[1] + found[2]); err == nil && target.Scheme == "" && target.Host == "" && target.Path != "" {
			targets = append(targets, target.Path)
		}
	}
	return targets
}

// WikiLinks returns the targets of the [[links]] in a text.
func WikiLinks(text string) (targets []string) {
	for _, found := range wikiLink().FindAllStringSubmatch(text, -1) {
		target, _, _ := strings.Cut(found[1], "|")
		target, _, _ = strings.Cut(strings.TrimSuffix(target, `\`), "#") // In a table the bar is escaped.
		target = strings.TrimSpace(target)
		if target != "" {
			targets = append(targets, target)
		}
	}
	return targets
}

// Colours returns the #rrggbb colours in a text.
func Colours(text string) []string { return hexColour().FindAllString(strings.ToLower(text), -1) }

func inlineTags(prose string) (tags []string) {
	for word := range strings.FieldsSeq(prose) {
		if word[0] != '#' {
			continue
		}
		tag := tagName().FindString(word[1:])
		// #ff8800 is a colour, and #facade a tag.
		isColour := len(tag) == 6 && hexColour().MatchString(word) && (strings.ContainsAny(tag, "0123456789") || tag[0] == tag[1])
		if !isColour && strings.Trim(tag, "0123456789") != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

func propertyTags(values []string) (tags []string) {
	for _, value := range values {
		tags = append(tags, strings.Fields(strings.NewReplacer(",", " ", "#", " ").Replace(value))...)
	}
	return tags
}

func distinctTags(tags []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(tags, func(tag string) bool {
		known := seen[folded(tag)]
		seen[folded(tag)] = true
		return known
	})
}

// folded is the same for names that differ only in case, or in how macOS stores accents.
func folded(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Title is the name of its file, as in Obsidian.
func (n Note) Title() string { return Title(n.Name) }

// Title is a note's name without its folder and extension.
func Title(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// Property returns the value of the first of the properties that it has, in any case, or nil.
func (n Note) Property(names ...string) *yaml.Node {
	for _, name := range names {
		if _, value := Field(&n.properties, name); value != nil {
			return value
		}
	}
	return nil
}

// Field finds a key of a YAML mapping, in any case.
func Field(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if strings.EqualFold(mapping.Content[i].Value, name) {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// Values returns a property's value, or those of its list, as they were typed.
func (n Note) Values(names ...string) []string { return Scalars(n.Property(names...)) }

// Value is the first of Values, or empty.
func (n Note) Value(names ...string) string { return append(n.Values(names...), "")[0] }

// Scalars flattens lists. To YAML an unquoted [[link]] is a list in a list, so it gives its target.
func Scalars(node *yaml.Node) (values []string) {
	switch {
	case node == nil || node.Tag == "!!null":
	case node.Kind == yaml.ScalarNode:
		values = []string{node.Value}
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			values = append(values, Scalars(item)...)
		}
	}
	return values
}

// Code returns the blocks in any of the languages.
func (n Note) Code(languages ...string) (codes []string) {
	for _, block := range n.Blocks {
		if slices.Contains(languages, block.Language) {
			codes = append(codes, block.Code)
		}
	}
	return codes
}

// Body is the text after the front matter.
func (n Note) Body() string { return n.Text[len(frontMatter().FindString(n.Text)):] }

// Summary is its description, or else its first line of prose.
func (n Note) Summary() string {
	summary := n.Value("description")
	for line := range strings.Lines(n.Prose) {
		line = strings.TrimSpace(line)
		if summary != "" {
			break
		} else if line != "" && !strings.ContainsAny(line[:1], "#`~!|") {
			summary = line
		}
	}
	short := fmt.Sprintf("%.160s", summary)
	if len(short) < len(summary) {
		short += "…"
	}
	return short
}

// Fenced returns code as a block that nothing in it can end.
func Fenced(language, code string) string {
	length, run := 3, 0
	for _, letter := range code {
		run++
		if letter != '`' {
			run = 0
		}
		length = max(length, run+1)
	}
	fence := strings.Repeat("`", length)
	return fence + language + "\n" + strings.TrimSuffix(code, "\n") + "\n" + fence
}
