package main

import (
	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
	"terminal-capture/internal/cli"
)

// An output writes the reports of one input.
type output struct {
	env       *cli.Env
	opts      claude.Options
	printer   claude.Printer
	streaming bool   // write every report, and not only the last
	sessionID string // or "" to read no file of Claude Code's
}

// update writes a report that is not the last, if those are wanted.
func (o *output) update(report claude.Report) error {
	// A text record is never taken back, so with a transcript to come, none is made of the screen.
	awaitsTranscript := o.sessionID != "" && o.printer.Format == "text"
	if !o.streaming || awaitsTranscript {
		return nil
	}
	return o.printer.Print(report)
}

// finish writes the last report. It sets the exit status first, because the
// reader may go as soon as it has the record.
func (o *output) finish(report claude.Report) error {
	hasEnded := report.State == claude.Complete || report.State == claude.Error
	if o.sessionID != "" && hasEnded {
		report = o.fromTranscript(report)
	}
	o.env.Fail(report.Problem)
	return o.printer.Print(report)
}

// fromTranscript gives a report the exact texts, or warns that it cannot.
func (o *output) fromTranscript(report claude.Report) claude.Report {
	finder := transcript.NewFinder(transcript.Projects(""), o.sessionID)
	report, err := exact.FromSession(finder, report, o.opts)
	if err != nil {
		o.env.Warn(exact.Notice(err))
	}
	return report
}
