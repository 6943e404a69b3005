// Package document is vtrender's work: it plays captures, and writes what they draw.
//
// Start at [Write], which connects a playback.Player to a render.Encoder.
// follow.go is --follow, and series.go checks the snapshots of -z for lost lines.
package document

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/playback"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// Options say what to write of each input.
type Options struct {
	Render     render.Options
	Size       screen.Size // zero where the input decides
	Newline    term.Newline
	At         *time.Duration
	Scrollback int
	// ScreenOnly leaves out the lines above the screen.
	ScreenOnly bool
	// Records means that the input has NUL-ended captures, and the output a NUL-ended document for each.
	Records bool
	// Follow writes each line as soon as it is finished.
	Follow bool
	Warn   func(message string)
}

type writer struct {
	Options
	out      *bufio.Writer
	player   playback.Player
	follower *follower // of the document being written, with Follow
	series   series
}

// Write reads in until it ends or ctx does, and writes all that it has read.
// What is certain is flushed before each wait for more.
func Write(ctx context.Context, out *bufio.Writer, in io.Reader, opts Options) error {
	w := &writer{Options: opts, out: out}
	w.Render.Picture.Warn = opts.Warn
	live := cli.NewLive(ctx, in, w.idle)
	defer live.Close()
	if !opts.Records {
		return w.document(live, nil)
	}
	records := bufio.NewReader(live)
	if playback.IsTtyrec(records) {
		return errors.New("a ttyrec recording holds NUL bytes, so it cannot be read with -z")
	}
	err := cli.EachRecord(textenc.Decode(records), func(record []byte) error {
		return w.document(bytes.NewReader(record), record)
	})
	return cmp.Or(err, w.series.loss)
}

// idle runs whenever the input has nothing more for now.
func (w *writer) idle() (again time.Duration, err error) {
	if w.follower != nil {
		again = w.follower.poll(time.Now())
	}
	return again, w.out.Flush()
}

// document writes one document, with all that could be read. With Records, record is what in holds.
func (w *writer) document(in io.Reader, record []byte) error {
	encoder := render.New(w.out, w.Render)
	var shown *screen.Screen
	var playErr error
	switch {
	case w.Follow:
		shown, playErr = w.playFollowing(in, encoder)
	case w.ScreenOnly:
		shown, playErr = w.playScreenOnly(in)
	default:
		shown, playErr = w.playWithScrollback(in, record, encoder)
	}
	if shown == nil {
		return playErr
	}
	finishErr := encoder.Finish(*shown)
	if w.Records {
		w.out.WriteByte(0)
	}
	flushErr := w.out.Flush()
	if playErr != nil {
		return playErr
	}
	return errors.Join(finishErr, flushErr)
}

// Each of the three ways to play gives the encoder the lines above the screen, and
// returns the screen: as far as it got if there is an error, or nil if nothing was played.

func (w *writer) playScreenOnly(in io.Reader) (*screen.Screen, error) {
	terminal, err := w.player.Play(in, w.playOptions())
	if terminal == nil {
		return nil, err
	}
	return new(terminal.Screen()), err
}

func (w *writer) playFollowing(in io.Reader, encoder render.Encoder) (*screen.Screen, error) {
	f := &follower{encoder: encoder, warn: w.Warn}
	w.follower = f
	opts := w.playOptions()
	opts.Terminal.Evicted = f.scrolledOff
	opts.Terminal.Clearing = f.beforeClear
	opts.Terminal.Hiding = f.beforeAlternateScreen
	opts.Started = func(terminal *term.Terminal) { f.terminal = terminal }
	terminal, err := w.player.Play(in, opts)
	if terminal == nil {
		return nil, err
	}
	return new(f.finish()), err
}

func (w *writer) playWithScrollback(in io.Reader, record []byte, encoder render.Encoder) (*screen.Screen, error) {
	inSeries := render.IsSnapshot(record)
	hasWritten := false
	opts := w.playOptions()
	opts.Terminal.Scrollback = w.Scrollback
	opts.Terminal.Evicted = func(line screen.Line) {
		encoder.Line(line)
		hasWritten = true
		if inSeries {
			w.series.add(line)
		}
	}
	if w.Render.Join && !inSeries {
		w.warnOfClear(&opts)
	}
	terminal, err := w.player.Play(in, opts)
	if terminal == nil {
		return nil, err
	}

	shown := terminal.Screen()
	above := terminal.Scrollback()
	if inSeries {
		w.series.check(above, shown, render.Dropped(record))
	}
	switch {
	case shown.Alternate && hasWritten: // a log that has begun to come out must not stop half-way
		above = append(above, screen.TrimBlank(terminal.Primary())...)
	case shown.Alternate:
		above = nil
	}
	for _, line := range above {
		encoder.Line(line)
	}
	return &shown, err
}

// warnOfClear has a player warn the first time that a clear erases lines of a log.
func (w *writer) warnOfClear(opts *playback.Options) {
	var playing *term.Terminal // nil once the warning has been given
	opts.Started = func(terminal *term.Terminal) { playing = terminal }
	opts.Terminal.Clearing = func() {
		if playing != nil && len(screen.TrimBlank(playing.Primary())) > 0 {
			w.Warn("the screen was cleared, so its earlier lines are left out; use --follow to keep them")
			playing = nil
		}
	}
}

func (w *writer) playOptions() playback.Options {
	isPicture := w.Render.Format == "svg" || w.Render.Format == "png"
	joins := w.Render.Join && !isPicture
	return playback.Options{
		Terminal: term.Options{
			Size:       w.Size,
			Newline:    w.Newline,
			OpenMargin: joins,
			Joined:     joins,
			TextOnly:   w.Render.Format == "text" && w.Render.Where == nil,
		},
		At:   w.At,
		Warn: w.Warn,
	}
}
