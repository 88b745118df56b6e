package bridges

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// MaxFrameBytes bounds one message with its attachments, in either direction.
const MaxFrameBytes = 64 << 20

const (
	lengthBytes    = 4
	maxAttachments = 256
	// Python's JSON reader recurses, and its failure would cost the link.
	maxNesting = 200
)

var errMalformed = errors.New("malformed frame")

// A frame is a big-endian uint32 length and that many bytes of parts. Each part
// has a length of its own: first the JSON message, then the attachments.
type frame struct {
	Type string `json:"type"`
	ID   uint64 `json:"id,omitempty"`

	Method    string   `json:"method,omitempty"`
	Params    any      `json:"params,omitempty"`
	Profile   string   `json:"profile,omitempty"`
	Grants    []Grant  `json:"grants,omitempty"`
	Permits   []string `json:"permits,omitempty"`
	Confirmed bool     `json:"confirmed,omitempty"`
	Caller    string   `json:"caller,omitempty"`
	Client    string   `json:"client,omitempty"`
	StartBy   float64  `json:"start_by,omitempty"` // Unix seconds; both ends share a clock.

	Body     json.RawMessage `json:"body,omitempty"`
	Steps    []Step          `json:"steps,omitempty"`
	Error    string          `json:"error,omitempty"`
	Kind     ErrorKind       `json:"error_kind,omitempty"`
	Needs    []Need          `json:"needs,omitempty"`
	Path     string          `json:"path,omitempty"`
	Name     string          `json:"name,omitempty"`
	Fraction float64         `json:"fraction,omitempty"`
	Idle     float64         `json:"idle,omitempty"` // Seconds since the main thread last pumped.
	Dropped  uint64          `json:"dropped,omitempty"`

	attachments [][]byte
}

func (f frame) encode() ([]byte, error) {
	message, err := json.Marshal(f)
	if err != nil {
		return nil, err
	}
	if nesting(message) > maxNesting {
		return nil, fmt.Errorf("lists and objects nest at most %d deep", maxNesting)
	}
	parts := append([][]byte{message}, f.attachments...)
	size := 0
	for _, part := range parts {
		size += lengthBytes + len(part)
	}
	if size > MaxFrameBytes {
		return nil, tooLarge(size)
	}
	encoded := binary.BigEndian.AppendUint32(make([]byte, 0, lengthBytes+size), uint32(size))
	for _, part := range parts {
		encoded = append(binary.BigEndian.AppendUint32(encoded, uint32(len(part))), part...)
	}
	return encoded, nil
}

// nesting is the depth of valid JSON.
func nesting(text []byte) (deepest int) {
	for at, depth := 0, 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			for at++; text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth--
		}
	}
	return deepest
}

func readFrame(r io.Reader) (frame, error) {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return frame{}, err
	}
	if size > MaxFrameBytes {
		return frame{}, tooLarge(int(size))
	}
	rest := make([]byte, size)
	if _, err := io.ReadFull(r, rest); err != nil {
		return frame{}, err
	}
	var parts [][]byte
	for len(rest) >= lengthBytes && len(parts) <= maxAttachments {
		length := binary.BigEndian.Uint32(rest)
		rest = rest[lengthBytes:]
		if uint64(length) > uint64(len(rest)) {
			return frame{}, errMalformed
		}
		parts, rest = append(parts, rest[:length:length]), rest[length:]
	}
	var f frame
	if len(rest) > 0 || len(parts) == 0 || json.Unmarshal(parts[0], &f) != nil || f.Type == "" {
		return frame{}, errMalformed
	}
	f.attachments = parts[1:]
	return f, nil
}

func tooLarge(size int) error {
	return fmt.Errorf("a message of %d MiB is over the limit of %d MiB; split the work", size>>20, MaxFrameBytes>>20)
}
