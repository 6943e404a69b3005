package ask

import (
	"cmp"
	"context"
	"time"

	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// A runStatus is a run, with what Claude Code has reported at one moment.
type runStatus struct {
	*run
	session.Progress
	// sinceReport is the time since Claude Code last reported anything.
	sinceReport time.Duration
}

// awaitEnd looks at each frame, and at least every pollEvery, until the turn has ended. With an error, it returns noEnding.
func (r *run) awaitEnd(ctx context.Context) (ending, error) {
	o := runStatus{run: r}
	frame := 0
	reportedAt := time.Now()
	for {
		poll, cancel := context.WithTimeout(ctx, pollEvery)
		frame = r.terminal.AwaitChange(poll, frame)
		cancel()
		if err := r.interruption(ctx); err != nil {
			return noEnding, err
		}

		reportsBefore := o.Reports
		o.Progress = r.terminal.Progress()
		if o.Reports != reportsBefore {
			reportedAt = time.Now()
			if o.reportsStop() { // the report comes before the frame that it is about
				r.terminal.AwaitReportedScreen(ctx)
				o.Progress = r.terminal.Progress()
			}
		}
		o.sinceReport = time.Since(reportedAt)
		if o.State == screen.Working && r.Watch == nil {
			continue
		}

		start := time.Now()
		if end, err := o.look(ctx); end != noEnding || err != nil {
			return end, err
		}
		// On a long screen, reading it must leave Claude Code the time to draw it.
		pause(ctx, max(parseEvery, time.Since(start)))
	}
}

// reportsStop reports whether the status says that Claude Code has stopped working.
// A turn that a key has stopped goes idle with no work reported since that key, so TurnEnded is not set for it.
func (o runStatus) reportsStop() bool {
	stoppedByKey := o.Await && o.State == screen.Idle
	return o.TurnEnded || stoppedByKey
}

// look reads the screen and the transcript, and returns the ending. If the turn goes on, it tells Watch.
func (o runStatus) look(ctx context.Context) (ending, error) {
	o.view.read(ctx, o.terminal)
	o.readTranscript()
	if end := o.ending(); end != noEnding {
		return end, nil
	}
	if o.offerMayHideQuestion() {
		if err := o.declineOffer(ctx); err != nil {
			return noEnding, err
		}
	}
	if o.Watch == nil {
		return noEnding, nil
	}
	return noEnding, o.Watch(Update{
		Shown:  o.view.followed,
		Styled: o.State == screen.Working && o.view.hasColours(),
		Turn:   o.candidates.only(),
	})
}

// interruption returns why there can be no more waiting, or nil.
func (r *run) interruption(ctx context.Context) error {
	return cmp.Or(context.Cause(ctx), r.terminal.Failure())
}

// hasStarted reports whether Claude Code has drawn something, and listens to its terminal.
func (r *run) hasStarted() bool { return r.view.text != "" && r.terminal.Listening() }

// pause sleeps for d, or until ctx ends.
func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
