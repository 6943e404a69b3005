package repl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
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
		r.records.Notice(fmt.Sprintf("stdin ended at the prompt %q, not %q; if that asks for more, the last command has not run",
			last.text, first.text))
	}
	return nil
}

// leave ends the program as a person would, so that it can save its work. It fails if the program does.
func (r *run) leave(ctx context.Context) error {
	r.pending = "the program to end after Ctrl+D"
	r.stream.leavePrompt(ignoring, live.Get(r.terminal, live.Screen.Size))
	// A shell ends with the status of its last command, which is no failure of its own.
	isShell := r.driver.Session.IsShell()
	err := r.withTimeout(ctx, r.endInput)
	status, ended := r.terminal.ExitStatus()
	isShell = isShell || r.atPrompt.MayRelay && r.looksLikeShell()
	const lostLink = 255 // as ssh says it
	switch {
	case err != nil && !errors.Is(err, live.ErrEnded):
		return err
	case !ended || status == 0:
		return nil
	case isShell && r.Status == "" && status != lostLink && !r.terminal.Condition().HasCrashed():
		r.records.Notice(fmt.Sprintf("the shell has ended with status %d, as after a command that has failed; --status stops at those", status))
		return nil
	}
	return &drive.Unfinished{
		Message: fmt.Sprintf("the program %s after Ctrl+D", r.terminal.Condition()),
		Status:  status,
		Screen:  r.driver.ScreenExcerpt(),
	}
}

// looksLikeShell goes by the prompt, or by the word with which bash leaves.
func (r *run) looksLikeShell() bool {
	saysGoodbye := func(line string) bool {
		return line == "exit" || line == "logout" || strings.HasSuffix(line, " exit") || strings.HasSuffix(line, " logout")
	}
	lines := r.driver.ScreenExcerpt()
	return state.IsShellPrompt(r.prompts.last.text) || slices.ContainsFunc(lines[max(len(lines)-2, 0):], saysGoodbye)
}

// endInput presses Ctrl+D for as long as that leads on: out of a nested shell, or past "Do you really want to exit?".
// It returns nil if the program stays, and else live.ErrEnded.
func (r *run) endInput(ctx context.Context) error {
	const presses = 3
	ctrlD, _ := keys.Parse("Ctrl+D")
	var asked string
	for range presses {
		before := live.Get(r.terminal, live.Screen.Cursor)
		isUnmoved := func(at state.Snapshot) bool {
			return at.Line == before.Line && strings.TrimSuffix(at.Before, "^D") == before.Before
		}
		if err := r.press(ctx, ctrlD); err != nil {
			return err
		}
		at, err := r.awaitIdleWhere(ctx, "it stays after Ctrl+D", func(at state.Snapshot) bool {
			if isUnmoved(at) {
				return at.IsInPlainRead() || at.Idle >= bannerPause
			}
			return r.prompts.mayBeUp(at) || state.WordingOf(at.Before) != state.Plain
		})
		_, isQuestion := errors.AsType[*state.NeedsInput](err)
		wording := state.WordingOf(at.Before)
		isAsking := isQuestion || wording != state.Plain
		switch {
		case err != nil && !isQuestion:
			return err
		case wording >= state.Name: // it has logged out
			return nil
		case isAsking && (at.Before == asked || !isAboutLeaving(at.Before)):
			return &state.NeedsInput{Question: strings.TrimSpace(at.Before)}
		case isAsking:
			asked = at.Before
		case isUnmoved(at) && at.IsInPlainRead():
			return nil
		case isUnmoved(at):
			return r.awaitLife(ctx)
		}
	}
	return nil
}

// isAboutLeaving reports whether a question only asks to confirm the end of input, so that Ctrl+D answers it.
func isAboutLeaving(question string) bool {
	return strings.Contains(question, "exit") || strings.Contains(question, "Quit")
}

// awaitLife tells a program that has ignored Ctrl+D from one that is saving in silence: only the first answers Enter with a prompt.
func (r *run) awaitLife(ctx context.Context) error {
	if err := r.press(ctx, keys.Enter); err != nil {
		return err
	}
	_, err := r.awaitIdleWhere(ctx, "it prompts again", func(at state.Snapshot) bool { return !at.IsAnswered && r.prompts.mayBeUp(at) })
	return err
}

func (r *run) press(ctx context.Context, key keys.Key) error {
	return r.driver.Keyboard.Send(ctx, input.Sending{SkipPauses: true}, input.Key(key))
}
