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

// ShownTurn returns the turn that the screen ends with: the last one with its prompt,
// if the transcript has that prompt at least as often as the screen. Otherwise it is nil.
func ShownTurn(turns []*transcript.Turn, shown claude.Report) *transcript.Turn {
	needed := 1
	if all := prompts(shown); len(all) > 0 {
		last := all[len(all)-1]
		needed = len(slices.DeleteFunc(all, func(prompt string) bool { return prompt != last }))
		turns = withPrompt(turns, last)
	}
	if len(turns) < needed {
		return nil
	}
	return turns[len(turns)-1]
}

func prompts(shown claude.Report) (all []string) {
	for _, turn := range shown.Turns {
		if turn.Role == "user" {
			all = append(all, turn.Text)
		}
	}
	return all
}

func withPrompt(turns []*transcript.Turn, shown string) (found []*transcript.Turn) {
	for _, turn := range turns {
		if ShowsPrompt(shown, turn.Prompt) {
			found = append(found, turn)
		}
	}
	return found
}

// withTasks fails a report whose answer is not the last, because a background task has yet to wake Claude.
func withTasks(r claude.Report, turn *transcript.Turn, opts claude.Options) claude.Report {
	if !r.IsError && !opts.Partial && turn.Answer().Tasks > 0 {
		r.Fail(claude.Working, ErrOpenTask)
	}
	return r
}
