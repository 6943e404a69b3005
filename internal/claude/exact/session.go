package exact

import (
	"cmp"
	"slices"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
)

const (
	// MaxLag is how long to wait for a transcript, which lags the screen by about 100 ms, and by more on a busy machine.
	MaxLag = 2 * time.Second
	// readEvery is how often the transcript is read during that wait.
	readEvery = 20 * time.Millisecond
)

// FromSession returns a screen's report with the text from a session's transcript, or else the unchanged report and an error.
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

func fromTurns(turns []*transcript.Turn, shown claude.Report, opts claude.Options) (claude.Report, error) {
	turn := ShownTurn(turns, shown)
	if turn == nil {
		return shown, ErrNoTurn
	}
	// Only the first turn of a conversation cannot be mistaken for another turn.
	isFirst := turn.Previous == nil && !shown.Truncated && len(prompts(shown)) == 1
	if err := Check(turn, shown, isFirst); err != nil {
		return shown, err
	}
	return endedReport(turn, shown, opts), nil
}

// endedReport is Report for a turn whose end only the screen shows. The report fails if a background task has yet to wake Claude.
func endedReport(turn *transcript.Turn, shown claude.Report, opts claude.Options) claude.Report {
	report := Report(turn, shown, opts)
	if !report.IsError && !opts.Partial && turn.Answer().Tasks > 0 {
		report.Fail(claude.Working, ErrOpenTask)
	}
	return report
}

// ShownTurn returns the turn that the screen ends with, or nil. The transcript may be ahead of the screen or
// behind it. If a prompt occurs more than once, the answer decides:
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

// turnDrawnTwice returns the last turn if it is certainly the screen's turn, although the screen shows its prompt too
// many times. After a dialog that was taller than the screen, Claude Code draws the turn again below the first copy.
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
	isInProgress := !a.Spoke && !a.Closed && !a.Interrupted
	if isInProgress || hasCalled && shown.State == claude.Complete && sameAnswer(shown, a.Text) {
		return last
	}
	return nil
}

// endsWith reports whether the conversation up to a turn can end with the prompts on a screen. Only the last
// prompt is compared, because earlier prompts may have been drawn differently. That prompt must occur at least
// as often as on the screen; otherwise this first turn would be mistaken for the second:
//
//	screen    transcript
//	❯ Where?  Where?  Paris.
//	● Paris.
//	❯ Where?  (not written yet)
func endsWith(turn *transcript.Turn, prompts []string) bool {
	if _, _, isCommand := turn.CommandOutput(); isCommand { // the screen's turns omit built-in commands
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

func prompts(shown claude.Report) []string {
	var all []string
	for _, turn := range shown.Turns {
		if turn.Role == "user" {
			all = append(all, turn.Text)
		}
	}
	return all
}
