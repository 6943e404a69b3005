// Package asciicast reads asciinema's recordings, versions 2 and 3, and writes version 2.
package asciicast

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"terminal-capture/internal/vt/screen"
)

// maxLine is the longest event that is read.
const maxLine = 64 << 20

// A Header is the first line of a recording.
type Header struct {
	Version int
	Size    screen.Size
}

// ParseHeader reports whether a file that starts with head is an asciicast of
// any version. A log of JSON lines is not.
func ParseHeader(head []byte) (header Header, ok bool) {
	// Keys are taken one by one, because version 1 is a single large object.
	var fields struct {
		Width, Height *int
		Term          *screen.Size
	}
	in := json.NewDecoder(bytes.NewReader(head))
	if open, err := in.Token(); err != nil || open != json.Delim('{') {
		return header, false
	}
	for err := error(nil); err == nil && in.More(); {
		switch key, _ := in.Token(); key {
		case "version":
			err = in.Decode(&header.Version)
		case "width":
			err = in.Decode(&fields.Width)
		case "height":
			err = in.Decode(&fields.Height)
		case "term":
			err = in.Decode(&fields.Term)
		default:
			err = in.Decode(new(json.RawMessage))
		}
	}
	switch {
	case fields.Term != nil && *fields.Term != (screen.Size{}):
		header.Size = *fields.Term
	case fields.Width != nil && fields.Height != nil:
		header.Size = screen.Size{Rows: *fields.Height, Cols: *fields.Width}
	default:
		return header, false
	}
	return header, header.Version > 0
}

// An Event is output or a change of size.
type Event struct {
	Time   time.Duration // since the start
	Output string
	Resize *screen.Size
}

// A Reader yields the events that affect the screen.
type Reader struct {
	lines    *bufio.Scanner
	number   int
	relative bool // times are intervals, as in version 3
	time     time.Duration
}

// NewReader reads the recording in r, from its header on.
func NewReader(r io.Reader, header Header) (*Reader, error) {
	if header.Version != 2 && header.Version != 3 {
		return nil, fmt.Errorf("asciicast version %d is not supported; `asciinema convert` makes version 3 of version 1", header.Version)
	}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	if lines.Scan(); !json.Valid(lines.Bytes()) {
		return nil, errors.New("asciicast line 1: not the header alone; each event needs a line of its own, ended by LF")
	}
	return &Reader{lines: lines, number: 1, relative: header.Version == 3}, nil
}

// Next returns the next event, or io.EOF. Other errors name the line.
func (r *Reader) Next() (Event, error) {
	for r.lines.Scan() {
		r.number++
		line := bytes.TrimSpace(r.lines.Bytes())
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		event, wanted, err := r.parse(line)
		if err != nil {
			return event, fmt.Errorf("asciicast line %d: %w", r.number, err)
		}
		if wanted {
			return event, nil
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return Event{}, fmt.Errorf("asciicast line %d is longer than the limit of 64 MiB", r.number+1)
	case err != nil:
		return Event{}, err
	}
	return Event{}, io.EOF
}

func (r *Reader) parse(line []byte) (event Event, wanted bool, err error) {
	var fields []json.RawMessage
	var seconds float64
	var code string
	if json.Unmarshal(line, &fields) != nil || len(fields) < 3 ||
		json.Unmarshal(fields[0], &seconds) != nil || json.Unmarshal(fields[1], &code) != nil {
		return event, false, errors.New("not an event of the form [time, code, data]; is the file cut short?")
	}
	if !r.relative {
		r.time = 0
	}
	const year = 365 * 24 * time.Hour // bounds the sum, so that it cannot overflow
	r.time = min(r.time+time.Duration(math.Round(max(0, min(seconds, year.Seconds()))*1e6))*time.Microsecond, year)
	event.Time = r.time
	if code != "o" && code != "r" {
		return event, false, nil
	}
	if json.Unmarshal(fields[2], &event.Output) != nil {
		return event, false, errors.New("the event's data is not a string")
	}
	if code == "r" {
		size := new(screen.Size)
		if _, err := fmt.Sscanf(event.Output, "%dx%d", &size.Cols, &size.Rows); err != nil {
			return event, false, fmt.Errorf("the size %.40q is not like 80x24", event.Output)
		}
		event.Output, event.Resize = "", size
	}
	return event, true, nil
}
