// Package playback recognises a stored capture (raw bytes, a snapshot, an
// asciicast or a typescript) and plays it into a terminal of the right size.
package playback

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/transform"

	"terminal-capture/internal/format/asciicast"
	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// headLength is how much of the input a header may take.
const headLength = 32 << 10

// ErrNoClock refuses Options.At for input that has no times.
var ErrNoClock = errors.New("--at needs an asciicast recording; other input has no times")

// Options say how to play.
type Options struct {
	// Terminal's Size overrides the input's own, in the dimensions that are not zero.
	Terminal term.Options
	// At, if set, is the moment of an asciicast at which to stop.
	At *time.Duration
	// Warn receives what was odd about the input, but could be coped with.
	Warn func(message string)
}

type player struct {
	Options
	term *term.Terminal
}

// Play reads r to its end. If that fails part-way, it returns the terminal as
// it was by then, with the error. The terminal is nil if nothing could be played.
func Play(r io.Reader, opts Options) (*term.Terminal, error) {
	p, repair := player{Options: opts}, new(textenc.Repair)
	in := bufio.NewReaderSize(transform.NewReader(r, repair), headLength)
	err := p.play(in)
	if repair.Strays > 0 {
		p.Warn(fmt.Sprintf("not valid UTF-8: read %d stray byte(s) as Latin-1 (Windows-1252); for another encoding use iconv", repair.Strays))
	}
	if repair.Cut || p.term != nil && p.At == nil && p.term.Pending() {
		p.Warn("the input ends inside an escape sequence or a character, which is dropped")
	}
	if p.term != nil && p.term.Staircase() {
		p.Warn("the line ends are mixed, so some lines are indented as on a terminal; for a log, use --newline lf")
	}
	return p.term, err
}

func (p *player) play(in *bufio.Reader) error {
	head, err := in.Peek(headLength)
	if len(head) == 0 && !errors.Is(err, io.EOF) {
		return err
	}
	if header, ok := asciicast.ParseHeader(head); ok {
		return p.playCast(in, header)
	}
	if p.At != nil {
		return ErrNoClock
	}
	source := io.Reader(in)
	size, isSnapshot := snapshotSize(head)
	if isSnapshot { // and later snapshots may have another size
		p.Terminal.SizeRequested = func(size screen.Size) { _ = p.resize(size) } // as xterm ignores a bad one
	} else if length, scriptSize := typescriptHeader(head); length > 0 {
		_, _ = in.Discard(length) // it has been peeked at
		size, source = scriptSize, withoutFooter(in)
	}
	if err := p.resize(size); err != nil {
		return err
	}
	_, err = io.Copy(p.term, source)
	return err
}

func snapshotSize(head []byte) (size screen.Size, ok bool) {
	if len(head) == 0 || head[0] != '\x1b' {
		return size, false
	}
	if _, err := fmt.Sscanf(string(head[:min(len(head), 32)]), "\x1b[8;%d;%dt", &size.Rows, &size.Cols); err != nil {
		return screen.Size{}, false
	}
	return size, true
}

// resize takes a size from the input, and makes the terminal if there is none yet.
func (p *player) resize(size screen.Size) error {
	opts := p.Terminal
	opts.Size.Rows = cmp.Or(opts.Size.Rows, size.Rows, screen.DefaultRows)
	opts.Size.Cols = cmp.Or(opts.Size.Cols, size.Cols, screen.DefaultCols)
	if err := opts.Size.Check(); err != nil {
		return fmt.Errorf("the size that the input gives is refused: %w", err)
	}
	if p.term == nil {
		p.term = term.New(opts)
	}
	p.term.Resize(opts.Size)
	return nil
}

func (p *player) playCast(in io.Reader, header asciicast.Header) error {
	if p.Terminal.Newline == term.NewlineAuto {
		p.Terminal.Newline = term.NewlineTTY
	}
	events, err := asciicast.NewReader(in, header)
	if err == nil {
		err = p.resize(header.Size)
	}
	for err == nil {
		var event asciicast.Event
		switch event, err = events.Next(); {
		case errors.Is(err, io.EOF), err == nil && p.At != nil && event.Time > *p.At:
			return nil
		case err != nil:
		case event.Resize != nil:
			err = p.resize(*event.Resize)
		default:
			_, err = io.WriteString(p.term, event.Output)
		}
	}
	return err
}
