package ask

import "time"

// Polling intervals.
const (
	// pollEvery is how often the transcript is read while the screen is unchanged, because no event reports that the file has grown.
	// For example: the last frame is drawn, and 100 ms later the answer is written.
	pollEvery = 50 * time.Millisecond

	// parseEvery is the minimum time between two parses of the screen, which compete with Claude Code for the CPU.
	// For example: a long answer arrives in many small frames, and each parse covers the whole scrollback.
	parseEvery = 10 * time.Millisecond

	// catchUpEvery is how often the transcript is read when nothing else delays the result.
	// For example: a kept session reports done, and up to 140 ms later writes the answer.
	catchUpEvery = 5 * time.Millisecond
)

// How long the screen must be unchanged before it is trusted, when no status says that it is complete.
const (
	// panelSettles is for a command's output, because a panel fills in some rows late.
	// For example: a row reads "Loading…", and then has its value.
	panelSettles = 500 * time.Millisecond

	// openingSettles is for the opening screen of a run without a prompt, which is drawn in steps.
	// For example: the input box is drawn, and then the offer of auto mode replaces the box.
	openingSettles = 500 * time.Millisecond

	// unfinishedSettles is for a kept session that looks busy but does not report work, and may only be between two frames.
	// For example: the answer is drawn, and the line "✻ Baked for 1s" that ends the turn has yet to follow.
	unfinishedSettles = 500 * time.Millisecond

	// finalSettles is for a turn whose end only the transcript shows, because the transcript can show the end too early.
	// For example: turn_duration is written, Claude continues anyway, and the screen changes again.
	finalSettles = time.Second

	// wakeUpSettles is for an answer with a background task still open, whose end would wake Claude.
	// For example: "● Started." is drawn, the command ends 2 s later, and "● Built." follows.
	wakeUpSettles = 5 * time.Second

	// oldOutputSettles is for a command's output in a resumed conversation, where it may be an earlier command's.
	// For example: the history ends with "⎿ Set model to Sonnet 5.6", and this run's /model has yet to run.
	oldOutputSettles = 5 * time.Second
)

// dialogCloses is how long --await ignores a reported dialog, because an answered dialog remains for a moment.
// For example: ptyctl presses Enter at a permission dialog, --await still sees "blocked", and "working" follows.
const dialogCloses = time.Second

// Timeouts. The timeout for a transcript that does not have the prompt yet is exact.MaxLag.
const (
	// maxTranscriptLag is for a transcript that has the prompt, and so is being written.
	// For example: on a very busy machine the answer is drawn, and is written only seconds later.
	maxTranscriptLag = 10 * time.Second

	// maxHookDelay is how long Claude Code gets to run the plugin's hook or editor, or to react to their output or to Enter.
	// For example: Claude Code draws the dialog and starts the hook concurrently, and on a busy machine the hook is slow to start.
	maxHookDelay = 10 * time.Second

	// maxPolicyOutput is how long a policy's stdout is read after the policy has exited.
	// For example: the policy starts a logger in the background, which keeps the pipe open.
	maxPolicyOutput = time.Second

	// maxUnknownScreen is for an unrecognised screen that does not change, while no work is reported.
	// For example: a new release asks a question at start-up, in an unknown layout, and would wait forever.
	maxUnknownScreen = 5 * time.Second

	// maxBeforePrompt is for an unchanging screen that does not show this run's prompt.
	// For example: the input box is drawn, a SessionStart hook runs, and only then does "❯ Why?" appear.
	maxBeforePrompt = time.Minute

	// maxKeyEffect is how long the screen gets to change after a key that should change it.
	// For example: Escape is sent, and a background sub-agent keeps working.
	maxKeyEffect = 5 * time.Second

	// maxDrawing is how long Claude Code gets to draw the text that the editor has given it.
	// For example: 2.0.77 takes half a minute to lay out a prompt of some hundred kilobytes.
	maxDrawing = 2 * time.Minute

	// maxExitWait is how long Claude Code gets to exit after its answer, so that its SessionEnd hooks are not killed.
	// For example: a hook takes some seconds to save a log. By default Claude Code has a shorter limit of its own.
	maxExitWait = time.Minute
)

// Limits for the host of a kept session.
const (
	// maxHostWait is the longest wait in one call to the host, because a call cannot be cancelled.
	// For example: Ctrl+C is pressed while Claude Code is slow to react to a key, and is noticed only when the call returns.
	maxHostWait = 5 * time.Second

	// maxTyping is how long the host may take to send one key sequence, because the host paces the keys.
	// For example: Enter waits until Claude Code has finished drawing a long prompt.
	maxTyping = time.Minute

	// keptFor is how long an unused kept session stays open. It equals the default for ptyctl's sessions.
	// For example: a script fails before its "ptyctl kill", and the session still ends a day later.
	keptFor = 24 * time.Hour
)
