package clients

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// A format splices Patchbay's entry into text with no byte order mark. Put and drop are given only what decode accepted.
type format interface {
	// section is the key that servers are listed under.
	section() string
	decode(text []byte) (map[string]any, error)
	put(text []byte, wanted entry) ([]byte, error)
	drop(text []byte) ([]byte, error)
}

const (
	byteOrderMark = "\uFEFF"
	// maxSwaps bounds how often a config is parsed to find the entry's program.
	maxSwaps = 16
)

// split returns Patchbay's entry, which is nil if there is none, and everything else that the config says.
func (c Client) split(content []byte) (ours entry, rest map[string]any, err error) {
	if bytes.HasPrefix(content, []byte{0xFF, 0xFE}) || bytes.HasPrefix(content, []byte{0xFE, 0xFF}) {
		return nil, nil, errors.New("it is saved as UTF-16; save it as UTF-8")
	}
	document, err := c.format.decode(bytes.TrimPrefix(content, []byte(byteOrderMark)))
	if err != nil {
		return nil, nil, err
	}
	section := c.format.section()
	servers, isTable := document[section].(map[string]any)
	if !isTable && document[section] != nil {
		return nil, nil, fmt.Errorf("its %q must hold servers by name", section)
	}
	if value, present := servers[entryName]; present {
		ours, _ = value.(map[string]any)
		if ours == nil {
			ours = entry{}
		}
	}
	delete(servers, entryName)
	if len(servers) == 0 {
		delete(document, section)
	}
	return ours, document, nil
}

func (c Client) read(content []byte) (entry, error) {
	ours, _, err := c.split(content)
	return ours, err
}

// rewrite sets the entry, or drops it if wanted is nil. It reads the result back, so that a fault here cannot cost a config.
func (c Client) rewrite(content []byte, wanted entry) (edited []byte, err error) {
	existing, before, _ := c.split(content)
	isRight := func(edited []byte) bool {
		written, after, err := c.split(edited)
		return err == nil && fmt.Sprint(before) == fmt.Sprint(after) && equal(written, wanted)
	}
	// Where only the program has moved, the artist's comments and layout inside the entry stay too.
	for edited := range withTextSwapped(content, existing.program(), wanted.program()) {
		if isRight(edited) {
			return edited, nil
		}
	}
	text := bytes.TrimPrefix(content, []byte(byteOrderMark))
	if wanted == nil {
		edited, err = c.format.drop(text)
	} else {
		edited, err = c.format.put(text, wanted)
	}
	if err != nil {
		return nil, err
	}
	edited = append(append([]byte{}, content[:len(content)-len(text)]...), edited...)
	if !isRight(edited) {
		return nil, errors.New("Patchbay cannot edit it without changing something else")
	}
	return edited, nil
}

// withTextSwapped yields the content with one quoted text replaced, for each place where it stands.
func withTextSwapped(content []byte, old, replacement string) iter.Seq[[]byte] {
	quoted := func(text string) string { return jsonStyle{}.encode(text, "") } // TOML reads these too.
	return func(yield func([]byte) bool) {
		if old == "" || replacement == "" {
			return
		}
		literal := regexp.MustCompile(regexp.QuoteMeta(quoted(old)) + "|'" + regexp.QuoteMeta(strings.ToValidUTF8(old, "")) + "'")
		for _, at := range literal.FindAllIndex(content, maxSwaps) {
			if !yield(splice(content, at[0], at[1], quoted(replacement))) {
				return
			}
		}
	}
}

func splice(text []byte, start, end int, replacement string) []byte {
	return slices.Concat(text[:start], []byte(replacement), text[end:])
}

// lineEnd is the line break that a file uses.
func lineEnd(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// beforeBreak steps back over one line break, if one ends there.
func beforeBreak(text []byte, at int) int {
	if before, found := bytes.CutSuffix(text[:at], []byte("\n")); found {
		return len(bytes.TrimSuffix(before, []byte("\r")))
	}
	return at
}

// beforeIndent steps back over spaces and tabs.
func beforeIndent(text []byte, at int) int { return len(bytes.TrimRight(text[:at], " \t")) }
