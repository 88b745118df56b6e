package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"patchbay/bridges"
)

// Status is how far a call got.
type Status string

const (
	Ran Status = "ran"
	// Running work goes on as a job.
	Running Status = "running"
	// AwaitsConfirm changed nothing, and only says what it would do.
	AwaitsConfirm Status = "awaits_confirm"
	// Refused changed nothing: Patchbay or the host would not do it.
	Refused Status = "refused"
	// Failed met an error once it had begun. Its text says what became of the work.
	Failed Status = "failed"
)

// Result is what a model gets back. Text past PageSize is paged for it.
type Result struct {
	// Status is filled in by the call path.
	Status  Status  `json:"status"`
	Text    string  `json:"text"`
	Images  []Image `json:"images,omitempty"`
	IsError bool    `json:"is_error,omitempty"`
	// Consequence is the sentence that a call awaiting confirm asks about.
	Consequence string `json:"consequence,omitempty"`
	// Denied is set if the artist said no.
	Denied bool `json:"-"`
	// Job is set while the work goes on in the background.
	Job string `json:"job,omitempty"`
}

// Text returns a plain result.
func Text(format string, args ...any) Result { return Result{Text: fmt.Sprintf(format, args...)} }

// JSON returns a value as compact JSON.
func JSON(value any) (Result, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return Result{Text: strings.TrimSuffix(text.String(), "\n")}, err
}

func (r Result) err() error {
	if r.IsError {
		return errors.New(r.Text)
	}
	return nil
}

func refusal(err error) Result { return Result{Status: Refused, Text: err.Error(), IsError: true} }

func failure(err error) Result { return Result{Status: Failed, Text: err.Error(), IsError: true} }

// Cursor is embedded in the arguments of a tool that returns a List.
type Cursor struct {
	Cursor string `json:"cursor,omitempty" doc:"next_cursor of the previous page"`
}

// Offset is how many items earlier pages held.
func (c Cursor) Offset() (int, error) {
	if c.Cursor == "" {
		return 0, nil
	}
	offset, err := strconv.ParseUint(c.Cursor, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("cursor %.40q is not a next_cursor of this tool", c.Cursor)
	}
	return int(offset), nil
}

// List is one page of a longer list.
type List[Item any] struct {
	// Fields, if any, stand beside the items.
	Fields map[string]any
	// Key is the items' field name.
	Key string
	// Items start at Offset in the whole list.
	Items         []Item
	Offset, Total int
}

// Result returns as many items as fit a page, with the total and a cursor for the rest.
func (l List[Item]) Result() (Result, error) {
	page := map[string]any{"total": l.Total}
	maps.Copy(page, l.Fields)
	head, err := JSON(page)
	if err != nil {
		return Result{}, err
	}
	room := PageSize - len(head.Text) - len(l.Key) - len(`,"":[],"next_cursor":"2147483647"`)
	items := []json.RawMessage{}
	for _, item := range l.Items {
		encoded, err := JSON(item)
		if err != nil {
			return Result{}, err
		}
		room -= len(encoded.Text) + 1
		if room < 0 && len(items) > 0 {
			break
		}
		items = append(items, json.RawMessage(encoded.Text))
	}
	page[l.Key] = items
	if next := l.Offset + len(items); next < l.Total {
		page["next_cursor"] = strconv.Itoa(next)
	}
	return JSON(page)
}

// Page returns the page of a whole list that a cursor asks for.
func Page[Item any](key string, items []Item, cursor Cursor) (Result, error) {
	offset, err := cursor.Offset()
	if err != nil {
		return Result{}, err
	}
	return List[Item]{Key: key, Items: items[min(offset, len(items)):], Offset: offset, Total: len(items)}.Result()
}

// Refuse marks an error as a refusal, for a handler that has changed nothing.
func Refuse(err error) error {
	if bridges.ChangedNothing(err) || errors.Is(err, context.Canceled) {
		return err
	}
	return &bridges.Error{Kind: bridges.Refused, Message: err.Error()}
}
