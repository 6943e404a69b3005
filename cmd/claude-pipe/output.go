package main

import (
	"errors"
	"io"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/ask"
)

// output sets opts up to stream, if that is wanted, and returns what writes the rest.
func (o *options) output(out io.Writer, opts *ask.Options) func(*ask.Result) error {
	printer := &claude.Printer{Out: out, Format: o.format()}
	switch {
	case printer.Format == "stream-json":
		events := &ask.EventStream{Out: out}
		opts.Watch = events.Watch
		return func(result *ask.Result) error {
			err := events.Finish(result.Turn)
			for _, report := range result.Replies() {
				err = errors.Join(err, (&claude.Printer{Out: out, Format: "json"}).Print(report))
			}
			return err
		}
	case o.Stream && printer.Format == "text":
		text := &ask.TextStream{Out: out, AsDrawn: opts.Source == claude.FromScreen}
		opts.Watch = text.Watch
		return func(result *ask.Result) error {
			err := text.Finish(result.Text)
			if result.IsError && errors.Is(err, ask.ErrStreamDiffers) {
				return nil // the failure has been reported
			}
			return err
		}
	case o.Stream:
		opts.Watch = func(u ask.Update) error { return printer.Print(u.Shown) }
	}
	return func(result *ask.Result) error { return printer.Print(result.Report) }
}
