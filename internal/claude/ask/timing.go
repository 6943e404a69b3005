package ask

import "time"

// How often to look.
const (
	// pollEvery is how often the transcript is read while the screen stands still, because no event tells of its growth.
	// For example: the last frame is drawn, and 100 ms later the answer is written.
	pollEvery = 50 * time.Millisecond

	// parseEvery is the least time between two readings of the screen, which compete with Claude Code for the CPU.
	// For example: a long answer comes in many small frames, and each reading takes in the whole scrollback.
	parseEvery = 10 * time.Millisecond

	// catchUpEvery is how often the transcript is read when the result waits for nothing else.
	// For example: a kept session reports done, and up to 140 ms later writes the answer.
	catchUpEvery = 5 * time.Millisecond
)

// How long the screen must stand still before it is believed, where no status says that it is whole.
const (
	// panelSettles is for a command's output, because a panel fills in some rows late.
	// For example: a row reads "Loading…", and then has its value.
	panelSettles = 500 * time.Millisecond

	// openingSettles is for the opening screen of a run without a prompt, which is drawn in steps.
	// For example: the input box is drawn, and then the offer of auto mode takes its place.
	openingSettles = 500 * time.Millisecond

	// unfinishedSettles is for a kept session that looks at work and does not report so. It may only be between two frames.
	// For example: the answer is drawn, and the line "✻ Baked for 1s" that ends the turn has yet to follow.
	unfinishedSettles = 500 * time.Millisecond

	// finalSettles is for a turn that only the transcript shows to be over, which it can do too soon.
	// For example: turn_duration is written, Claude goes on all the same, and the screen moves again.
	finalSettles = time.Second

	// wakeUpSettles is for an answer with a background task still open, whose end would wake Claude.
	// For example: "● Started." is drawn, the command ends 2 s later, and "● Built." follows.
	wakeUpSettles = 5 * time.Second

	// oldOutputSettles is for a command's output in a resumed conversation, where it may be an earlier command's.
	// For example: the history ends with "⎿ Set model to Sonnet 5.6", and this run's /model has yet to run.
	oldOutputSettles = 5 * time.Second
)

// dialogCloses is how long --await disbelieves a reported dialog, because a dialog that has been answered stays for a moment.
// For example: ptyctl presses Enter at a permission, --await still sees blocked, and then comes working.
const dialogCloses = time.Second

// When to give up. The wait for a transcript that does not even have the prompt is exact.MaxLag.
const (
	// maxTranscriptLag is for a transcript that has the prompt, and so is being written.
	// For example: on a very busy machine the answer is drawn, and is written only seconds later.
	maxTranscriptLag = 10 * time.Second

	// maxHookDelay is how long Claude Code gets to run the plugin's hook or editor, or to act on what they or Enter give it.
	// For example: the dialog is drawn and the hook is run side by side, and on a busy machine the hook is slow to start.
	maxHookDelay = 10 * time.Second

	// maxPolicyOutput is how long a policy's stdout is read after the policy has exited.
	// For example: the policy starts a logger in the background, which keeps the pipe open.
	maxPolicyOutput = time.Second

	// maxUnknownScreen is for a screen that is not recognised and stands still, with no work reported.
	// For example: a new release asks something at start-up, in a layout of its own, and would wait for ever.
	maxUnknownScreen = 5 * time.Second

	// maxBeforePrompt is for a screen that stands still without showing this run's prompt.
	// For example: the input box is drawn, a SessionStart hook runs, and only then does "❯ Why?" appear.
	maxBeforePrompt = time.Minute

	// maxKeyEffect is how long the screen gets to change after a key that should change it.
	// For example: Escape is sent, and a sub-agent in the background goes on working.
	maxKeyEffect = 5 * time.Second

	// maxDrawing is how long Claude Code gets to draw the text that the editor has given it.
	// For example: 2.0.77 takes half a minute to lay out a prompt of some hundred kilobytes.
	maxDrawing = 2 * time.Minute

	// maxLeaving is how long Claude Code gets to exit after its answer, so that its SessionEnd hooks are not killed.
	// For example: a hook takes some seconds to save a log. By default Claude Code has a shorter limit of its own.
	maxLeaving = time.Minute
)

// Limits for the host of a kept session.
const (
	// maxHostWait is the longest wait in one call to the host, because a call cannot be cancelled.
	// For example: Ctrl+C comes while Claude Code is slow to react to a key, and is noticed when the call returns.
	maxHostWait = 5 * time.Second

	// maxTyping is how long the host may take over one series of keys, since it paces them.
	// For example: Enter waits until Claude Code has finished drawing a long prompt.
	maxTyping = time.Minute

	// keptFor is how long a kept session stays open without a call, as one of ptyctl's does.
	// For example: a script fails before its "ptyctl kill", and the session still ends a day later.
	keptFor = 24 * time.Hour
)
