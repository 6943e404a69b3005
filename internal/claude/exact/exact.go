// Package exact replaces the text read from Claude Code's screen with the transcript's text, once both are known to be the same turn.
//
// Start at [FromSession]: [ShownTurn] picks the turn that the screen ends with, [Check] verifies it, and [Report] copies its text.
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

// Notice returns the warning that the text comes from the screen, for one of the reasons above.
func Notice(reason error) string {
	return reason.Error() + ", so the text is what was drawn, which may differ from what Claude wrote"
}

// ErrOpenTask means that Claude's last message is not its answer.
var ErrOpenTask = errors.New("no answer: Claude started a background task, and has not received its result")

// Check returns why a turn cannot be the finished turn on the screen, or nil. The screen may be misread, so it
// is not compared with a turn that is certainly this run's and that the transcript itself shows to be over.
//
//	the screen has    the transcript ends with    error
//	● Paris.          **Paris**.                  nil
//	● Paris.          the prompt, or a tool call  ErrLags
//	● Paris.          half a line                 ErrDamaged
//	● Paris.          Rome.                       ErrDiffers
//	∷ API Error: 400  I will.                     ErrDiffers
func Check(turn *transcript.Turn, shown claude.Report, surelyOurs bool) error {
	a := turn.Answer()
	if surelyOurs && a.Final() {
		return nil
	}
	mayBeOver := a.Spoke || a.Interrupted || a.Closed
	switch {
	case a.Damaged && (!mayBeOver || shown.State == claude.Complete && !sameAnswer(shown, a.Text)): // the broken line may be the answer
		return ErrDamaged
	case !mayBeOver:
		return ErrLags
	case shown.State == claude.Complete && shown.Result != "":
		if shows(shown.Result, a.Text) || showsJoined(shown.Result, a) {
			return nil
		}
		return ErrDiffers
	case shown.State == claude.Error && !explainsError(a, shown.Result):
		return ErrDiffers
	case a.Damaged:
		return ErrDamaged
	case a.Tasks > 0 && !a.Failed:
		return ErrLags
	}
	return nil
}

// explainsError reports whether an answer is consistent with an error on the screen: the answer is that error,
// or is known to be complete, or only looks like an error, as when Claude writes "API Error: 400".
func explainsError(a transcript.Answer, shownError string) bool {
	return a.Failed || a.Final() || shows(shownError, a.Text)
}

// Report returns the screen's report, with the texts and figures of the turn.
func Report(turn *transcript.Turn, shown claude.Report, opts claude.Options) claude.Report {
	a := turn.Answer()
	r := Describe(turn, shown)
	r.Source = claude.FromTranscript
	r.Turns = turnsUpTo(turn)
	r.Succeed(a.Text)
	ClearDialog(&r) // an offer may have come after the answer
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
		r.Fail(claude.Complete, claude.ErrNoMessage)
	case a.StopReason == "max_tokens" && !opts.Partial:
		r.Fail(claude.Complete, errors.New("the answer is unfinished, because it reached the model's token limit"))
	}
	return r
}

// Describe adds the session's id and the turn's figures to a report, and leaves its texts alone.
func Describe(turn *transcript.Turn, r claude.Report) claude.Report {
	a := turn.Answer()
	if !turn.IsMisfiled() {
		r.SessionID = turn.Opening.SessionID
	}
	r.CostUSD = a.CostUSD
	r.APITimeMS = a.APITimeMS
	r.Denials = denials(turn)
	SetFigures(&r, a.Reply)
	return r
}

// denials returns an empty list, and not nil, if every call was allowed.
func denials(turn *transcript.Turn) []claude.Denial {
	all := []claude.Denial{}
	for _, call := range turn.Calls() {
		if call.Denied {
			all = append(all, claude.Denial{Name: call.Name, ID: call.ID, Input: call.Input})
		}
	}
	return all
}

// SetFigures copies the turn count, stop reason, usage and duration of one reply to a report.
func SetFigures(r *claude.Report, reply transcript.Reply) {
	r.NumTurns = reply.NumTurns
	r.StopReason = reply.StopReason
	r.Usage = reply.Usage
	r.DurationMS = reply.DurationMS
}

// ClearDialog removes the fields that describe a dialog from a report.
func ClearDialog(r *claude.Report) {
	r.Question = ""
	r.Options = nil
	r.Details = nil
	r.Pending = nil
}
