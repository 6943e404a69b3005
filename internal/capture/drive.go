package capture

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

// errIdle ends the wait for --until when --idle comes first.
var errIdle = errors.New("idle")

// drive runs the steps, and then waits for the end.
func (r *run) drive(ctx context.Context) (status int, err error) {
	stage := action.Stage{Session: r.session, Masks: r.Masks, Resize: func(size screen.Size) error {
		return errors.Join(r.recorder.resize(size), r.session.Resize(size))
	}}
	if r.Warmup > 0 {
		r.session.SkipStart()
	}
	unsent := false
	for i, step := range r.Steps {
		if r.OptionalSteps && ctx.Err() != nil {
			break
		}
		r.pending = fmt.Sprintf("step %d (%v)", i+1, step)
		pause := r.StepDelay
		if i == 0 {
			pause = r.Warmup
		}
		if pause > 0 {
			err = r.session.Sleep(ctx, pause)
		}
		if err == nil {
			err = step.Run(ctx, stage)
		}
		switch ended := errors.Is(err, session.ErrEnded); {
		case r.OptionalSteps && (ended || ctx.Err() != nil):
			err = nil
		case ended && !step.Waits:
			if !unsent {
				r.Notice("the program ended before " + r.pending)
			}
			unsent, err = true, nil
		case err != nil:
			return 0, err
		}
	}
	if r.Until != nil {
		r.pending = r.Until.String()
		return 0, r.awaitUntil(ctx, stage)
	}
	r.pending = "the program to end"
	return r.awaitEnd(ctx)
}

func (r *run) awaitUntil(ctx context.Context, stage action.Stage) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if r.Idle != nil && *r.Idle > 0 {
		go func() { // ends with ctx
			if r.idle(ctx) == nil {
				cancel(errIdle)
			}
		}()
	}
	err := r.Until.Run(ctx, stage)
	if errors.Is(err, errIdle) {
		r.Notice(fmt.Sprintf("--idle ended the capture before %v was met", r.Until))
		return nil
	}
	return err
}

// idle returns when the program has been silent for --idle, or by default has finished its turn.
func (r *run) idle(ctx context.Context) error {
	if len(r.Steps) == 0 {
		if err := r.session.Sleep(ctx, r.Warmup); err != nil {
			return err
		}
	}
	switch {
	case r.Idle == nil:
		reported, err := r.session.AwaitTurnEnd(ctx, DefaultIdle)
		if err == nil && !reported {
			r.Notice(fmt.Sprintf("ended after %v of silence, with the program still running; see --idle and --until", DefaultIdle))
		}
		return err
	case *r.Idle > 0:
		return r.session.AwaitSilence(ctx, *r.Idle)
	}
	select {
	case <-r.session.Ended():
		return session.ErrEnded
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (r *run) awaitEnd(ctx context.Context) (status int, err error) {
	err = r.idle(ctx)
	if status, exited := r.session.Status(); errors.Is(err, session.ErrEnded) && exited {
		return status, nil
	}
	return 0, err
}

// LastLines returns as much of a screen's text as explains a failure: its last lines that are not blank.
func LastLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			lines = append(lines, strings.TrimRight(fmt.Sprintf("%.*s", shownWidth, line), " "))
		}
	}
	return lines[max(len(lines)-shownLines, 0):]
}
