// Package asciicast reads asciinema's recordings, versions 1 to 3, and writes version 2.
//
// In versions 2 and 3, a header is followed by one event a line:
//
//	{"version":2,"width":80,"height":24}
//	[0.5, "o", "hello\r\n"]
//	[2.0, "r", "100x30"]
//
// Version 1 is a single object, with all output in its array "stdout":
//
//	{"version":1,"width":80,"height":24,"stdout":[[0.5,"hello\r\n"]]}
//
// Start at [Detect] and [NewReader], or at [NewWriter].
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

// An Event is output or a change of size.
type Event struct {
	Time   time.Duration // since the start
	Output string
	Resize *screen.Size
}

// A Reader yields the events that affect the screen.
type Reader struct {
	Header
	number int // of the line, or of version 1's frame
	time   time.Duration

	lines *bufio.Scanner // nil in version 1

	object  *json.Decoder    // nil once all of version 1's object has been read
	limited io.LimitedReader // bounds what object takes for the header, or for one frame
	held    []frame          // those that came before the end of the header
}

// NewReader reads the header of the recording in in.
func NewReader(in io.Reader) (*Reader, error) {
	r := &Reader{limited: io.LimitedReader{R: in, N: maxLine}}
	r.object = json.NewDecoder(&r.limited)
	hasFrames, err := r.readHeader()
	switch {
	case err != nil:
		return nil, fmt.Errorf("the asciicast header cannot be used: %w", err)
	case hasFrames:
		return r, nil
	case r.Version == 1:
		return nil, errors.New(`an asciicast of version 1 needs the array "stdout"`)
	}
	r.lines = bufio.NewScanner(io.MultiReader(r.object.Buffered(), in))
	r.lines.Buffer(nil, maxLine)
	r.lines.Scan() // the rest of the header's line
	r.number = 1
	if len(bytes.TrimSpace(r.lines.Bytes())) > 0 {
		return nil, errors.New("asciicast line 1 has text after the header; each event needs its own line, ending in LF")
	}
	return r, nil
}

func (r *Reader) readHeader() (hasFrames bool, err error) {
	if open, _ := r.object.Token(); open != json.Delim('{') {
		return false, errors.New("the file starts with an event instead of a header")
	}
	found := fields{}
	hasFrames, err = found.read(r.object)
	isComplete := found.hasVersion() && found.hasSize()
	if hasFrames && !isComplete {
		err = r.holdFrames(found)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return false, errors.New("the file ends in the middle of the header")
	}
	if err != nil {
		return false, err
	}
	r.Header, err = found.header()
	return hasFrames, err
}

// advance returns the time of an event. Version 2 counts from the start, and the others from the event before.
func (r *Reader) advance(seconds float64) time.Duration {
	if r.Version == 2 {
		r.time = 0
	}
	const year = 365 * 24 * time.Hour // bounds the sum, so that it cannot overflow
	micros := math.Round(max(0, min(seconds, year.Seconds())) * 1e6)
	r.time = min(r.time+time.Duration(micros)*time.Microsecond, year)
	return r.time
}

// Next returns the next event, or io.EOF. Other errors name the line or the frame.
func (r *Reader) Next() (Event, error) {
	if r.lines == nil {
		return r.nextFrame()
	}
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

// parse reads a line. Only output ("o") and a resize ("r") are wanted, but every event moves the clock.
func (r *Reader) parse(line []byte) (event Event, wanted bool, err error) {
	seconds, code, rawData, ok := splitEvent(line)
	if !ok {
		return Event{}, false, errors.New("not an event of the form [time, code, data]; is the file cut short?")
	}
	at := r.advance(seconds)
	if code != "o" && code != "r" {
		return Event{}, false, nil
	}
	var data string
	if json.Unmarshal(rawData, &data) != nil {
		return Event{}, false, errors.New("the event's data is not a string")
	}
	if code == "o" {
		return Event{Time: at, Output: data}, true, nil
	}
	var size screen.Size
	if _, err := fmt.Sscanf(data, "%dx%d", &size.Cols, &size.Rows); err != nil {
		return Event{}, false, fmt.Errorf("the size %.40q is not like 80x24", data)
	}
	return Event{Time: at, Resize: &size}, true, nil
}

func splitEvent(line []byte) (seconds float64, code string, data json.RawMessage, ok bool) {
	var parts []json.RawMessage
	if json.Unmarshal(line, &parts) != nil || len(parts) < 3 {
		return 0, "", nil, false
	}
	if json.Unmarshal(parts[0], &seconds) != nil || json.Unmarshal(parts[1], &code) != nil {
		return 0, "", nil, false
	}
	return seconds, code, parts[2], true
}
