package vault

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"patchbay/memory"
)

const byteOrderMark = "\ufeff"

// CleanTags spells tags as Obsidian needs them, with no # and no spaces.
func CleanTags(given []string) (tags []string, err error) {
	for _, typed := range given {
		tag := strings.Join(strings.Fields(strings.TrimPrefix(strings.TrimSpace(typed), "#")), "-")
		if tagName().FindString(tag) != tag || strings.Trim(tag, "0123456789") == "" {
			return nil, fmt.Errorf("%.60q cannot be a tag, which is letters, digits, _, - and /, and not only digits", typed)
		}
		tags = append(tags, tag)
	}
	return distinctTags(tags), nil
}

// Tag changes the tags in a note's front matter, and no other byte of it.
func (v *Vault) Tag(name string, add, remove []string) (Note, error) {
	root, err := v.open()
	if err != nil {
		return Note{}, err
	}
	defer root.Close()
	v.writing.Lock()
	defer v.writing.Unlock()
	saved, err := asSaved(root, name)
	if err != nil {
		return Note{}, err
	}
	edited, err := retagged(saved, add, remove)
	if err != nil {
		return Note{}, fmt.Errorf("%s was left alone: %w", name, err)
	}
	if edited != saved {
		if err := replace(root, name, saved, edited); err != nil {
			return Note{}, err
		}
	}
	return v.read(name)
}

func replace(root *os.Root, name, saved, edited string) error {
	if info, err := root.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a link; tag the note that it leads to", name)
	}
	// A rename would get round the permissions with which a note is protected.
	probe, err := root.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	probe.Close()
	if now, _ := root.ReadFile(name); string(now) != saved {
		return fmt.Errorf("%s was left alone: %w", name, memory.ErrChanged)
	}
	return memory.WriteIn(root, memory.Note{Name: name, Text: edited})
}

func retagged(saved string, add, remove []string) (string, error) {
	if strings.Count(saved, "\r") > strings.Count(saved, "\r\n") {
		return "", errors.New("its lines end in CR alone; save it again with LF or CRLF")
	}
	start := len(saved) - len(strings.TrimPrefix(saved, byteOrderMark))
	span := frontMatter().FindStringSubmatchIndex(saved[start:])
	if span == nil {
		if len(add) == 0 {
			return saved, nil
		}
		return saved[:start] + likeSaved(saved, "---\n"+tagLines("tags", add, nil)+"---\n") + saved[start:], nil
	}
	before, source, after := saved[:start+span[2]], saved[start+span[2]:start+span[3]], saved[start+span[3]:]
	properties, err := parseProperties(source)
	if err != nil {
		return "", err
	}
	key, value := Field(&properties, "tags")
	if key == nil {
		key, value = Field(&properties, "tag")
	}
	had := distinctTags(propertyTags(Scalars(value)))
	tags := slices.DeleteFunc(distinctTags(slices.Concat(had, add)), func(tag string) bool {
		return slices.ContainsFunc(remove, func(gone string) bool { return folded(gone) == folded(tag) })
	})
	if slices.Equal(had, tags) {
		return saved, nil
	}
	lines := slices.Collect(strings.Lines(source))
	first, end, name := len(lines), len(lines), "tags"
	if key != nil {
		first, end, name = min(key.Line-2, end), min(lastLine(value)-1, end), key.Value
		for end < len(lines) && strings.HasPrefix(strings.TrimSpace(lines[end]), "]") {
			end++
		}
	}
	edited := strings.Join(lines[:first], "") + likeSaved(saved, tagLines(name, tags, value)) + strings.Join(lines[end:], "")
	if holdsComment(lines[first:end]) || !isPlain(value) || !differOnlyIn(source, edited, name, tags) {
		return "", errors.New("its tags cannot be changed without touching a comment or another property; edit them in Obsidian")
	}
	return before + edited + after, nil
}

func lastLine(node *yaml.Node) int {
	line := node.Line
	for _, inner := range node.Content {
		line = max(line, lastLine(inner))
	}
	return line
}

var (
	quoted      = pattern(`"[^"]*"|'[^']*'`)
	yamlComment = pattern(`(^|\s)#`)
)

func holdsComment(lines []string) bool {
	return yamlComment().MatchString(quoted().ReplaceAllString(strings.Join(lines, ""), ""))
}

// isPlain reports whether Scalars gives all that a value holds.
func isPlain(value *yaml.Node) bool {
	return value == nil || value.Kind == yaml.ScalarNode ||
		value.Kind == yaml.SequenceNode && !slices.ContainsFunc(value.Content, func(item *yaml.Node) bool { return item.Kind != yaml.ScalarNode })
}

// tagLines keeps to one line if the old value did.
func tagLines(key string, tags []string, old *yaml.Node) string {
	spelled := make([]string, len(tags))
	for i, tag := range tags {
		var read any
		spelled[i] = tag
		if yaml.Unmarshal([]byte(tag), &read) != nil || read != tag || tagName().FindString(tag) != tag {
			encoded, _ := json.Marshal(tag)
			spelled[i] = string(encoded)
		}
	}
	if len(tags) == 0 || old != nil && old.Tag != "!!null" && (old.Kind == yaml.ScalarNode || old.Style == yaml.FlowStyle) {
		return key + ": [" + strings.Join(spelled, ", ") + "]\n"
	}
	return key + ":\n  - " + strings.Join(spelled, "\n  - ") + "\n"
}

// differOnlyIn reads both back, since YAML has more forms than an edit by lines can know.
func differOnlyIn(source, edited, key string, tags []string) bool {
	old, now := map[string]any{}, map[string]any{}
	if cmp.Or(yaml.Unmarshal([]byte(source), &old), yaml.Unmarshal([]byte(edited), &now)) != nil {
		return false
	}
	wanted := []any{}
	for _, tag := range tags {
		wanted = append(wanted, tag)
	}
	isRight := reflect.DeepEqual(now[key], wanted)
	delete(old, key)
	delete(now, key)
	return isRight && (len(old)+len(now) == 0 || reflect.DeepEqual(old, now))
}
