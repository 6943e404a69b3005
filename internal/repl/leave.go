package repl

import (
	"context"
	"errors"
	"fmt"

	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/keys"
)

// checkLastPrompt fails if the input has ended in the middle of a command:
//
//	sh> if true; then
//	> █
func (r *run) checkLastPrompt() error {
	first, last := r.prompts.first, r.prompts.last
	if last.isContinuation {
		return drive.Failure(fmt.Errorf("stdin ended at the continuation prompt %q, so the last command has not run; "+
			"complete it, as with a blank line or a semicolon", last.text))
	}
	if r.Prompt != nil && shapeOf(last.text) != shapeOf(first.text) {
		r.notice(fmt.Sprintf("stdin ended at the prompt %q, not %q; if that asks for more, the last command has not run",
			last.text, first.text))
	}
	return nil
}

// leave ends the program as a person would, so that it can save its work. It fails if the program does.
func (r *run) leave(ctx context.Context) error {
	r.pending = "the program to end after Ctrl+D"
	r.stream.leavePrompt(ignoring, r.session.Size())
	// A shell ends with the status of its last command, which is no failure of its own.
	isShell := r.session.IsShell() || r.standing.MayRelay && shellSign.MatchString(r.prompts.first.text+r.prompts.last.text)
	err := r.withTimeout(ctx, r.endInput)
	status, ended := r.session.ExitStatus()
	const lostLink = 255 // as ssh says it
	switch {
	case err != nil && !errors.Is(err, session.ErrEnded):
		return err
	case !ended || status == 0:
		return nil
	case isShell && r.Status == "" && status != lostLink && !r.session.Condition().HasCrashed():
		r.notice(fmt.Sprintf("the shell has ended with status %d, as after a command that has failed; --status stops at those", status))
		return nil
	}
	return &drive.Unfinished{
		Message: fmt.Sprintf("the program %s after Ctrl+D", r.session.Condition()),
		Status:  status,
		Screen:  r.driver.Cause(),
	}
}

// endInput presses Ctrl+D for as long as that leads on: out of a nested shell, or past "Do you really want to exit?".
// It returns nil if the program stays, and else session.ErrEnded.
func (r *run) endInput(ctx context.Context) error {
	const presses = 3
	ctrlD, _ := keys.Parse("Ctrl+D")
	for range presses {
		before := r.session.Cursor()
		if err := r.press(ctx, ctrlD); err != nil {
			return err
		}
		at, err := r.session.AwaitPrompt(ctx, func(at session.Standing) bool {
			if at.Cursor == before {
				return at.OnlyReads || at.Calm >= ignoredKey
			}
			return r.prompts.mayBeUp(at) || session.WordingOf(at.Before) != session.Plain
		})
		_, isQuestion := errors.AsType[*session.Question](err)
		switch {
		case err != nil && !isQuestion:
			return err
		case session.WordingOf(at.Before) >= session.Name: // it has logged out
			return nil
		case at.Cursor == before && at.OnlyReads:
			return nil
		case at.Cursor == before:
			return r.awaitLife(ctx)
		}
	}
	return nil
}

// awaitLife tells a program that has ignored Ctrl+D from one that is saving in silence: only the first answers Enter with a prompt.
func (r *run) awaitLife(ctx context.Context) error {
	if err := r.press(ctx, keys.Enter); err != nil {
		return err
	}
	_, err := r.session.AwaitPrompt(ctx, func(at session.Standing) bool { return !at.IsAnswered && r.prompts.mayBeUp(at) })
	return err
}

func (r *run) press(ctx context.Context, key keys.Key) error {
	return r.session.Send(ctx, session.Sending{SkipPauses: true}, session.Key(key))
}
