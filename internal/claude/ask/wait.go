package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// awaitEnd looks at each frame, and at least every pollEvery, until the turn has ended. With an error, it returns noEnding.
func (r *run) awaitEnd(ctx context.Context) (ending, error) {
	var status state.Report
	var end ending
	var reason string
	frame := 0
	reportedAt := time.Now()
	for {
		frame = r.poll(ctx, frame)
		if err := r.interruption(ctx); err != nil {
			return noEnding, withReason(err, reason)
		}
		if err := r.decideRequests(ctx); err != nil {
			return noEnding, err
		}

		reportsBefore := status.Reports
		status = r.terminal.Report()
		if status.Reports != reportsBefore {
			reportedAt = time.Now()
			if r.reportsStop(status) { // the report comes before the frame that it is about
				r.terminal.AwaitReportedScreen(ctx)
				status = r.terminal.Report()
			}
		}
		if status.State == screen.Working && r.Watch == nil && !r.LeaveBackground && len(r.plugin.Requests()) == 0 {
			_, reason = decide(facts{status: status}) // nothing else can end the turn, so nothing else is read
			continue
		}

		start := time.Now()
		r.look(ctx)
		if hasTried, err := r.acceptTrust(ctx); err != nil {
			return noEnding, err
		} else if hasTried {
			continue
		}
		end, reason = decide(r.gather(status, time.Since(reportedAt)))
		if end == turnEnded {
			hasWoken, err := r.awaitStopHooks(ctx)
			if err != nil {
				return noEnding, withReason(err, "a Stop hook is running in the background")
			}
			if hasWoken {
				continue
			}
		}
		if r.refusal = r.blockedByMode(); r.refusal != nil {
			return notSent, nil
		}
		if end != noEnding {
			return end, nil
		}
		if err := r.tellWatch(status); err != nil {
			return noEnding, err
		}
		// On a long screen, reading it must leave Claude Code the time to draw it.
		pause(ctx, max(parseEvery, time.Since(start)))
	}
}

// poll waits for the frame after seen, or for pollEvery, because no event tells of a change in a file.
func (r *run) poll(ctx context.Context, seen int) int {
	ctx, cancel := context.WithTimeout(ctx, pollEvery)
	defer cancel()
	return r.terminal.AwaitChange(ctx, seen)
}

// withReason adds to a timeout why the wait was not over.
func withReason(err error, reason string) error {
	if reason == "" || !errors.Is(err, drive.ErrTimeout) {
		return err
	}
	return fmt.Errorf("%w (%s)", err, reason)
}

// reportsStop reports whether the status says that Claude Code has stopped working.
// A turn that a key has stopped goes idle with no work reported since that key, so TurnEnded is not set for it.
func (r *run) reportsStop(status state.Report) bool {
	stoppedByKey := r.Await && status.State == screen.Idle
	return status.TurnEnded || stoppedByKey
}

// look reads the screen and the transcript, and finds the pending call.
func (r *run) look(ctx context.Context) {
	r.view.read(ctx, r.terminal)
	r.readTranscript()
	r.findPending()
}

// tellWatch passes a turn that has not ended to Options.Watch.
func (r *run) tellWatch(status state.Report) error {
	if r.Watch == nil {
		return nil
	}
	return r.Watch(Update{
		Shown:  r.view.followed,
		Styled: status.State == screen.Working && r.view.hasColours(),
		Turn:   r.candidates.only(),
	})
}

// lookUntil looks at each frame until isMet, and reports whether that was within the limit.
func (r *run) lookUntil(ctx context.Context, limit time.Duration, isMet func() bool) (bool, error) {
	start := time.Now()
	for frame := 0; ; {
		r.look(ctx)
		if err := r.interruption(ctx); err != nil {
			return false, err
		}
		if isMet() {
			return true, nil
		}
		if time.Since(start) >= limit {
			return false, nil
		}
		frame = r.poll(ctx, frame)
	}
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
