package store

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/tailscale/hujson"
)

// typoDistance is how many letters a misspelt key may be off by. Two swapped ones count as two.
const typoDistance = 2

// keyChecker finds what decoding would pass over in silence, putting a default in the place of what was meant.
type keyChecker struct {
	// unknown are the paths of keys that mean nothing here, and are nothing like one that does.
	unknown []string
}

func (k *keyChecker) check(value hujson.Value, into reflect.Type, path string) error {
	for into.Kind() == reflect.Pointer {
		into = into.Elem()
	}
	switch value := value.Value.(type) {
	case hujson.Literal:
		isChoice := into.Kind() == reflect.String && reflect.PointerTo(into).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
		if value.Kind() == 'n' && isChoice {
			return fmt.Errorf("%q cannot be null", path)
		}
	case *hujson.Array:
		for _, element := range value.Elements {
			if into.Kind() != reflect.Slice {
				break
			}
			if err := k.check(element, into.Elem(), path); err != nil {
				return err
			}
		}
	case *hujson.Object:
		return k.checkObject(value, into, path)
	}
	return nil
}

func (k *keyChecker) checkObject(object *hujson.Object, into reflect.Type, path string) error {
	at := func(key string) string { return strings.TrimPrefix(path+"."+key, ".") }
	given := map[string]hujson.Value{}
	for _, member := range object.Members {
		key := strings.ToLower(member.Name.Value.(hujson.Literal).String())
		if _, twice := given[key]; twice {
			return fmt.Errorf("%.64q is there twice", at(key))
		}
		given[key] = member.Value
	}
	fields := keysOf(into)
	if path == "" {
		fields["version"] = reflect.TypeFor[int]()
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		field := fields[key]
		if into.Kind() == reflect.Map {
			field = into.Elem()
		}
		if field != nil {
			if err := k.check(given[key], field, at(key)); err != nil {
				return err
			}
			continue
		}
		for _, known := range slices.Sorted(maps.Keys(fields)) {
			if _, isGiven := given[known]; !isGiven && resembles(key, known) {
				return fmt.Errorf("%.64q looks like a misspelling of %q", at(key), known)
			}
		}
		if !slices.Contains(k.unknown, at(key)) {
			k.unknown = append(k.unknown, at(key))
		}
	}
	return nil
}

// keysOf returns the fields of a struct by their names in JSON.
func keysOf(structure reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if structure.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(structure) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				fields[name] = field.Type
			}
		}
	}
	return fields
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func resembles(key, known string) bool {
	key, known = separators.Replace(key), separators.Replace(known)
	return len(key) <= len(known)+typoDistance && levenshtein.ComputeDistance(key, known) <= min(typoDistance, len(known)/2)
}
