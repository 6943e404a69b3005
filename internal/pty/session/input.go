package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

// ErrNotShown means that input was not sent, because its condition is not on the screen.
var ErrNotShown = errors.New("the text is not on the screen")

// ErrNotReading means that input was not all sent, because the program has stopped reading.
var ErrNotReading = errors.New("the program is not reading its input, so not all of it was sent")

// An Input is one thing to send. The zero value sends nothing.
type Input struct {
	kind     inputKind
	text     string
	key      keys.Key
	button   keys.Button
	row, col int
}

type inputKind uint8

const (
	typed inputKind = iota
	pasted
	pressed
	clicked
	forwarded
)

// Text is bytes, sent as they are.
func Text(text string) Input { return Input{kind: typed, text: text} }

// Paste is text in paste brackets, where the program has asked for them.
func Paste(text string) Input { return Input{kind: pasted, text: text} }

// Key is a key press.
func Key(key keys.Key) Input { return Input{kind: pressed, key: key} }

// Click is a mouse event at a cell, counted from 0.
func Click(button keys.Button, row, col int) Input {
	return Input{kind: clicked, button: button, row: row, col: col}
}

// Forward is bytes from a person's keyboard, which need no pacing.
func Forward(text string) Input { return Input{kind: forwarded, text: text} }

// Line is text and Enter. Several lines go as a paste, so that none is entered early.
func Line(text string) []Input {
	if strings.ContainsAny(text, "\r\n") {
		return []Input{Paste(text), Key(keys.Enter)}
	}
	return []Input{Text(text), Key(keys.Enter)}
}

type keyboard struct {
	patience time.Duration
	ready    atomic.Bool   // start-up is over
	turn     chan struct{} // held for one Send
	wire     chan struct{} // held for one write, by a Send or by a reply

	// The rest belongs to the holder of turn.
	last   sent
	column int // bytes in the unfinished line, in canonical mode
}

// Send sends inputs in order, each once the program has taken in the one
// before. If only is set, they are sent only if it is on the screen at the
// moment that the first one goes.
func (s *Session) Send(ctx context.Context, only *Pattern, inputs ...Input) error {
	if err := acquire(ctx, s.keyboard.turn); err != nil {
		return err
	}
	defer func() { <-s.keyboard.turn }()
	for _, input := range inputs {
		if input.kind != forwarded {
			if err := s.pace(ctx, input); err != nil {
				return err
			}
		}
		var data string
		var err error
		prepare := func() { data, err = s.prepare(input, only) }
		if only == nil {
			s.mu.Lock()
			prepare()
			s.mu.Unlock()
		} else if err := s.onFrame(ctx, prepare); err != nil {
			return err
		}
		if err == nil {
			err = s.write(ctx, data)
		}
		if only = nil; err != nil {
			return err
		}
	}
	return nil
}

// prepare encodes input for the current modes, and marks the screen as it was
// before it. The caller holds mu.
func (s *Session) prepare(input Input, only *Pattern) (data string, err error) {
	before, modes, size := s.visible(), s.term.Modes(), s.term.Size()
	switch {
	case s.reading.Err() != nil:
		return "", ErrEnded
	case only != nil && len(only.find(before, 1)) == 0:
		return "", ErrNotShown
	case input.kind == pasted:
		data = keys.Paste(input.text, modes)
	case input.kind == pressed:
		data = input.key.Encode(modes)
	case input.kind != clicked:
		data = input.text
	case input.row < 0 || input.row >= size.Rows || input.col < 0 || input.col >= size.Cols:
		return "", fmt.Errorf("row %d, column %d is outside the screen, which runs from 0 0 to %d %d", input.row, input.col, size.Rows-1, size.Cols-1)
	default:
		if data, err = keys.Click(input.button, input.row, input.col, modes); err != nil {
			return "", err
		}
	}
	s.transcript.forget(before.first)
	s.transcript.mark = before
	s.said.mark()
	s.keyboard.last.record(input, s.term.Repaints(), s.frames.version)
	return data, nil
}

// write sends data. In canonical mode the terminal would silently cut a long
// line, so the line is handed to the program in pieces, as Ctrl+D does.
func (s *Session) write(ctx context.Context, data string) error {
	k := &s.keyboard
	for data != "" {
		n, suffix, discipline := len(data), "", s.child.Discipline()
		if discipline.Raw {
			k.column = 0
		}
		for i := 0; i < len(data) && !discipline.Raw; i++ {
			if b := data[i]; b == '\n' || b == '\r' || b == discipline.EOF {
				k.column = 0
			} else if k.column++; k.column > child.MaxLine {
				n, suffix, k.column = i, string(discipline.EOF), 0
				break
			}
		}
		if err := s.transmit(ctx, []byte(data[:n]+suffix)); err != nil {
			return err
		}
		data = data[n:]
	}
	return nil
}

// transmit makes one write, which no other comes between.
func (s *Session) transmit(ctx context.Context, data []byte) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.reading, func() { cancel(ErrEnded) })()
	progress, pieceLength := func() {}, len(data)
	if patience := s.keyboard.patience; patience > 0 {
		timer := time.AfterFunc(patience, func() { cancel(ErrNotReading) })
		defer timer.Stop()
		progress, pieceLength = func() { timer.Reset(patience) }, child.MaxLine
	}
	if err := acquire(ctx, s.keyboard.wire); err != nil {
		return err
	}
	defer func() { <-s.keyboard.wire }()
	for piece := range slices.Chunk(data, max(pieceLength, 1)) {
		if err := s.child.Write(ctx, piece); err != nil {
			return cmp.Or(context.Cause(ctx), ErrEnded) // only a closed terminal refuses input
		}
		progress()
	}
	return nil
}

// acquire takes a free lock even if ctx has ended.
func acquire(ctx context.Context, lock chan<- struct{}) error {
	select {
	case lock <- struct{}{}:
		return nil
	default:
	}
	select {
	case lock <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Resize changes the size, which must pass Check. For waits, it counts as input.
func (s *Session) Resize(size screen.Size) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reading.Err() != nil {
		return ErrEnded
	}
	s.term.Resize(size)
	s.frames.version++
	s.transcript.mark = s.visible()
	if s.frames.drawing.IsZero() {
		defer s.showFrame(time.Now())
	}
	return s.child.Resize(size)
}
