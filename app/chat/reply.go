package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	maxStreamBytes   = 32 << 20
	maxReplyBytes    = 256 << 10
	maxCallsPerReply = 64
)

// serverError is a message, which servers send bare or inside an object.
type serverError string

func (e *serverError) UnmarshalJSON(data []byte) error {
	var wrapped struct{ Message string }
	if json.Unmarshal(data, &wrapped.Message) != nil {
		_ = json.Unmarshal(data, &wrapped)
	}
	*e = serverError(wrapped.Message)
	return nil
}

// argumentText is JSON in a string, or from some servers the JSON itself.
type argumentText string

func (a *argumentText) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		*a = argumentText(data)
	}
	return nil
}

type piece struct {
	Content   string
	ToolCalls []callPiece `json:"tool_calls"`
}

type callPiece struct {
	Index    int
	ID       string
	Function struct {
		Name      string
		Arguments argumentText
	}
}

// draft is a reply that is still arriving.
type draft struct {
	text      strings.Builder
	calls     []*draftCall
	size      int
	endReason string
}

type draftCall struct {
	index     int
	id, name  string
	arguments strings.Builder
}

// readReply reads a completion, streamed or whole. One that was cut short is an error, so half a call never runs.
func readReply(body io.Reader, streamed bool, onText func(string)) (message, error) {
	var d draft
	read := d.readUnstreamed
	if streamed {
		read = d.readStream
	}
	if err := read(io.LimitReader(body, maxStreamBytes), onText); err != nil {
		return message{}, err
	}
	if d.endReason == "length" {
		return message{}, errors.New("the model ran out of room in the middle of its reply. Start a new chat, or give the model a longer context")
	}
	reply := message{Role: "assistant", Content: d.text.String()}
	for _, drafted := range d.calls {
		call := toolCall{ID: cmp.Or(drafted.id, rand.Text()[:9]), Type: "function"}
		call.Function.Name, call.Function.Arguments = drafted.name, cmp.Or(drafted.arguments.String(), "{}")
		reply.ToolCalls = append(reply.ToolCalls, call)
	}
	if reply.ToolCalls == nil && strings.TrimSpace(reply.Content) == "" {
		return message{}, errors.New("the model sent an empty reply. Ask again, or try another model")
	}
	return reply, nil
}

func (d *draft) readUnstreamed(body io.Reader, onText func(string)) error {
	content, err := io.ReadAll(body)
	if err != nil {
		return fmt.Errorf("the model's reply broke off: %w", err)
	}
	return d.add(content, onText)
}

func (d *draft) readStream(body io.Reader, onText func(string)) error {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, 8*maxReplyBytes)
	for lines.Scan() {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		data = bytes.TrimSpace(data)
		if !isData || len(data) == 0 {
			continue
		} else if string(data) == "[DONE]" {
			return nil
		} else if err := d.add(data, onText); err != nil {
			return err
		}
	}
	if d.endReason == "" {
		return fmt.Errorf("the model's reply broke off: %w", cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
	}
	return nil
}

func (d *draft) add(data []byte, onText func(string)) error {
	var chunk struct {
		Error   serverError
		Choices []struct {
			Delta, Message piece
			FinishReason   string `json:"finish_reason"`
		}
	}
	if err := json.Unmarshal(data, &chunk); err != nil {
		return fmt.Errorf("the server's reply is not that of an OpenAI-compatible API: %w", err)
	} else if chunk.Error != "" {
		return fmt.Errorf("the model's server failed: %s", chunk.Error)
	} else if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	d.endReason = cmp.Or(choice.FinishReason, d.endReason)
	for _, part := range append(choice.Delta.ToolCalls, choice.Message.ToolCalls...) {
		d.callFor(part).arguments.WriteString(string(part.Function.Arguments))
		d.size += len(part.Function.Name) + len(part.Function.Arguments)
		if len(d.calls) > maxCallsPerReply {
			return fmt.Errorf("the model asked for more than %d tool calls at once, so none ran", maxCallsPerReply)
		}
	}
	text := choice.Delta.Content + choice.Message.Content
	d.size += len(text)
	if d.size > maxReplyBytes {
		return fmt.Errorf("the model's reply passed %d KB, so it was stopped", maxReplyBytes>>10)
	}
	d.text.WriteString(text)
	if text != "" {
		onText(d.text.String())
	}
	return nil
}

// callFor finds the call that a piece continues. Some servers give every call index 0, so a new id or a second name starts another.
func (d *draft) callFor(part callPiece) *draftCall {
	for _, call := range slices.Backward(d.calls) {
		continues := part.ID == "" && (part.Function.Name == "" || call.name == "")
		if call.index == part.Index && (continues || part.ID != "" && part.ID == call.id) {
			call.name = cmp.Or(call.name, part.Function.Name)
			return call
		}
	}
	d.calls = append(d.calls, &draftCall{index: part.Index, id: part.ID, name: part.Function.Name})
	return d.calls[len(d.calls)-1]
}
