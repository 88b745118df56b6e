package touchdesigner

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/bridges/atomicfile"
	"patchbay/mcp/tools"
)

// Operators describes operator types from the artist's own TouchDesigner, and remembers them for each build.
type Operators struct{ Home string }

// Operator is one type.
type Operator struct {
	Type    string `json:"type"`
	Summary string `json:"summary,omitempty"`
	// Safe types can be made under the safe profile.
	Safe      bool `json:"safe"`
	Captures  bool `json:"captures"`
	MinInputs int  `json:"min_inputs"`
	MaxInputs int  `json:"max_inputs"`
	// Partial means that none could be made to read, so there are no defaults, menus or input counts.
	Partial    bool        `json:"partial,omitempty"`
	Parameters []Parameter `json:"parameters"`
}

// Parameter is one parameter of a type.
type Parameter struct {
	Name     string   `json:"name"`
	Label    string   `json:"label,omitempty"`
	Style    string   `json:"style,omitempty"`
	Default  any      `json:"default,omitempty"`
	Menu     []string `json:"menu,omitempty"`
	Min      *float64 `json:"min,omitempty"`
	Max      *float64 `json:"max,omitempty"`
	ReadOnly bool     `json:"read_only,omitempty"`
	Help     string   `json:"help,omitempty"`
}

type typeRequest struct {
	Type string `json:"type"`
}

var describeType = tools.NewMethod[typeRequest, Operator](ID, "describe_type")

func (o Operators) tools() []tools.Tool {
	return []tools.Tool{{
		Name: "td_describe_operator", Group: "inspect", Effect: tools.Reads, Everyday: true,
		Description: "An operator type's real parameter names, defaults and menus, from the artist's TouchDesigner.",
		Keywords:    "help docs reference lookup",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			Type   string `json:"type"`
			Filter string `json:"filter,omitempty" doc:"Only parameters about this, with their help"`
		}) (tools.Result, error) {
			operator, err := o.Describe(ctx, call, arguments.Type)
			return tools.Result{Text: operator.Text(arguments.Filter)}, err
		}),
	}}
}

// Describe needs a call that is aimed at a TouchDesigner.
func (o Operators) Describe(ctx context.Context, call *tools.Call, name string) (operator Operator, err error) {
	instance := call.Instance()
	build := instance.Version
	if instance.Simulated {
		build = "simulated" + build
	}
	// A newer bridge may describe more.
	file := filepath.Join(o.Home, "cache", ID, fileName(build+"-"+instance.Bridge), fileName(name)+".json")
	if cached, err := os.ReadFile(file); err == nil && json.Unmarshal(cached, &operator) == nil && operator.Type != "" {
		return operator, nil
	}
	operator, err = describeType.Call(ctx, call, typeRequest{name})
	if err != nil {
		return Operator{}, err
	}
	if encoded, err := json.Marshal(operator); err == nil && !operator.Partial && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = atomicfile.Write(file, encoded) // Without it, the next call only asks again.
	}
	return operator, nil
}

// fileName means the same on every file system.
func fileName(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, strings.ToLower(text))
}

// Text is a line for each parameter. With a filter, only those that mention it, with their help.
func (o Operator) Text(filter string) string {
	lines := []string{fmt.Sprintf("%s takes %d to %d inputs. %s", o.Type, o.MinInputs, o.MaxInputs, o.Summary)}
	if o.Partial {
		lines = []string{o.Type + ": none was made to read it, as it may talk to a device or the profile is read-only. Its defaults and menus show on a real one, " +
			"through td_get_node_parameters and td_get_parameter_menu. " + o.Summary}
	}
	if !o.Safe {
		lines = append(lines, "Making one needs the raw-python profile, or the artist's answer to a request.")
	}
	if o.Captures {
		lines = append(lines, "Making one needs the capture_devices grant, or the artist's answer to a request.")
	}
	matching := slices.DeleteFunc(slices.Clone(o.Parameters), func(p Parameter) bool {
		return !strings.Contains(strings.ToLower(p.Name+" "+p.Label+" "+p.Help), strings.ToLower(filter))
	})
	for _, parameter := range matching {
		lines = append(lines, parameter.line(filter != ""))
	}
	if len(matching) == 0 && filter != "" {
		lines = append(lines, fmt.Sprintf("None of its %d parameters mentions %.60q.", len(o.Parameters), filter))
	}
	return strings.Join(lines, "\n")
}

func (p Parameter) line(withHelp bool) string {
	line := p.Name + " " + p.Style
	if !strings.EqualFold(strings.ReplaceAll(p.Label, " ", ""), p.Name) {
		line += fmt.Sprintf(" %q", p.Label)
	}
	switch {
	case p.Style == "Sequence":
		line += ": set " + p.Name + "1… to add blocks"
	case p.Default != nil && p.Default != "":
		line += fmt.Sprint(" = ", p.Default)
	}
	if p.Min != nil {
		line += fmt.Sprint(" ≥", *p.Min)
	}
	if p.Max != nil {
		line += fmt.Sprint(" ≤", *p.Max)
	}
	if len(p.Menu) > 0 {
		line += " [" + strings.Join(p.Menu, " ") + "]"
	}
	if p.ReadOnly {
		line += " (read-only)"
	}
	if withHelp && p.Help != "" {
		line += ": " + p.Help
	}
	return line
}
