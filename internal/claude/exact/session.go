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
	for deadline := time.Now().Add(MaxLag); ; time.Sleep(readEvery) {
		turns, findErr := finder.Find()
		turn, err := ShownTurn(turns, shown), ErrNoTurn
		if turn != nil {
			// Only the first turn of a conversation cannot be taken for another.
			isFirst := turn.Previous == nil && !shown.Truncated && len(prompts(shown)) == 1
			err = Check(turn, shown, isFirst)
		}
		if err == nil {
			return withTasks(Report(turn, shown, opts), turn, opts), nil
		}
		if time.Now().After(deadline) {
			return shown, cmp.Or(findErr, err)
		}
	}
}

// ShownTurn returns the turn that the screen ends with, or nil. The conversation
// may have gone on since, or may be ahead of its transcript, and a prompt may come more than once.
func ShownTurn(turns []*transcript.Turn, shown claude.Report) *transcript.Turn {
	all := prompts(shown)
	fitting := slices.DeleteFunc(slices.Clone(turns), func(turn *transcript.Turn) bool { return !endsWith(turn, all) })
	if len(fitting) > 1 && shown.State == claude.Complete {
		fitting = slices.DeleteFunc(fitting, func(turn *transcript.Turn) bool {
			text := turn.Answer().Text
			return !shows(shown.Result, text) || !shown.Truncated && !shows(fence().ReplaceAllString(text, ""), shown.Result)
		})
	}
	if len(fitting) == 0 {
		return nil
	}
	return fitting[len(fitting)-1]
}

// endsWith reports whether the conversation up to a turn ends with the prompts on
// a screen. The transcript also has commands that the screen's turns leave out.
func endsWith(turn *transcript.Turn, prompts []string) bool {
	if _, _, isCommand := turn.CommandOutput(); isCommand {
		return false
	}
	if len(prompts) > 0 && !ShowsPrompt(prompts[len(prompts)-1], turn.Prompt) {
		return false
	}
	// An earlier prompt may have been drawn in another way, so only the last is counted.
	missing := 0
	for _, prompt := range prompts {
		if prompt == prompts[len(prompts)-1] {
			missing++
		}
	}
	for ; turn != nil && missing > 0; turn = turn.Previous {
		if ShowsPrompt(prompts[len(prompts)-1], turn.Prompt) {
			missing--
		}
	}
	return missing == 0
}

func prompts(shown claude.Report) (all []string) {
	for _, turn := range shown.Turns {
		if turn.Role == "user" {
			all = append(all, turn.Text)
		}
	}
	return all
}

// withTasks fails a report whose answer is not the last, because a background task has yet to wake Claude.
func withTasks(r claude.Report, turn *transcript.Turn, opts claude.Options) claude.Report {
	if !r.IsError && !opts.Partial && turn.Answer().Tasks > 0 {
		r.Fail(claude.Working, ErrOpenTask)
	}
	return r
}
