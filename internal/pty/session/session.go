// Package session starts a program on a pseudo-terminal, joins it to a live terminal and a keyboard, and stops it.
//
// Callers read the screen through [Session.Terminal], wait on it with package wait, and type with [Session.Keyboard].
package session

import (
	"context"
	"io"
	"syscall"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/secret"
	"terminal-capture/internal/pty/wait"
)

// Options configure a session.
type Options struct {
	child.Spec
	// These fields are as in live.Options.
	Scrollback     int
	Output         io.Writer
	Unwatched      bool
	KeepsEveryLine bool
	Triggers       []live.Trigger
	// Input configures the keyboard. Its Secrets may be nil.
	Input input.Options
}

// A Session is one program, with its screen and its keyboard. Its methods may be called concurrently.
type Session struct {
	Terminal *live.Terminal
	Keyboard *input.Keyboard
	program  live.Program
}

// Start runs the program. The caller must call Stop.
func Start(opts Options) (*Session, error) {
	program, err := child.Start(opts.Spec)
	if err != nil {
		return nil, err
	}
	return open(program, opts), nil
}

func open(program live.Program, opts Options) *Session {
	if opts.Input.Secrets == nil {
		opts.Input.Secrets = new(secret.Set)
	}
	terminal := live.Open(program, live.Options{
		Size:           opts.Size,
		Scrollback:     opts.Scrollback,
		IsPiped:        opts.Piped,
		Output:         opts.Output,
		Unwatched:      opts.Unwatched,
		KeepsEveryLine: opts.KeepsEveryLine,
		Triggers:       opts.Triggers,
		Secrets:        opts.Input.Secrets,
	})
	return &Session{Terminal: terminal, Keyboard: input.New(terminal, opts.Input), program: program}
}

// Stop ends the capture, and then kills the program and its descendants. The order matters, because a program may
// erase its screen as it exits.
func (s *Session) Stop(grace child.Grace) (child.Stopped, error) {
	s.Terminal.NoteStop()
	s.Terminal.EndCapture()
	return s.program.Stop(grace)
}

// Release is Stop for a program that has exited by itself. Processes that survive the hang-up keep running.
func (s *Session) Release() {
	s.Terminal.EndCapture()
	s.program.Release()
}

// Dismiss is Stop for a program that has work to do before it exits. It asks the program's process group to exit, and
// waits up to timeout before it kills anything, so that the processes which the program starts meanwhile can finish.
func (s *Session) Dismiss(ctx context.Context, timeout time.Duration, grace child.Grace) (child.Stopped, error) {
	s.Terminal.EndCapture()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	s.program.AskToEnd(ctx)
	return s.program.Stop(grace)
}

// Signal sends a signal to the terminal's foreground job, once the job has started and has reacted to the last input.
// For waits, the signal counts as input.
func (s *Session) Signal(ctx context.Context, signal syscall.Signal) error {
	if err := wait.Settled(ctx, s.Terminal); err != nil {
		return err
	}
	return live.Get(s.Terminal, func(shown live.Screen) error {
		if shown.HasEnded() {
			return live.ErrEnded
		}
		shown.Checkpoint()
		shown.NoteEvent()
		return s.program.Signal(signal)
	})
}
