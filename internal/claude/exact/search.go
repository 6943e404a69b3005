package exact

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
)

// Why Search has no result.
var (
	ErrNotLive = errors.New("no turn with this prompt has ended in the transcripts since claudeparse started")
	ErrSeveral = errors.New("several recent runs gave answers that look the same on the screen")
)

// Search returns a complete screen's report with the text of its turn, which it finds among the turns that have ended since a given
// time in any of the user's transcripts. If no turn matches, or the matches differ, it returns the report unchanged and an error.
// It waits, up to MaxLag, only while a turn with the same prompt is in progress, or a newly active Claude Code has written no turn.
func Search(config string, since time.Time, shown claude.Report, opts claude.Options) (claude.Report, error) {
	finder := transcript.NewFinder(filepath.Join(config, "projects"), "")
	finder.Since = since
	deadline := time.Now().Add(MaxLag)
	for {
		starting := transcript.ActiveSessions(config, since) // read first, because an exiting process completes its transcript
		turns, _ := finder.Find()                            // a transcript that cannot be read gives no turn
		turns = slices.DeleteFunc(turns, func(turn *transcript.Turn) bool { return !turn.IsActiveSince(since) })
		for _, turn := range turns {
			delete(starting, turn.Opening.SessionID)
		}
		fitting, isInProgress, whyNone := fit(turns, shown)
		if !isInProgress && len(starting) == 0 || time.Now().After(deadline) {
			if len(fitting) == 0 {
				return shown, whyNone
			}
			return fromFitting(fitting, shown, opts)
		}
		time.Sleep(readEvery)
	}
}

// fit returns the turns that have the screen's prompt and answer. isInProgress means that an unfinished turn also has the prompt.
func fit(turns []*transcript.Turn, shown claude.Report) (fitting []*transcript.Turn, isInProgress bool, whyNone error) {
	whyNone = ErrNotLive
	for _, turn := range turns {
		if !hasLastPrompt(turn, shown) {
			continue
		}
		answer := turn.Answer()
		switch {
		case answer.Spoke && isDrawingOf(shown, answer):
			fitting = append(fitting, turn)
		case answer.Final() || answer.Interrupted:
			whyNone = ErrDiffers
		default:
			isInProgress = true
			whyNone = ErrLags
		}
	}
	return fitting, isInProgress, whyNone
}

// hasLastPrompt reports whether the turn has the last prompt on the screen. If that prompt has scrolled away, any turn matches.
func hasLastPrompt(turn *transcript.Turn, shown claude.Report) bool {
	all := prompts(shown)
	return endsWith(turn, all[max(len(all)-1, 0):])
}

// fromFitting builds the report from one or more turns that all match the screen.
func fromFitting(fitting []*transcript.Turn, shown claude.Report, opts claude.Options) (claude.Report, error) {
	report := endedReport(fitting[0], shown, opts)
	if len(fitting) == 1 {
		return report, nil
	}
	for _, turn := range fitting[1:] {
		if other := endedReport(turn, shown, opts); other.Result != report.Result || other.Text != report.Text || other.State != report.State {
			return shown, ErrSeveral
		}
	}
	// The text is certain. The session, the figures and the calls could be another run's, so they are left out.
	shown.Source = claude.FromTranscript
	shown.Succeed(report.Result)
	shown.Text = report.Text
	if report.IsError {
		shown.Fail(report.State, report.Problem)
	}
	return shown, nil
}
