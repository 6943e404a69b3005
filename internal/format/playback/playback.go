// Package playback recognises a stored capture (raw bytes, a snapshot, an
// asciicast, a ttyrec or a typescript) and plays it into a terminal of the right size.
// It waits for no more input than it must, so the capture may be a live one.
//
// Start at [Player.Play]. Its helper play tries the formats in turn.
package playback

import (
	"bufio"
	"bytes"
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
var ErrNoClock = errors.New("--at needs an asciicast or a ttyrec recording, because other input has no timestamps")

// Options say how to play.
type Options struct {
	// Terminal's Size overrides the input's own, in the dimensions that are not zero.
	// Its OpenMargin counts only if neither gives a width.
	Terminal term.Options
	// At, if set, is the moment of a recording at which to stop.
	At *time.Duration
	// Warn receives what was odd about the input, but could be coped with.
	Warn func(message string)
	// Started, if set, receives the terminal before anything is played on it.
	Started func(*term.Terminal)
}

// A Player plays captures one after the other, on one terminal that it renews for each.
// The zero value is ready to use.
type Player struct {
	opts    Options
	term    *term.Terminal
	started bool          // term has been renewed for this capture
	ownSize screen.Size   // what the input gives
	raw     bufio.Reader  // the input as it is
	text    *bufio.Reader // the input as UTF-8
}

// Play is Player.Play for a single capture.
func Play(r io.Reader, opts Options) (*term.Terminal, error) { return new(Player).Play(r, opts) }

// Play reads r to its end. If that fails part-way, it returns the terminal as
// it was by then, with the error. The terminal is nil if nothing could be played.
func (p *Player) Play(r io.Reader, opts Options) (*term.Terminal, error) {
	if p.term == nil {
		p.term = new(term.Terminal)
		p.text = bufio.NewReaderSize(nil, headLength)
	}
	p.opts = opts
	p.started = false
	p.raw.Reset(r)
	repair := new(textenc.Repair)
	err := p.play(repair)
	if !p.started {
		return nil, err
	}
	p.term.ReleaseLines()
	for _, message := range p.warnings(repair) {
		opts.Warn(message)
	}
	return p.term, err
}

// play recognises the format, and plays it.
func (p *Player) play(repair *textenc.Repair) error {
	if _, err := p.raw.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if IsTtyrec(&p.raw) {
		p.expectTerminal()
		output := &ttyrec{in: &p.raw, until: p.opts.At}
		p.text.Reset(transform.NewReader(output, repair))
		return p.playOutput(p.text)
	}
	p.text.Reset(transform.NewReader(textenc.Decode(&p.raw), repair))
	if asciicast.Detect(p.text) {
		return p.playCast(p.text)
	}
	if p.opts.At != nil {
		return ErrNoClock
	}
	if header, ok := readTypescriptHeader(p.text); ok {
		return p.playTypescript(p.text, header)
	}
	return p.playOutput(p.text)
}

// playOutput plays raw output, or snapshots.
func (p *Player) playOutput(in *bufio.Reader) error {
	// Whoever joins rows wants lines of text, not a screen. No other format can hold a CI log.
	p.opts.Terminal.MixedLineEnds = p.opts.Terminal.Joined
	size, isSnapshot := snapshotSize(in)
	if isSnapshot { // and each later snapshot has its own size and colours
		p.opts.Terminal.SizeRequested = func(size screen.Size) {
			_ = p.resize(size) // as xterm ignores a bad one
			p.term.ResetColors()
		}
	}
	if err := p.resize(size); err != nil {
		return err
	}
	_, err := io.Copy(p.term, in)
	return err
}

// snapshotSize returns the size that a snapshot starts with: CSI 8 ; rows ; cols t.
func snapshotSize(in *bufio.Reader) (size screen.Size, ok bool) {
	const longest = 32
	if !textenc.HasPrefix(in, "\x1b[8;") {
		return screen.Size{}, false
	}
	ahead := textenc.Lookahead{In: in}
	head := ahead.Until(func(head []byte) bool { return len(head) >= longest || bytes.ContainsAny(head, "t\n") })
	head = head[:min(len(head), longest)]
	if _, err := fmt.Sscanf(string(head), "\x1b[8;%d;%dt", &size.Rows, &size.Cols); err != nil {
		return screen.Size{}, false
	}
	return size, true
}

// resize takes a size from the input, and starts the terminal if that is still to do.
func (p *Player) resize(size screen.Size) error {
	opts := p.opts.Terminal
	opts.OpenMargin = opts.OpenMargin && opts.Size.Cols == 0 && size.Cols == 0
	opts.Size.Rows = cmp.Or(opts.Size.Rows, size.Rows, screen.DefaultRows)
	opts.Size.Cols = cmp.Or(opts.Size.Cols, size.Cols, screen.DefaultCols)
	if err := opts.Size.Check(); err != nil {
		return fmt.Errorf("the input names an unsupported screen size: %w", err)
	}
	p.ownSize = size
	if p.started {
		p.term.Resize(opts.Size)
		return nil
	}
	p.term.Renew(opts)
	p.started = true
	if p.opts.Started != nil {
		p.opts.Started(p.term)
	}
	return nil
}

// expectTerminal turns off the guess at what a bare LF means: a recording holds
// a terminal's output, and never a log.
func (p *Player) expectTerminal() {
	if p.opts.Terminal.Newline == term.NewlineAuto {
		p.opts.Terminal.Newline = term.NewlineTTY
	}
}

func (p *Player) playCast(in io.Reader) error {
	p.expectTerminal()
	events, err := asciicast.NewReader(in)
	if err != nil {
		return err
	}
	if events.ThemeErr != nil {
		p.opts.Warn(fmt.Sprintf("the recording's theme is not used: %v", events.ThemeErr))
	}
	p.opts.Terminal.Theme = events.Theme
	if p.opts.Terminal.Evicted == nil {
		// Only the screen is wanted, but a resize may refill it from the scrollback.
		p.opts.Terminal.Scrollback = max(p.opts.Terminal.Scrollback, screen.MaxRows)
	}
	if err := p.resize(events.Size); err != nil {
		return err
	}
	for {
		event, err := events.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if p.opts.At != nil && event.Time > *p.opts.At {
			return nil
		}
		if event.Resize == nil {
			p.term.Write([]byte(event.Output))
		} else if err := p.resize(*event.Resize); err != nil {
			return err
		}
	}
}
