package vaultnotes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"patchbay/mcp/edit"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
	"patchbay/mcp/touchdesigner"
	vaulttools "patchbay/mcp/vault"
	"patchbay/memory/vault"
)

// banks say where a component keeps each kind.
var banks = map[vault.Kind]touchdesigner.Bank{vault.Presets: touchdesigner.Presets, vault.Setlist: touchdesigner.Cues}

func savePresets(ctx context.Context, call *tools.Call, d *vaulttools.Draft, arguments vaulttools.SaveOptions) error {
	stored, err := touchdesigner.ReadPresets.Call(ctx, call, touchdesigner.PresetsRequest{Path: d.Source, Bank: banks[d.Type]})
	if err == nil && arguments.Variations > 0 {
		stored.Entries, err = variations(ctx, call, stored.Path, arguments.Variations, arguments.Spread)
	}
	if err == nil && len(stored.Entries) == 0 {
		err = fmt.Errorf("%s has no %s; store some with td_manage_%s first", stored.Path, banks[d.Type], map[vault.Kind]string{vault.Presets: "presets", vault.Setlist: "cue"}[d.Type])
	}
	d.Source, d.Sections = stored.Path, []string{vault.Fenced("yaml", vaulttools.YAML(stored.Entries))}
	return err
}

func parametersOf(ctx context.Context, call *tools.Call, operator string, names []string) ([]touchdesigner.ParameterState, error) {
	if len(names) == 0 { // The bridge would answer with the menus.
		return nil, nil
	}
	return touchdesigner.ReadParameters.Call(ctx, call, touchdesigner.ParametersRequest{Path: operator, Names: names})
}

// variations stray from a component's numeric controls as they are now, within their limits.
func variations(ctx context.Context, call *tools.Call, component string, count int, spread float64) (presets []touchdesigner.Preset, err error) {
	_, values, err := readNode(ctx, call, component)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(values, func(name string, _ any) bool { return !unicode.IsUpper(rune(name[0])) })
	controls, err := parametersOf(ctx, call, component, slices.Sorted(maps.Keys(values)))
	for i := range count {
		varied := object{}
		for _, control := range controls {
			if anchor, isNumber := control.Value.(float64); isNumber {
				varied[control.Name] = randomNear(control, anchor, spread)
			}
		}
		if len(varied) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("%s has no numeric controls to vary", component))
		}
		presets = append(presets, touchdesigner.Preset{Name: fmt.Sprint("variation ", i+1), Values: varied})
	}
	return presets, err
}

func randomNear(p touchdesigner.ParameterState, anchor, spread float64) float64 {
	low, high, reach := math.Inf(-1), math.Inf(1), max(math.Abs(anchor), 1)
	if strings.HasPrefix(p.Style, "RGB") {
		low, high = min(anchor, 0), max(anchor, 1)
	}
	low, high = *cmp.Or(p.Min, &low), *cmp.Or(p.Max, &high)
	if !math.IsInf(high-low, 0) {
		reach = high - low
	}
	precision := map[bool]float64{false: 1e4, true: 1}[p.Style == "Int"]
	return min(max(math.Round((anchor+(rand.Float64()*2-1)*spread*reach)*precision)/precision, low), high)
}

func presetsIn(note vault.Note) (presets []touchdesigner.Preset, err error) {
	for _, block := range note.Code(vaulttools.DataLanguages...) {
		var more []touchdesigner.Preset
		decoder := yaml.NewDecoder(strings.NewReader(block))
		decoder.KnownFields(true)
		if err := decoder.Decode(&more); err != nil {
			return nil, fmt.Errorf("its block must be a list of name, values and perhaps fade: %w", err)
		}
		presets = append(presets, more...)
	}
	seen := map[string]bool{}
	for _, each := range presets {
		if each.Name == "" || len(each.Values) == 0 || seen[each.Name] {
			return nil, fmt.Errorf("each entry needs a name of its own and some values, and %.60q lacks one of those", each.Name)
		}
		seen[each.Name] = true
		for where, value := range each.Values {
			if _, isForm := value.(object); isForm || value == nil {
				return nil, fmt.Errorf("%s of %s must be a plain value", where, each.Name)
			}
		}
	}
	if presets == nil {
		err = errors.New("it has no ```yaml block that lists them, each with a name and values")
	}
	return presets, err
}

// loadPresets sets each preset's values, stores them and puts the old ones back, all within one frame.
// So every value passes the same checks as any other edit, and nothing shows.
func loadPresets(ctx context.Context, call *tools.Call, note vaulttools.Note, at vaulttools.LoadArguments) (tools.Plan, error) {
	presets, err := presetsIn(note.Note)
	if err != nil {
		return tools.Plan{}, err
	}
	component := cmp.Or(at.Target, note.Value("source"))
	if component == "" {
		return tools.Plan{}, errors.New("give target, the component to store them in")
	}
	stored, err := touchdesigner.ReadPresets.Call(ctx, call, touchdesigner.PresetsRequest{Path: component, Bank: banks[note.Kind]})
	if err != nil {
		return tools.Plan{}, err
	}
	change := edit.Edit{Label: "Load " + note.Title()}
	present, err := presentValues(ctx, call, stored.Path, presets)
	if err != nil {
		return tools.Plan{}, err
	}
	set := func(where string, value any) {
		operator, name := operatorOf(stored.Path, where)
		change.Steps = append(change.Steps, graph.Set(operator, object{name: value}))
	}
	var names, replaced []string
	for _, each := range presets {
		names = append(names, each.Name)
		if stored.Index(each.Name) >= 0 {
			replaced = append(replaced, each.Name)
		}
		kept := slices.DeleteFunc(slices.Sorted(maps.Keys(each.Values)), func(where string) bool { return present[where] == nil })
		if len(kept) == 0 {
			return tools.Plan{}, fmt.Errorf("every parameter of %s is driven by something else in %s", each.Name, stored.Path)
		}
		for _, where := range kept {
			set(where, each.Values[where])
		}
		change.Steps = append(change.Steps, touchdesigner.StorePreset.Step(touchdesigner.PresetToStore{
			Node: stored.Path, Bank: banks[note.Kind], Name: each.Name, Parameters: kept, Seconds: &each.Seconds,
		}))
	}
	change.Notes = []string{fmt.Sprintf("%s now has these %s: %s.", stored.Path, banks[note.Kind], strings.Join(names, ", "))}
	for _, where := range slices.Sorted(maps.Keys(present)) {
		if present[where] == nil {
			change.Notes = append(change.Notes, where+" is driven by something else, and was left out.")
		} else {
			set(where, present[where])
		}
	}
	plan := tools.Plan{Run: func() (tools.Result, error) { return change.Result(ctx, call) }}
	if replaced != nil {
		plan.Consequence = tools.Would("replace these %s of %s: %s", banks[note.Kind], stored.Path, strings.Join(replaced, ", "))
	}
	return plan, nil
}

// operatorOf reads Gain as the component's own parameter, and blur1.size as that of an operator in it.
func operatorOf(component, where string) (operator, name string) {
	dot := strings.LastIndexByte(where, '.')
	if inner := where[:max(dot, 0)]; path.IsAbs(inner) {
		return inner, where[dot+1:]
	}
	return path.Join(component, where[:max(dot, 0)]), where[dot+1:]
}

// presentValues holds nil for a parameter that is driven, which setting would undo.
func presentValues(ctx context.Context, call *tools.Call, component string, presets []touchdesigner.Preset) (object, error) {
	present, wanted := object{}, map[string][]string{}
	for _, each := range presets {
		for where := range each.Values {
			if operator, _ := operatorOf(component, where); !slices.Contains(wanted[operator], where) {
				wanted[operator] = append(wanted[operator], where)
			}
		}
	}
	for operator, places := range wanted {
		names := make([]string, len(places))
		for i, where := range places {
			_, names[i] = operatorOf(component, where)
		}
		parameters, err := parametersOf(ctx, call, operator, names)
		if err != nil {
			return nil, err
		}
		for i, each := range parameters {
			value, driven := each.Current()
			present[places[i]] = cmp.Or(value, any(""))
			if driven {
				present[places[i]] = nil
			}
		}
	}
	return present, nil
}
