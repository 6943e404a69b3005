package main

import (
	"errors"
	"io"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/ask"
)

// An output writes the answer in the format that was asked for.
type output struct {
	// watch writes what it can while the turn goes on. It is nil unless the answer is streamed.
	watch func(ask.Update) error
	// finish writes the rest.
	finish func(*ask.Result) error
}

func (o *options) output(out io.Writer) output {
	format := o.format()
	switch {
	case format == "stream-json":
		return eventOutput(out)
	case format == "text" && o.Stream:
		return textOutput(&ask.TextStream{Out: out, AsDrawn: o.Source == "screen"})
	}
	printer := &claude.Printer{Out: out, Format: format}
	reports := output{finish: func(result *ask.Result) error { return printer.Print(result.Report) }}
	if o.Stream {
		reports.watch = func(update ask.Update) error { return printer.Print(update.Shown) }
	}
	return reports
}

// eventOutput streams the turn's messages, and then gives a result for each reply.
func eventOutput(out io.Writer) output {
	events := &ask.EventStream{Out: out}
	finish := func(result *ask.Result) error {
		err := events.Finish(result.Turn)
		for _, report := range result.Replies() {
			printer := claude.Printer{Out: out, Format: "json"} // a new one, because a Printer drops repeats
			err = errors.Join(err, printer.Print(report))
		}
		return err
	}
	return output{watch: events.Watch, finish: finish}
}

// textOutput streams the answer's text.
func textOutput(text *ask.TextStream) output {
	finish := func(result *ask.Result) error {
		err := text.Finish(result.Text)
		if result.IsError && errors.Is(err, ask.ErrStreamDiffers) {
			return nil // the failure has been reported
		}
		return err
	}
	return output{watch: text.Watch, finish: finish}
}
