// Package document is vtrender's work: it plays captures, and writes what they draw.
package document

import (
	"bufio"
	"bytes"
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
	return cli.EachRecord(textenc.Decode(records), func(record []byte) error {
		return w.document(bytes.NewReader(record), record)
	})
}

func (w *writer) idle() (again time.Duration, err error) {
	if w.follower != nil {
		again = w.follower.poll(time.Now())
	}
	return again, w.out.Flush()
}

// document writes one, with all that could be read. With Records, record is what in holds.
func (w *writer) document(in io.Reader, record []byte) error {
	encoder := render.New(w.out, w.Render)
	opts := playback.Options{Terminal: w.terminalOptions(), At: w.At, Warn: w.Warn}
	inSeries := !w.ScreenOnly && render.IsSnapshot(record)
	spilled := false
	switch {
	case w.Follow:
		w.follower = &follower{encoder: encoder, warn: w.Warn}
		opts.Terminal.Evicted = w.follower.scrolledOff
		opts.Terminal.Clearing, opts.Terminal.Hiding = w.follower.clearing, w.follower.hiding
		opts.Started = func(terminal *term.Terminal) { w.follower.terminal = terminal }
	case !w.ScreenOnly:
		opts.Terminal.Scrollback = w.Scrollback
		opts.Terminal.Evicted = func(line screen.Line) {
			encoder.Line(line)
			spilled = true
			if inSeries {
				w.series.add(line)
			}
		}
	}
	terminal, playErr := w.player.Play(in, opts)
	if terminal == nil {
		return playErr
	}

	shown, above := terminal.Screen(), terminal.Scrollback()
	if inSeries {
		w.series.check(above, shown, render.Dropped(record), w.Warn)
	}
	switch {
	case w.Follow:
		shown = w.follower.finish()
	case shown.Alternate && spilled: // a log that has begun to come out must not stop half-way
		above = append(above, screen.TrimBlank(terminal.Primary())...)
	case shown.Alternate, w.ScreenOnly:
		above = nil
	}
	for _, line := range above {
		encoder.Line(line)
	}
	finishErr := encoder.Finish(shown)
	if w.Records {
		w.out.WriteByte(0)
	}
	flushErr := w.out.Flush()
	if playErr != nil {
		return playErr
	}
	return errors.Join(finishErr, flushErr)
}

func (w *writer) terminalOptions() term.Options {
	isPicture := w.Render.Format == "svg" || w.Render.Format == "png"
	joins := w.Render.Join && !isPicture
	return term.Options{Size: w.Size, Newline: w.Newline, OpenMargin: joins, Joined: joins, TextOnly: w.Render.Format == "text"}
}
