package repl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/keys"
)

// checkLastPrompt fails if the input has ended in the middle of a command:
//
//	sh> if true; then
//	> █
func (r *run) checkLastPrompt() error {
	first, last := r.prompts.first, r.prompts.last
	isUnlikeFirst := r.Prompt != nil && state.PromptSign(last.text) == "" && state.PromptSign(first.text) != ""
	if last.isContinuation || isUnlikeFirst {
		return drive.Failure(fmt.Errorf("stdin ended at the continuation prompt %q, so the last command has not run; "+
			"complete it, as with a blank line or a semicolon, or end stdin with the program's command to exit", last.text))
	}
	return nil
}

// leave exits the program with Ctrl+D, so that the program can save its work. It fails if the exit status is not 0.
func (r *run) leave(ctx context.Context) error {
	r.pending = "the program to end after Ctrl+D"
	r.stream.leavePrompt(leaving, live.Get(r.terminal, live.Screen.Size))
	err := r.withTimeout(ctx, r.endInput)
	status, ended := r.terminal.ExitStatus()
	if ended {
		<-r.terminal.Drained()
	}
	hasClosedLink := func(line string) bool { return strings.HasSuffix(line, "Connection closed by foreign host.") } // telnet then exits 1
	switch {
	case err != nil && !errors.Is(err, live.ErrEnded):
		return err
	case r.stream.hasContinuedAtEnd(ended):
		return drive.Failure(errFalsePrompt)
	case !ended:
		r.notice("the program did not exit at Ctrl+D, so it was sent SIGHUP; if the program must save its work, end stdin with its command to exit")
		return nil
	case status == 0 || r.atPrompt.MayRelay && slices.ContainsFunc(r.driver.ScreenExcerpt(), hasClosedLink):
		return nil
	}
	return &drive.Unfinished{
		Message: fmt.Sprintf("the program %s after Ctrl+D, perhaps because an earlier command failed", r.terminal.Condition()),
		Status:  status,
		Screen:  r.driver.ScreenExcerpt(),
	}
}

// endInput repeats Ctrl+D while that makes progress: out of a nested shell, or past "Do you really want to exit?". It returns
// live.ErrEnded if the program exits, and nil if it keeps running. It never presses Enter, which repeats a command in U-Boot.
func (r *run) endInput(ctx context.Context) error {
	const presses = 3
	var asked string
	for range presses {
		before := live.Get(r.terminal, live.Screen.Cursor)
		isUnmoved := func(at state.Snapshot) bool {
			return at.Line == before.Line && strings.TrimSuffix(at.Before, "^D") == before.Before
		}
		if err := r.press(ctx, "Ctrl+D"); err != nil {
			return err
		}
		at, err := r.awaitIdleWhere(ctx, "the program is still running after Ctrl+D", func(at state.Snapshot) bool {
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
		case wording >= state.Name: // a login prompt, so the shell has logged out
			return nil
		case isAsking && (at.Before == asked || !isAboutLeaving(at.Before)):
			return &state.NeedsInput{Question: strings.TrimSpace(at.Before)}
		case isAsking:
			asked = at.Before
		case isUnmoved(at) && !at.IsInPlainRead():
			return r.awaitSaving(ctx, at)
		case isUnmoved(at):
			return nil
		}
	}
	return nil
}

// isAboutLeaving reports whether a text only concerns the end of input, as "Do you really want to exit?" does.
func isAboutLeaving(text string) bool {
	return strings.Contains(text, "exit") || strings.Contains(text, "Quit") || strings.Contains(text, "logout")
}

// awaitSaving waits for a program that may have read end of file and be silently saving its work. The evidence is a terminal
// in canonical mode. A remote terminal in that mode echoes Ctrl+E as ^E, whereas a line editor stays at the end of the line.
func (r *run) awaitSaving(ctx context.Context, at state.Snapshot) error {
	isCanonical := !at.Raw && child.DeliversEOF()
	if at.MayRelay {
		if err := r.press(ctx, "Ctrl+E"); err != nil {
			return err
		}
		echoed, err := r.awaitIdleWhere(ctx, "the program has processed Ctrl+E", func(now state.Snapshot) bool {
			return now.Cursor != at.Cursor || now.Idle >= state.SlowReaction
		})
		if err != nil {
			return err
		}
		isCanonical = echoed.Cursor != at.Cursor
		at = echoed
	}
	if !isCanonical {
		return nil
	}
	_, err := wait.Prompt(ctx, r.terminal, func(now state.Snapshot) string {
		if now.Cursor != at.Cursor && r.prompts.mayBeUp(now) {
			return "the program prompts again"
		}
		return ""
	})
	return err
}

func (r *run) press(ctx context.Context, name string) error {
	key, _ := keys.Parse(name) // the names are constants
	return r.driver.Keyboard.Send(ctx, input.Sending{SkipPauses: true}, input.Key(key))
}
