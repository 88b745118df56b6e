// Package store keeps a value in a versioned JSON file that people may also edit by hand.
//
// Several processes share each file: reads notice outside changes, and writes
// take a lock, keep comments and unknown keys, and replace the file atomically.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"patchbay/bridges/atomicfile"
)

// Version is the format that this release writes.
const Version = 1

// savingPause is how long an editor may leave a file empty or missing as it saves, without that being obeyed.
const savingPause = 200 * time.Millisecond

var (
	errNewer = errors.New("it was written by a newer Patchbay; update this one")
	errGone  = errors.New("it is missing or empty. To go back to the defaults, save {} in it")
)

// File is a stored struct.
type File[T any] struct {
	// WhileDamaged, if set, has the last word on what applies in place of a file that cannot be used.
	// Unless one that could is remembered, last holds the defaults.
	WhileDamaged func(last T, remembered bool, damaged []byte) T
	// WhileGone, if set, makes it a problem for the file to be emptied or deleted, and returns what applies then.
	WhileGone func(last T) T

	path     string
	defaults func() T

	mu     sync.Mutex
	loaded bool
	seen   fs.FileInfo
	now    reading[T]
	// uncopied is the last text that was read well, if the copy on disk could not be made to match it.
	uncopied []byte
}

// reading is one look at the file. With a problem, it is of what applies meanwhile.
type reading[T any] struct {
	text     []byte
	document hujson.Value
	// written is the document's fields, which may give more than value does.
	written map[string]json.RawMessage
	value   T
	unknown []string
	problem error
}

// Open returns the file at path, which need not exist. Keys that it lacks take their defaults.
func Open[T any](path string, defaults func() T) *File[T] {
	return &File[T]{path: path, defaults: defaults}
}

// Get returns the value as it is now. Callers must not change what it points to.
// While the file is damaged, it is the value that was last read well or saved.
func (f *File[T]) Get() T { return f.current().value }

// Path is where the file is.
func (f *File[T]) Path() string { return f.path }

// Problem says what is wrong with the file, if anything.
func (f *File[T]) Problem() error { return f.current().problem }

// UnknownKeys returns the paths of those that are kept, and have no effect.
func (f *File[T]) UnknownKeys() []string { return f.current().unknown }

func (f *File[T]) current() reading[T] {
	f.mu.Lock()
	defer f.mu.Unlock()
	now, _ := os.Stat(f.path)
	if !f.loaded || !unchanged(f.seen, now) {
		if (now == nil || now.Size() == 0) && len(f.now.text) > 0 {
			time.Sleep(savingPause)
			now, _ = os.Stat(f.path)
		}
		f.now, f.seen, f.loaded = f.read(f.uncopied), now, true
		if f.now.problem == nil {
			f.uncopied = nil
			if !f.remember(f.now.text) {
				f.uncopied = append([]byte{}, f.now.text...)
			}
		}
	}
	return f.now
}

// remember copies a text that was read well, so that it outlasts a restart. It reports whether the copy matches.
func (f *File[T]) remember(text []byte) bool {
	if copied, _ := os.ReadFile(f.sidecar("saved")); bytes.Equal(copied, text) {
		return true
	}
	lock, err := f.newLock()
	if err != nil {
		return false
	}
	defer lock.Close()
	if locked, _ := lock.TryLock(); !locked { // Whoever holds it makes the copy.
		return false
	}
	if latest, _ := os.ReadFile(f.path); !bytes.Equal(latest, text) {
		return false
	}
	if len(text) == 0 || atomicfile.Write(f.sidecar("saved"), text) != nil {
		// No copy is better than an older one, which may give more.
		return os.Remove(f.sidecar("saved")) == nil && len(text) == 0
	}
	return true
}

func (f *File[T]) newLock() (*flock.Flock, error) {
	return flock.New(f.sidecar("lock")), os.MkdirAll(filepath.Dir(f.sidecar("lock")), 0o700)
}

func unchanged(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == now
	}
	return before.ModTime().Equal(now.ModTime()) && before.Size() == now.Size() && before.Mode() == now.Mode() && os.SameFile(before, now)
}

// Update saves a change. A damaged file is first copied aside, under a name that holds the time.
func (f *File[T]) Update(change func(*T) error) error {
	lock, err := f.newLock()
	if err != nil {
		return err
	}
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	f.mu.Lock()
	now := f.read(f.uncopied)
	f.mu.Unlock()
	if errors.Is(now.problem, errNewer) {
		return now.problem
	}
	if err := change(&now.value); err != nil {
		return err
	}
	if now.problem != nil && !errors.Is(now.problem, errGone) {
		if err := f.keepDamaged(); err != nil {
			return err
		}
	}
	document := now.document
	if err := patch(&document, now.written, fieldsOf(now.value)); err != nil {
		return err
	}
	target := f.path
	if linked, err := filepath.EvalSymlinks(f.path); err == nil {
		target = linked
	}
	defer f.forget() // Two writes can share a timestamp.
	// The copy goes first, so that it is never older than the file: a revoked token must stay revoked.
	if err := atomicfile.Write(f.sidecar("saved"), document.Pack()); err != nil {
		return fmt.Errorf("%s was left as it is: %w", filepath.Base(f.path), err)
	}
	return atomicfile.Write(target, document.Pack())
}

func (f *File[T]) forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.loaded, f.uncopied = false, nil
}

func (f *File[T]) sidecar(kind string) string {
	return filepath.Join(filepath.Dir(f.path), "run", filepath.Base(f.path)+"."+kind)
}

func (f *File[T]) keepDamaged() error {
	damaged, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	return atomicfile.Write(f.path+".damaged-"+time.Now().Format("20060102-150405.000"), damaged)
}

// read falls back on the last text that was read well: uncopied, if that is not nil.
func (f *File[T]) read(uncopied []byte) reading[T] {
	last := uncopied
	if last == nil {
		last, _ = os.ReadFile(f.sidecar("saved"))
	}
	text, err := os.ReadFile(f.path)
	// A link to a drive that is not there is no missing file.
	if _, absent := os.Lstat(f.path); errors.Is(absent, fs.ErrNotExist) {
		err = nil
	}
	if err == nil && f.WhileGone != nil && len(decoded(text)) == 0 && len(decoded(last)) > 0 {
		err = errGone
	}
	if err == nil {
		var good reading[T]
		if good, err = f.parse(text); err == nil {
			return good
		}
	}
	fallback, unusable := f.parse(last)
	remembered, meanwhile := unusable == nil && len(decoded(last)) > 0, "the last version that could be read applies"
	if !remembered {
		fallback, _ = f.parse(nil)
		meanwhile = "with no earlier version to go by, the lowest rights apply"
	}
	if errors.Is(err, errGone) {
		fallback.value, meanwhile = f.WhileGone(fallback.value), "the limits that it last held apply, and none of its grants"
	} else if f.WhileDamaged != nil {
		fallback.value = f.WhileDamaged(fallback.value, remembered, decoded(text))
	}
	fallback.problem = fmt.Errorf("%s cannot be used: %w. Meanwhile, %s", f.path, err, meanwhile)
	return fallback
}

// decoded returns UTF-8 with no byte order mark, and nothing for a blank file.
func decoded(text []byte) []byte {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	return text
}

func (f *File[T]) parse(text []byte) (r reading[T], err error) {
	r.text, r.value = text, f.defaults()
	data := bytes.TrimRight(decoded(text), "\r\n")
	if len(data) == 0 {
		data = []byte("{\n}")
	}
	// A comment on the last line must end in a line break.
	r.document, err = hujson.Parse(slices.Concat(data, []byte("\n")))
	if err != nil {
		return r, err
	}
	plain := r.document.Clone()
	plain.Standardize()
	var header struct{ Version int }
	if plain.Value.Kind() != '{' {
		return r, errors.New("it must hold one JSON object")
	} else if err := json.Unmarshal(plain.Pack(), &header); err != nil {
		return r, err
	} else if header.Version > Version {
		return r, errNewer
	}
	if err := json.Unmarshal(plain.Pack(), &r.value); err != nil {
		return r, err
	}
	var keys keyChecker
	err = keys.check(plain, reflect.TypeFor[T](), "")
	r.unknown, r.written = keys.unknown, fieldsOf(r.value)
	return r, err
}

func fieldsOf(value any) (fields map[string]json.RawMessage) {
	encoded, _ := json.MarshalIndent(value, "", "\t")
	_ = json.Unmarshal(encoded, &fields)
	return fields
}

// patch rewrites only the top-level keys whose values changed.
func patch(document *hujson.Value, before, after map[string]json.RawMessage) error {
	object := document.Value.(*hujson.Object)
	for key := range before {
		if after[key] == nil {
			after[key] = json.RawMessage("null")
		}
	}
	after["version"] = fmt.Append(nil, Version)
	for _, key := range slices.Sorted(maps.Keys(after)) {
		if bytes.Equal(before[key], after[key]) {
			continue
		}
		value, err := hujson.Parse(after[key])
		if err != nil {
			return err
		}
		found := false
		for i, member := range object.Members {
			if strings.EqualFold(member.Name.Value.(hujson.Literal).String(), key) { // As encoding/json matches them.
				object.Members[i].Value.Value, found = value.Value, true
			}
		}
		if !found {
			value.BeforeExtra = hujson.Extra(" ")
			name := hujson.Value{BeforeExtra: hujson.Extra("\n\t"), Value: hujson.String(key)}
			object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: value})
		}
	}
	return nil
}
