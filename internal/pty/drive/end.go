package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/live"
)

// LastWrite is how long the reader has to read the remaining output, once the run has timed out or been cancelled.
const LastWrite = 2 * time.Second

// An Ending says how End treats the program and its output. The zero value is the default.
type Ending struct {
	// ExitTimeout, if set, is how long the program has to exit after SIGTERM, before it is sent SIGHUP.
	ExitTimeout time.Duration
	// Grace is the time between SIGHUP and SIGKILL. Nil means child.DefaultGrace.
	Grace *time.Duration
	// WarnsOfDaemons is for a tool that has --keep-daemons.
	WarnsOfDaemons bool
	// Flush, if set, completes the caller's output after the program's last byte has been written.
	Flush func() error

	// Pending is what the run was waiting for, and Timeout is its limit. Messages name both.
	Pending string
	Timeout time.Duration
}

// End is the last part of every run. It freezes the screen, stops the rules, stops the program, waits for the output
// to be written, and returns the error to report. cause is the error that has ended the run, or nil.
// Once ctx has ended, End waits no longer than LastWrite for the reader of the output.
func (d *Driver) End(ctx context.Context, cause error, how Ending) error {
	d.Terminal.EndCapture()
	d.rules.finish()
	cause = cmp.Or(d.RuleFailure(), cause)
	if cause != nil {
		d.atEnd = new(d.Terminal.Condition())
	}
	stopErr := d.stop(ctx, how)
	isStalled, writeErr := d.drain(ctx, how.Flush)
	// A failed write ends the capture, so that failure is the cause of a wait's live.ErrEnded.
	if writeErr != nil && (!isFailure(cause) || errors.Is(cause, live.ErrEnded)) {
		cause = writeErr
	}
	err := d.Explain(cause, how.Pending, how.Timeout)
	if unfinished, ok := errors.AsType[*Unfinished](err); ok && isStalled {
		unfinished.Message += "; the reader of the output had stopped reading"
	}
	if err != nil && stopErr != nil {
		return fmt.Errorf("%s; %w", err.Error(), stopErr)
	}
	return cmp.Or(err, stopErr)
}

// stop terminates the program's processes, and warns if it killed daemons or had to use SIGKILL.
func (d *Driver) stop(ctx context.Context, how Ending) (err error) {
	grace := child.DefaultGrace
	if how.Grace != nil {
		grace = child.Grace{Handling: *how.Grace, Ignoring: *how.Grace}
	}
	var stopped child.Stopped
	_, hasExited := d.Terminal.Status()
	switch {
	case hasExited && d.keepsDaemons:
		d.Session.Release()
	case how.ExitTimeout > 0:
		stopped, err = d.Session.Dismiss(ctx, how.ExitTimeout, grace)
	default:
		stopped, err = d.Session.Stop(grace)
	}
	if hasExited && how.WarnsOfDaemons && len(stopped.Daemons) > 0 {
		d.records.Warn("killed the processes that the program left running: " + strings.Join(stopped.Daemons, ", ") + "; --keep-daemons leaves daemons running")
		stopped.Killed = slices.DeleteFunc(stopped.Killed, func(name string) bool { return slices.Contains(stopped.Daemons, name) })
	}
	if len(stopped.Killed) > 0 {
		d.records.Warn("killed the processes that did not exit after SIGHUP, so their work may be lost: " + strings.Join(stopped.Killed, ", "))
	}
	return err
}

// drain waits until all output has been written. isStalled means that drain gave up waiting for the reader.
func (d *Driver) drain(ctx context.Context, flush func() error) (isStalled bool, err error) {
	written := make(chan error, 1)
	go func() { // if the reader never reads again, this goroutine lasts until the process exits
		<-d.Terminal.Drained()
		err := d.Terminal.OutputErr()
		if flush != nil {
			err = cmp.Or(err, flush())
		}
		written <- err
	}()
	select {
	case err := <-written:
		return false, err
	case <-ctx.Done():
	}
	select {
	case err := <-written:
		return false, err
	case <-time.After(LastWrite):
		return true, context.Cause(ctx)
	}
}

// AddAdvice appends advice to the message of an Unfinished error that has none yet. It leaves other errors as they are.
func AddAdvice(err error, advice string) {
	if unfinished, ok := errors.AsType[*Unfinished](err); ok && advice != "" && !unfinished.hasAdvice {
		unfinished.Message += "; " + advice
		unfinished.hasAdvice = true
	}
}
