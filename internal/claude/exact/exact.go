// Package exact puts the texts of a transcript in the place of those that were
// read from Claude Code's screen, once it is sure that they are of the same turn.
package exact

import (
	"errors"
	"fmt"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
)

// Why a transcript is not used.
var (
	ErrNoTurn    = errors.New("the transcript does not have this prompt")
	ErrAmbiguous = errors.New("another run has sent the same prompt in this conversation")
	ErrLags      = errors.New("the transcript stops before the end of the turn")
	ErrDamaged   = errors.New("the transcript has a broken line")
	ErrDiffers   = errors.New("the transcript's answer is not the one on the screen")
)

// Notice tells the user that the text is the screen's, for one of those reasons.
func Notice(reason error) string {
	return reason.Error() + ", so the text is what was drawn, which may differ from what Claude wrote"
}

// ErrOpenTask means that Claude's last message is not its answer.
var ErrOpenTask = errors.New("no answer: Claude started a background task, and has not heard how it ended")

// Check says why a turn cannot be the ended one that the screen shows, if it
// cannot. A turn that is surely this run's, and that the transcript itself shows
// to be over, needs no word from the screen, which may be misread.
func Check(turn *transcript.Turn, shown claude.Report, surelyOurs bool) error {
	a := turn.Answer()
	switch {
	case surelyOurs && a.Final():
		return nil
	case !a.Spoke && !a.Interrupted && !a.Closed && a.Damaged:
		return ErrDamaged
	case !a.Spoke && !a.Interrupted && !a.Closed:
		return ErrLags
	case shown.State == claude.Complete && shown.Result != "":
		if !shows(shown.Result, a.Text) && !showsJoined(shown.Result, a) {
			return ErrDiffers
		}
	case shown.State == claude.Error && !a.Failed && !a.Final() && !shows(shown.Result, a.Text): // or the answer only reads like an error
		return ErrDiffers
	case a.Damaged:
		return ErrDamaged
	case a.Tasks > 0 && !a.Failed:
		return ErrLags
	}
	return nil
}

// Report returns the screen's report, with the texts and figures of the turn.
func Report(turn *transcript.Turn, shown claude.Report, opts claude.Options) claude.Report {
	a := turn.Answer()
	r := Describe(turn, shown)
	r.Source, r.Turns = claude.FromTranscript, turnsUpTo(turn)
	r.Succeed(a.Text)
	r.Question, r.Options, r.Details = "", nil, nil // of an offer that came afterwards
	if opts.Interim && !a.Failed {
		r.Text = a.AllText
	}
	switch {
	case a.Failed:
		r.Fail(claude.Error, fmt.Errorf("no answer: Claude Code reports %q", a.Text))
	case a.Interrupted:
		r.Fail(claude.Interrupted, errors.New("no answer: the turn was interrupted"))
	case !a.Spoke || a.Text == "":
		r.Result = ""
		r.Fail(claude.Complete, errors.New("no answer: the turn ended without a last message from Claude"))
	case a.StopReason == "max_tokens" && !opts.Partial:
		r.Fail(claude.Complete, errors.New("the answer is unfinished: it reached the model's limit on tokens"))
	}
	return r
}

// Describe adds the session's id and the turn's figures to a report, and leaves its texts alone.
func Describe(turn *transcript.Turn, r claude.Report) claude.Report {
	a := turn.Answer()
	r.SessionID, r.StopReason, r.Usage = turn.Opening.SessionID, a.StopReason, a.Usage
	r.NumTurns, r.DurationMS, r.CostUSD = a.NumTurns, a.DurationMS, a.CostUSD
	return r
}
