package asciicast

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A frame is an element of version 1's array "stdout".
type frame struct {
	delay  float64
	output string
}

func readFrame(in *json.Decoder) (f frame, err error) {
	var parts []json.RawMessage
	if in.Decode(&parts) != nil || len(parts) != 2 {
		return f, errors.New("not of the form [delay, data]; is the file cut short?")
	}
	if json.Unmarshal(parts[0], &f.delay) != nil || json.Unmarshal(parts[1], &f.output) != nil {
		return f, errors.New("not a number and a string")
	}
	return f, nil
}

// holdFrames reads all frames, to reach the members of the header that come after them.
func (r *Reader) holdFrames(found fields) error {
	for r.object.More() {
		f, err := readFrame(r.object)
		if r.limited.N == 0 {
			return errors.New("the size comes after more than 64 MiB of frames")
		}
		if err != nil {
			return fmt.Errorf("frame %d is %w", len(r.held)+1, err)
		}
		r.held = append(r.held, f)
	}
	err := r.readAfterFrames(found)
	r.object = nil
	return err
}

// readAfterFrames reads the end of the array of frames, and the members that follow it.
func (r *Reader) readAfterFrames(found fields) error {
	if _, err := r.object.Token(); err != nil {
		return err
	}
	_, err := found.read(r.object)
	return err
}

func (r *Reader) nextFrame() (Event, error) {
	var f frame
	var err error
	r.number++
	r.limited.N = maxLine
	switch {
	case len(r.held) > 0:
		f, r.held = r.held[0], r.held[1:]
	case r.object == nil:
		return Event{}, io.EOF
	case r.object.More():
		f, err = readFrame(r.object)
	default:
		return Event{}, r.endFrames()
	}
	if err != nil {
		return Event{}, fmt.Errorf("asciicast frame %d: %w", r.number, err)
	}
	return Event{Time: r.advance(f.delay), Output: f.output}, nil
}

// endFrames returns io.EOF if the file ends as it should.
func (r *Reader) endFrames() error {
	if err := r.readAfterFrames(fields{}); err != nil {
		return fmt.Errorf("asciicast: the JSON is cut short or not valid after frame %d", r.number-1)
	}
	if _, err := r.object.Token(); !errors.Is(err, io.EOF) {
		return errors.New("asciicast: there is data after the end of the recording")
	}
	return io.EOF
}
