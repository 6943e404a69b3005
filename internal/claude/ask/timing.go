package ask

import "time"

const (
	// lookEvery is how often the transcript is read while the screen stands still. No event tells of its growth.
	lookEvery = 50 * time.Millisecond
	// parseEvery is the least time between two readings of the screen.
	parseEvery = 10 * time.Millisecond

	// panelSettles is how long a command's output must stand still. Panels fill in some rows late.
	panelSettles = 500 * time.Millisecond
	// closedSettles is how long the screen must stand still for the transcript alone to end the turn.
	closedSettles = time.Second
	// maxBehind is how long a transcript that has the prompt may take over the rest, on a very busy machine.
	maxBehind = 10 * time.Second
	// maxUnplaced is how long a screen that cannot be placed may stand still, with no work reported.
	maxUnplaced = 5 * time.Second
	// maxUnsent is how long the input box may stand still before the prompt shows. A SessionStart hook holds it back.
	maxUnsent = time.Minute

	// maxLeaving is how long Claude Code may take over its SessionEnd hooks. It has a shorter limit of its own by default.
	maxLeaving = time.Minute
)
