package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/screen"
)

// A Session runs single commands in a program that stays open, for ptyctl exec, and keeps
// the lines that the program prints between those commands, for ptyctl read.
type Session struct {
	run
	turn chan struct{} // holds a value during Exec
	// commandPrefix starts each command line that a message suggests.
	commandPrefix string
	// writes is the count of inputs at the end of the last command, and outcome is how that command ended.
	writes  int
	outcome history
}

// NewSession returns a session that keeps up to maxUnread lines for Read. Call Configure, and then Attach.
func NewSession(id string, size screen.Size, maxUnread int) *Session {
	s := &Session{turn: make(chan struct{}, 1), commandPrefix: "ptyctl -s " + id}
	s.answersNothing = true
	s.output = &output{out: io.Discard, ignoresWriteErrors: true}
	s.prompts = newPrompts(nil, s.notice)
	s.stream = newStream(s.output, size, nil)
	s.stream.unread = &unread{scratch: newScratch(size), maxLines: maxUnread + size.Rows}
	s.stream.stray = s.stream.unread.addLine
	return s
}

// Configure sets the options with which the program must be started.
func (s *Session) Configure(opts *drive.Options) {
	s.configure(&opts.Options)
}

// Attach gives the session its program.
func (s *Session) Attach(driver *drive.Driver, records *drive.Records) {
	s.driver, s.terminal, s.records = driver, driver.Terminal, records
}

// A Command is one call of Exec.
type Command struct {
	Text string
	// Prompt and Status are as in Options. Timeout must be positive, and includes the wait for the prompt before the command.
	Prompt  *regexp.Regexp
	Status  string
	Timeout time.Duration
	// NoStatus means that the command's exit status is not wanted.
	NoStatus bool
	Output   io.Writer
	Notice   func(message string)
}

// ErrNeedsStatus means that a command was not sent, because there is no way to learn its exit status.
var ErrNeedsStatus = errors.New("nothing was sent, because the program cannot be identified, as behind ssh; " +
	"give --status with a command that prints the last exit status, such as 'echo $?', or --no-status")

var errFullScreen = errors.New("nothing was sent, because a full-screen program is running; use type, press and screenshot")

// Exec waits for the prompt, sends a command, and writes its output. status is nil if there is no exit status,
// as in a REPL. If the command does not finish, the error is a *drive.Unfinished, and the command keeps running.
func (s *Session) Exec(ctx context.Context, c Command) (status *int, err error) {
	limited, cancel := context.WithTimeoutCause(ctx, c.Timeout, drive.ErrTimeout)
	defer cancel()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-limited.Done():
		return nil, s.driver.Explain(context.Cause(limited), "another exec to finish", c.Timeout)
	}
	ctx, stop := s.driver.UntilRuleFails(ctx)
	defer stop()
	if err = s.driver.RuleFailure(); err != nil {
		return nil, s.driver.Explain(err, "", 0)
	}
	s.begin(c)
	deadline, _ := limited.Deadline()
	s.Timeout = max(time.Until(deadline), time.Millisecond)
	err = s.withTimeout(ctx, func(ctx context.Context) (err error) {
		status, err = s.exec(ctx, c)
		return err
	})
	writeErr := s.end(err)
	if errors.Is(err, live.ErrEnded) {
		err = drive.Failure(s.endedError())
	}
	explained := s.driver.Explain(cmp.Or(s.driver.RuleFailure(), err, writeErr), s.pending, c.Timeout)
	toAnswer := fmt.Sprintf("answer with %[1]s type --enter TEXT, cancel with %[1]s press Ctrl+C, or leave a pager with %[1]s press q", s.commandPrefix)
	drive.AddAdvice(explained, s.prompts.advice(err, toAnswer))
	return status, explained
}

func (s *Session) endedError() error {
	if condition := s.terminal.Condition(); condition.HasEnded {
		return fmt.Errorf("the program %s; start it again with %s restart", condition, s.commandPrefix)
	}
	return errors.New("the session was restarted or killed")
}

func (s *Session) begin(c Command) {
	s.Options = Options{Prompt: c.Prompt}
	s.showNotice = c.Notice
	s.output.redirect(c.Output)
	s.terminal.With(func(shown live.Screen) {
		s.Size = shown.Size()
		if fmt.Sprint(c.Prompt) != fmt.Sprint(s.prompts.re) {
			s.prompts = newPrompts(c.Prompt, s.notice)
		}
	})
}

// end writes the output so far of an unfinished command. Later output is kept for Read.
func (s *Session) end(cause error) error {
	s.terminal.With(func(shown live.Screen) {
		if s.isRunning {
			s.writes, s.outcome = shown.Writes(), outcomeOf(cause)
		}
		s.isRunning = false
	})
	err := s.finishOutput(cause, s.terminal.Listening())
	s.output.redirect(io.Discard)
	return err
}

func outcomeOf(cause error) history {
	switch {
	case cause == nil:
		return finished
	case errors.Is(cause, errIncomplete):
		return incomplete
	}
	return unfinished
}

func (s *Session) exec(ctx context.Context, c Command) (status *int, err error) {
	s.pending = "the prompt, so nothing was sent"
	wasRunning := s.outcome == unfinished
	if wasRunning {
		s.pending = "the previous command to finish, so nothing was sent"
	}
	if err := s.awaitReady(ctx); err != nil {
		return nil, err
	}
	if _, isKnown := s.statusCommand(); !isKnown && c.Status == "" && !c.NoStatus {
		return nil, ErrNeedsStatus
	}
	s.terminal.With(func(live.Screen) { s.isRunning = true })
	if s.stream.restartUnread(wasRunning) {
		s.notice("the previous command printed more output after its exec had ended; run " + s.commandPrefix + " read now to see that output")
	}
	label := "the command " + s.records.Quote(c.Text)
	s.pending = fmt.Sprintf("the prompt %s after %s, which is still running", s.prompts.describe(), label)
	err = s.runEntered(ctx, 1, label, c.Text+"\n") // a blank line closes a block, and is sent only if a block is open
	if errors.Is(err, live.ErrEnded) && s.terminal.Condition().HasEnded {
		return new(s.terminal.Condition().Status), nil
	}
	if err != nil {
		return nil, err
	}
	if s.prompts.last.isContinuation {
		return nil, drive.Failure(fmt.Errorf("%s %w; discard it with %s press Ctrl+C", label, errIncomplete, s.commandPrefix))
	}
	own, _ := s.statusCommand()
	if s.Status = cmp.Or(c.Status, own); s.Status == "" || c.NoStatus {
		return nil, nil
	}
	number, err := s.askStatus(ctx, label)
	return &number, err
}

// awaitReady waits until the program is at an empty prompt, whatever has been typed into it since the last command.
func (s *Session) awaitReady(ctx context.Context) (err error) {
	since := s.outcome
	if live.Get(s.terminal, live.Screen.Writes) != s.writes {
		since = typedInto
	}
	if live.Get(s.terminal, live.Screen.Shown).Alternate {
		return drive.Failure(errFullScreen)
	}
	wait.Reaction(ctx, s.terminal)
	s.atPrompt, err = wait.Prompt(ctx, s.terminal, func(at state.Snapshot) string {
		if at.Alternate {
			return "a full-screen program is running"
		}
		return s.stream.pollPrompt(func(now progress) (shownPrompt, bool) { return s.prompts.findReady(at, now, since) })
	})
	if err == nil && s.atPrompt.Alternate {
		return drive.Failure(errFullScreen)
	}
	return err
}

// These commands print the last exit status and then exit with it, so that the user's next command can still read it.
const (
	posixStatusCommand = `(set -- $?; echo $1; exit $1) && :` // the && keeps set -e and an ERR trap from reacting
	otherStatusCommand = `/bin/sh -c 'echo $0; exit $0' $status`
)

// statusCommands has the command for each shell that does not understand posixStatusCommand.
var statusCommands = map[string]string{
	"fish": otherStatusCommand, "csh": otherStatusCommand, "tcsh": otherStatusCommand, "nu": "print $env.LAST_EXIT_CODE",
}

var posixShells = []string{"sh", "bash", "dash", "ash", "ksh", "zsh", "busybox"}

// statusCommand returns the command that prints the last exit status, or "" for a REPL, which has none.
func (s *Session) statusCommand() (command string, isKnown bool) {
	name := s.terminal.Program().Foreground().Name
	switch {
	case statusCommands[name] != "":
		return statusCommands[name], true
	case s.atPrompt.MayRelay || name == "":
		return "", false
	case s.terminal.Program().IsShell():
		return posixStatusCommand, true
	}
	// A shell without job control is indistinguishable from a script that has a prompt.
	return "", !slices.Contains(posixShells, name) || !state.IsShellPrompt(s.prompts.last.text)
}

// Read returns the lines that have been finished since the last Read or Exec, and how many older lines were dropped.
func (s *Session) Read(ctx context.Context) (text string, dropped int) {
	_ = s.terminal.Observe(ctx, live.WakeOnOutput, func(o state.Observation) bool { return !o.Writing }) // ctx only bounds this wait
	_, hasEnded := s.terminal.ExitStatus()
	if hasEnded {
		select {
		case <-s.terminal.Drained():
		case <-ctx.Done():
		}
	}
	return s.stream.takeUnread(hasEnded)
}
