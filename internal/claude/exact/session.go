package exact

import (
	"cmp"
	"slices"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
)

const (
	// MaxLag is how long a transcript is waited for. It is about 100 ms behind the screen, and more on a busy machine.
	MaxLag = 2 * time.Second
	// readEvery is how often it is read meanwhile.
	readEvery = 20 * time.Millisecond
)

// FromSession returns a screen's report with the texts from a session's
// transcript. If those cannot be had, it returns the report as it is, and why.
func FromSession(finder *transcript.Finder, shown claude.Report, opts claude.Options) (claude.Report, error) {
	deadline := time.Now().Add(MaxLag)
	for {
		turns, findErr := finder.Find()
		report, err := fromTurns(turns, shown, opts)
		if err == nil {
			return report, nil
		}
		if time.Now().After(deadline) {
			return shown, cmp.Or(findErr, err)
		}
		time.Sleep(readEvery)
	}
}

// fromTurns is one attempt of FromSession's.
func fromTurns(turns []*transcript.Turn, shown claude.Report, opts claude.Options) (claude.Report, error) {
	turn := ShownTurn(turns, shown)
	if turn == nil {
		return shown, ErrNoTurn
	}
	// Only the first turn of a conversation cannot be taken for another.
	isFirst := turn.Previous == nil && !shown.Truncated && len(prompts(shown)) == 1
	if err := Check(turn, shown, isFirst); err != nil {
		return shown, err
	}
	return endedReport(turn, shown, opts), nil
}

// endedReport is Report for a turn that only the screen shows to be over. Its answer is not the last if a background task has yet to wake Claude.
func endedReport(turn *transcript.Turn, shown claude.Report, opts claude.Options) claude.Report {
	report := Report(turn, shown, opts)
	if !report.IsError && !opts.Partial && turn.Answer().Tasks > 0 {
		report.Fail(claude.Working, ErrOpenTask)
	}
	return report
}

// ShownTurn returns the turn that the screen ends with, or nil. The conversation may have gone on
// since, or may be ahead of its transcript. Where a prompt comes more than once, the answer decides:
//
//	screen    transcript
//	❯ Where?  Where?  Paris.
//	● Rome.   Where?  Rome.   this one
//	          Why?
func ShownTurn(turns []*transcript.Turn, shown claude.Report) *transcript.Turn {
	shownPrompts := prompts(shown)
	var fitting []*transcript.Turn
	for _, turn := range turns {
		if endsWith(turn, shownPrompts) {
			fitting = append(fitting, turn)
		}
	}
	if len(fitting) == 0 {
		return turnDrawnTwice(turns, shown)
	}
	answerDecides := len(fitting) > 1 && shown.State == claude.Complete
	for _, turn := range slices.Backward(fitting) {
		if !answerDecides || sameAnswer(shown, turn.Answer().Text) {
			return turn
		}
	}
	return nil
}

// turnDrawnTwice returns the last turn if that is surely the screen's, although its prompt is there too often. After a
// dialog that was taller than the screen, Claude Code draws the turn again below the first copy.
func turnDrawnTwice(turns []*transcript.Turn, shown claude.Report) *transcript.Turn {
	shownPrompts := prompts(shown)
	if len(turns) == 0 || len(shownPrompts) == 0 {
		return nil
	}
	last := turns[len(turns)-1]
	if !endsWith(last, shownPrompts[len(shownPrompts)-1:]) {
		return nil
	}
	a := last.Answer()
	hasCalled := a.NumTurns > 1 || len(a.Earlier) > 0
	isUnderWay := !a.Spoke && !a.Closed && !a.Interrupted
	if isUnderWay || hasCalled && shown.State == claude.Complete && sameAnswer(shown, a.Text) {
		return last
	}
	return nil
}

// endsWith reports whether the conversation up to a turn can end with the prompts on a screen.
// An earlier prompt may have been drawn in another way, so only the last is compared. It must
// come as often as on the screen, or else this first turn would pass for the second:
//
//	screen    transcript
//	❯ Where?  Where?  Paris.
//	● Paris.
//	❯ Where?  (not written yet)
func endsWith(turn *transcript.Turn, prompts []string) bool {
	if _, _, isCommand := turn.CommandOutput(); isCommand { // the screen's turns leave those out
		return false
	}
	if len(prompts) == 0 {
		return true
	}
	last := prompts[len(prompts)-1]
	if !ShowsPrompt(last, turn.Prompt) {
		return false
	}
	missing := 0
	for _, prompt := range prompts {
		if prompt == last {
			missing++
		}
	}
	for ; turn != nil && missing > 0; turn = turn.Previous {
		if ShowsPrompt(last, turn.Prompt) {
			missing--
		}
	}
	return missing == 0
}

// prompts returns the prompts on a screen.
func prompts(shown claude.Report) []string {
	var all []string
	for _, turn := range shown.Turns {
		if turn.Role == "user" {
			all = append(all, turn.Text)
		}
	}
	return all
}
