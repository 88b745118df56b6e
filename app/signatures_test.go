package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"patchbay/bridges"
)

type pythonFunction struct {
	Host, Name, Kind string
	Parameters       map[string]pythonParameter
}

type pythonParameter struct {
	Annotation string
	Required   bool
}

func (f pythonFunction) answers(declared bridges.Signature) bool {
	return f.Name == declared.Name && (f.Kind == "operation") == declared.IsOperation && (declared.Host == "" || f.Host == declared.Host)
}

func pythonFunctions(t *testing.T) (functions []pythonFunction) {
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs python3")
	}
	command := exec.Command("python3", "testdata/signatures.py", "../bridges/python/patchbay_bridge")
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err == nil {
		err = json.Unmarshal(printed, &functions)
	}
	if err != nil {
		t.Fatal(err)
	}
	return functions
}

// mismatches lists how what Go sends differs from what Python takes. A function's **rest takes nothing.
func mismatches(params reflect.Type, takes map[string]pythonParameter) (found []string) {
	always := map[string]bool{}
	for _, field := range reflect.VisibleFields(params) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || !field.IsExported() || name == "-" {
			continue
		}
		name = cmp.Or(name, field.Name)
		always[name] = options == ""
		parameter, taken := takes[name]
		if !taken {
			found = append(found, "Python takes no "+name)
		} else if !fits(field.Type, options != "", parameter.Annotation) {
			found = append(found, fmt.Sprintf("%s is a %v in Go and a %s in Python", name, field.Type, parameter.Annotation))
		}
	}
	for name, parameter := range takes {
		if parameter.Required && !always[name] {
			found = append(found, "Go does not always send "+name)
		}
	}
	return found
}

func fits(sent reflect.Type, omitted bool, annotation string) bool {
	for inner := regexp.MustCompile(`\[[^\[\]]*\]`); inner.MatchString(annotation); {
		annotation = inner.ReplaceAllString(annotation, "")
	}
	outer := strings.Split(annotation, " | ") // Each alternative, without what it holds.
	if slices.Contains(outer, "Any") || sent.Kind() == reflect.Interface || sent == reflect.TypeFor[json.RawMessage]() {
		return true
	}
	if sent.Kind() == reflect.Pointer {
		return (omitted || slices.Contains(outer, "None")) && fits(sent.Elem(), true, annotation)
	}
	python := map[reflect.Kind]string{
		reflect.String: "str", reflect.Bool: "bool", reflect.Int: "int float", reflect.Float64: "float",
		reflect.Slice: "list Sequence", reflect.Array: "list Sequence", reflect.Map: "dict", reflect.Struct: "dict",
	}
	return slices.ContainsFunc(strings.Fields(python[sent.Kind()]), func(name string) bool { return slices.Contains(outer, name) })
}

func TestRequestsMatchThePythonSignatures(t *testing.T) {
	functions, declarations := pythonFunctions(t), bridges.Signatures()
	for _, declared := range declarations {
		if !slices.ContainsFunc(functions, func(f pythonFunction) bool { return f.answers(declared) }) {
			t.Errorf("%s %s: Python has no such function", declared.Host, declared.Name)
		}
	}
	for _, function := range functions {
		declaredInGo := function.Kind == "core"
		for _, declared := range declarations {
			if !function.answers(declared) {
				continue
			}
			declaredInGo = true
			for _, mismatch := range mismatches(declared.Params, function.Parameters) {
				t.Errorf("%s %s %s: %s", function.Host, function.Kind, function.Name, mismatch)
			}
		}
		if !declaredInGo {
			t.Errorf("%s %s %s: Go does not declare it", function.Host, function.Kind, function.Name)
		}
	}
}

func TestMismatchesAreFound(t *testing.T) {
	type sent struct {
		Name  string   `json:"name,omitempty"`
		Size  float64  `json:"size"`
		Frame *int     `json:"frame"`
		Nodes []string `json:"nodes"`
		Extra bool     `json:"extra"`
	}
	takes := map[string]pythonParameter{
		"name": {"str", true}, "size": {"int", false}, "frame": {"int", false}, "nodes": {"list[dict[str, int]] | None", false},
	}
	want := []string{"size is a float64 in Go and a int in Python", "frame is a *int in Go and a int in Python", "Python takes no extra", "Go does not always send name"}
	if got := mismatches(reflect.TypeFor[sent](), takes); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
