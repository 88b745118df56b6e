package graph

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"go.yaml.in/yaml/v4"
)

// Limits of a recipe, well above real use.
const (
	MaxRecipeBytes = 4 << 20
	MaxNodes       = 10_000
	maxNesting     = 16
	maxTextBytes   = 32 << 20
)

// recipeVersion is that of the file format. A file that gives none has the first.
const recipeVersion = 1

// Recipe is a network as data. The package comment describes its file.
type Recipe struct {
	ID string `yaml:"-" json:"id"`
	// BuiltIn recipes ship with Patchbay; the others are the user's.
	BuiltIn     bool             `yaml:"-" json:"built_in"`
	Version     int              `yaml:"version,omitempty" json:"-"`
	Title       string           `yaml:"title" json:"title"`
	Description string           `yaml:"description,omitempty" json:"description,omitempty"`
	Tags        []string         `yaml:"tags,omitempty,flow" json:"tags,omitempty"`
	Meta        map[string]any   `yaml:"meta,omitempty" json:"meta,omitempty"`
	Inputs      []Input          `yaml:"inputs,omitempty" json:"inputs,omitempty"`
	Nodes       []RecipeNode     `yaml:"nodes" json:"-"`
	Steps       []map[string]any `yaml:"steps,omitempty" json:"-"`
	Output      string           `yaml:"output,omitempty" json:"-"`

	// library finds what the recipe uses and includes, and folder is where its file is.
	library *Library
	folder  folder
}

// RecipeNode is one entry of a recipe's nodes: a node, a block of them, or another recipe.
type RecipeNode struct {
	Name    string         `yaml:"name,omitempty"`
	Type    string         `yaml:"type,omitempty"`
	When    string         `yaml:"when,omitempty"`
	Each    string         `yaml:"each,omitempty"`
	Use     string         `yaml:"use,omitempty"`
	With    map[string]any `yaml:"with,omitempty,flow"`
	In      any            `yaml:"in,omitempty,flow"`
	Params  map[string]any `yaml:"params,omitempty"`
	Extra   map[string]any `yaml:"extra,omitempty,flow"`
	Include []string       `yaml:"include,omitempty,flow"`
	Text    string         `yaml:"text,omitempty"`
	Nodes   []RecipeNode   `yaml:"nodes,omitempty"`
}

// ParseRecipe reads a recipe's file, which may also be JSON. Validate finds the deeper mistakes.
func ParseRecipe(id string, data []byte) (*Recipe, error) {
	if len(data) > MaxRecipeBytes {
		return nil, fmt.Errorf("recipe %s: a recipe holds at most %d MiB", id, MaxRecipeBytes>>20)
	}
	recipe := &Recipe{ID: id}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(recipe)
	if errors.Is(err, io.EOF) {
		err = errors.New("the file is empty")
	}
	if recipe.Version > recipeVersion {
		err = errors.New("it was saved by a newer Patchbay; update this one")
	}
	if err == nil {
		recipe.normalize()
		err = recipe.checkForm()
	}
	if err != nil {
		return nil, fmt.Errorf("recipe %s: %w", id, err)
	}
	return recipe, nil
}

// YAML returns the recipe's file.
func (r *Recipe) YAML() ([]byte, error) {
	var file bytes.Buffer
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(r), encoder.Close())
	return file.Bytes(), err
}

// normalize leaves only the kinds of value that JSON has.
func (r *Recipe) normalize() {
	asJSON(r.Meta)
	for i := range r.Inputs {
		r.Inputs[i].Default = asJSON(r.Inputs[i].Default)
	}
	for _, step := range r.Steps {
		asJSON(step)
	}
	normalizeNodes(r.Nodes)
}

func normalizeNodes(nodes []RecipeNode) {
	for i, node := range nodes {
		nodes[i].In = asJSON(node.In)
		asJSON([]any{node.With, node.Params, node.Extra})
		normalizeNodes(node.Nodes)
	}
}

// asJSON changes lists and maps in place.
func asJSON(value any) any {
	switch value := value.(type) {
	case int:
		return float64(value)
	case int64:
		return float64(value)
	case uint64:
		return float64(value)
	case time.Time:
		return value.Format(time.DateOnly)
	case []any:
		for i := range value {
			value[i] = asJSON(value[i])
		}
	case map[string]any:
		for name := range value {
			value[name] = asJSON(value[name])
		}
	case map[any]any:
		named := make(map[string]any, len(value))
		for name, item := range value {
			named[fmt.Sprint(name)] = asJSON(item)
		}
		return named
	}
	return value
}
