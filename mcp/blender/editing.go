package blender

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"patchbay/mcp/edit"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

// Editor makes the edits that tools ask for, and words their outcomes.
type Editor struct {
	// Penetration returns the settings of the check that follows each edit.
	Penetration func() Penetration
}

// Result words an outcome for a model, with the facts of the penetration check.
func (e Editor) Result(ctx context.Context, call *tools.Call, outcome edit.Outcome) (tools.Result, error) {
	if facts := e.Penetration().report(ctx, call); facts != nil {
		outcome.AddDetail("penetration", facts)
	}
	return outcome.Result()
}

func (e Editor) apply(ctx context.Context, call *tools.Call, change edit.Edit) (tools.Result, error) {
	outcome, err := change.Apply(ctx, call)
	if err != nil {
		return tools.Result{}, err
	}
	return e.Result(ctx, call, outcome)
}

func (e Editor) editingTools() []tools.Tool {
	return []tools.Tool{
		{
			Name: "blender_edit_scene", Group: "objects", Effect: tools.Destroys, Everyday: true,
			Description: editDescription(),
			Keywords: "model modelling move rotate scale transform instance array scatter parent modifier constraint extrude inset bevel boolean " +
				"subdivide join smooth unwrap uv material texture pbr shader world hdri light camera geometry nodes compositor " +
				"animate keyframe driver turntable render settings property rename hide colour color metal glass shiny rough",
			Handler: tools.Planned(e.planEdit).WithSchema(editSchema),
		},
		{
			Name: "blender_look_up", Group: "scene", Effect: tools.Reads, Everyday: true,
			Description: "Explain an op of blender_edit_scene, or this Blender's own types, properties and sockets; with target, its live values.",
			Keywords:    "api reference rna help documentation modifier node socket enum data path version",
			Handler:     tools.Handle(lookUp),
		},
	}
}

func editDescription() string {
	var briefs []string
	for _, op := range operations {
		if op.brief != "" {
			briefs = append(briefs, op.name+"("+op.brief+")")
		}
	}
	return "Build or change a Blender scene: steps run in order, as one undo step, all or nothing. Each is {op, ...arguments}: " +
		strings.Join(briefs, " ") +
		". create takes blender_create_objects' types, mesh, curve or text. objects is names, where * matches any text. props is {data path: value}, as in {energy:500}. " +
		"target is an object, scene, world, compositor or material:Name. blender_look_up has more arguments."
}

func editSchema() *schema.Schema {
	input := schema.For[struct {
		Steps   []step `json:"steps" min:"1"`
		Preview string `json:"preview,omitempty" enum:"camera,overview" doc:"Also return a picture"`
		Confirm bool   `json:"confirm,omitempty" doc:"To remove work"`
	}]()
	// The rest of a step is checked by its operation. Some clients refuse an object that declares nothing.
	input.Properties["steps"].Items.Properties = map[string]*schema.Schema{"op": {Type: "string"}}
	return input
}

func (e Editor) planEdit(ctx context.Context, call *tools.Call, arguments map[string]any) (tools.Plan, error) {
	steps, err := compileSteps(arguments["steps"].([]any))
	if err != nil {
		return tools.Plan{}, err
	}
	var kinds []string
	for _, each := range steps {
		if !slices.Contains(kinds, each.Op) {
			kinds = append(kinds, each.Op)
		}
	}
	label := strings.Join(kinds[:min(len(kinds), 4)], ", ")
	change := edit.Edit{Label: strings.ToUpper(label[:1]) + label[1:], Steps: steps}
	if subject, _ := arguments["preview"].(string); subject != "" {
		change.Preview = &tools.View{Subject: subject}
	}
	// Only the bridge can tell what would go, and whose it is. It asks once, for all the steps.
	return tools.Plan{Run: func() (tools.Result, error) { return e.apply(ctx, call, change) }}, nil
}

type lookUpArguments struct {
	Query  string `json:"query,omitempty" doc:"An op, a type, or words to search for"`
	Target string `json:"target,omitempty"`
	Path   string `json:"path,omitempty"`
}

var lookUpInBlender = tools.NewMethod[lookUpArguments, string](ID, "look_up")

func lookUp(ctx context.Context, call *tools.Call, arguments lookUpArguments) (tools.Result, error) {
	var parts []string
	arguments.Query = strings.TrimSpace(arguments.Query)
	if arguments.Target == "" && arguments.Path == "" {
		if arguments.Query == "" {
			for _, op := range operations {
				parts = append(parts, op.name+": "+op.summary)
			}
			return tools.Text("The ops of blender_edit_scene. Give one as query for its arguments.\n%s", strings.Join(parts, "\n")), nil
		}
		// Blender writes its own types with capitals, as in BEVEL and Material.
		if op, err := findOperation(arguments.Query); err == nil && op.name == arguments.Query {
			return tools.Result{Text: op.manual()}, nil
		}
	}
	found, err := lookUpInBlender.Call(ctx, call, arguments)
	if err != nil {
		return tools.Result{}, err
	}
	if found == "" {
		return tools.Result{}, fmt.Errorf("nothing in this Blender matches %.100q; try fewer words, or no query for the list of ops", arguments.Query)
	}
	return tools.Result{Text: found}, nil
}
