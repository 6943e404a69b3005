package main

import (
	"errors"
	"fmt"
	"time"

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
	streaming bool          // write every report, and not only the last
	source    claude.Source // or "auto"
	sessionID string        // or "" to search all transcripts
	started   time.Time
}

// update writes a report that is not the last, if those are wanted.
func (o *output) update(report claude.Report) error {
	if !o.streaming || o.streamsText() && o.asksForTranscript() { // a text record is never taken back
		return nil
	}
	return o.printer.Print(report)
}

func (o *output) streamsText() bool { return o.streaming && o.printer.Format == "text" }

func (o *output) asksForTranscript() bool {
	return o.sessionID != "" || o.source == claude.FromTranscript
}

// finish writes the last report. It sets the exit status first, because the
// reader may go as soon as it has the record.
func (o *output) finish(report claude.Report) error {
	report = o.withExactText(report)
	o.env.Fail(report.Problem)
	return o.printer.Print(report)
}

// withExactText gives a report the texts of the transcript, where the flags call for that and it is possible.
func (o *output) withExactText(report claude.Report) claude.Report {
	keepsSource := o.source == claude.FromScreen || o.streamsText() || report.Source == claude.FromClipboard
	var err error
	switch {
	case keepsSource && !o.asksForTranscript():
	case o.sessionID != "" && (report.State == claude.Complete || report.State == claude.Error):
		report, err = exact.FromSession(transcript.NewFinder(transcript.Projects(""), o.sessionID), report, o.opts)
	case report.State == claude.Complete && report.Result != "":
		report, err = exact.Search(transcript.Config(""), o.started, report, o.opts)
	case !report.IsError && o.source == claude.FromTranscript:
		err = errors.New("the turn has not ended") // --partial has accepted it
	}
	isExpected := !o.asksForTranscript() && errors.Is(err, exact.ErrNotLive)
	switch {
	case err == nil || isExpected: // as for a recording
	case o.source == claude.FromTranscript && !report.IsError:
		report.Result, report.Text = "", ""
		report.Fail(report.State, fmt.Errorf("no exact answer: %w; name the session with --session-id, or use --source screen", err))
	default:
		o.env.Warn(exact.Notice(err))
	}
	return report
}
