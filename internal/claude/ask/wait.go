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

// awaitEnd polls at each frame, and at least every pollEvery, until the turn has ended. With an error, it returns noEnding.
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
			if r.reportsStop(status) { // a status report precedes the frame that it describes
				r.terminal.AwaitReportedScreen(ctx)
				status = r.terminal.Report()
			}
		}
		if status.State == screen.Working && r.Watch == nil && !r.LeaveBackground && len(r.plugin.Requests()) == 0 {
			_, reason = decide(facts{status: status}) // nothing else can end the turn, so nothing else is read
			continue
		}

		start := time.Now()
		r.refresh(ctx)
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
		// Parsing a long screen is slow, so leave Claude Code at least as much time to draw.
		pause(ctx, max(parseEvery, time.Since(start)))
	}
}

// poll waits for the frame after seen, but at most for pollEvery, because no event reports changes to files.
func (r *run) poll(ctx context.Context, seen int) int {
	ctx, cancel := context.WithTimeout(ctx, pollEvery)
	defer cancel()
	return r.terminal.AwaitChange(ctx, seen)
}

// withReason adds to a timeout error the reason why the wait was not over.
func withReason(err error, reason string) error {
	if reason == "" || !errors.Is(err, drive.ErrTimeout) {
		return err
	}
	return fmt.Errorf("%w (%s)", err, reason)
}

// reportsStop reports whether the status says that Claude Code has stopped working.
// TurnEnded is not set for a turn that a key has stopped, because the status becomes idle with no work reported since that key.
func (r *run) reportsStop(status state.Report) bool {
	stoppedByKey := r.Await && status.State == screen.Idle
	return status.TurnEnded || stoppedByKey
}

// refresh reads the screen and the transcript, and finds the pending call.
func (r *run) refresh(ctx context.Context) {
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

// pollUntil refreshes at each frame until isDone returns true, and reports whether that happened within the limit.
func (r *run) pollUntil(ctx context.Context, limit time.Duration, isDone func() bool) (bool, error) {
	start := time.Now()
	for frame := 0; ; {
		r.refresh(ctx)
		if err := r.interruption(ctx); err != nil {
			return false, err
		}
		if isDone() {
			return true, nil
		}
		if time.Since(start) >= limit {
			return false, nil
		}
		frame = r.poll(ctx, frame)
	}
}

// interruption returns the error that ends every wait, or nil.
func (r *run) interruption(ctx context.Context) error {
	return cmp.Or(context.Cause(ctx), r.terminal.Failure())
}

// hasStarted reports whether Claude Code has drawn something, and is waiting for input in raw mode.
func (r *run) hasStarted() bool { return r.view.text != "" && r.terminal.Listening() }

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
