package tools

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"patchbay/bridges"
)

// longestSetting is as long as a value gets before it is shown by itself.
const longestSetting = 60

// excerptsOf lays out a JSON value whole. Code and long texts stand by themselves as they will run, unquoted.
// The rest follows, a value to a line.
func excerptsOf(value any) (all []bridges.Excerpt) {
	var rest []string
	var add func(name string, value any)
	add = func(name string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				add(strings.TrimPrefix(name+"."+key, "."), value[key])
			}
		case []any:
			for i, item := range value {
				add(fmt.Sprintf("%s[%d]", name, i), item)
			}
		default:
			text, field := fmt.Sprint(value), name[strings.LastIndexByte(name, '.')+1:]
			if len(text) > longestSetting || strings.ContainsAny(name+text, "\r\n") || slices.Contains([]string{"code", "script", "text", "expression"}, field) {
				all = append(all, bridges.Excerpt{Name: name, Text: text})
			} else {
				rest = append(rest, name+": "+text)
			}
		}
	}
	add("", value)
	if rest != nil {
		all = append(all, bridges.Excerpt{Text: strings.Join(rest, "\n")})
	}
	return all
}

// withoutCallFields leaves out the arguments that are the call path's, and say nothing of the work.
func withoutCallFields(arguments map[string]any) map[string]any {
	own := maps.Clone(arguments)
	delete(own, "instance")
	delete(own, "confirm")
	return own
}

func sizeOf(question Question) (size int) {
	lists := [][]bridges.Excerpt{question.Arguments}
	for _, need := range question.Needs {
		lists = append(lists, need.Shown)
	}
	for _, excerpt := range slices.Concat(lists...) {
		size += len(excerpt.Name) + len(excerpt.Text)
	}
	return size
}

// Unmasked spells out characters that could hide or reorder code. Python ends a line at a lone CR, so that shows as one.
func Unmasked(text string) string {
	var shown strings.Builder
	for _, r := range strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return shown.String()
}
