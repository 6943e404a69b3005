package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
	"terminal-capture/internal/vt/keys"
)

var errFalsePrompt = errors.New("the program went on printing after text that looked like its prompt, " +
	"so an output is incomplete; give a --prompt that no output matches")

var errIncomplete = errors.New("is incomplete, so its last statement has not run")

// runCommand sends one command, and writes its record. If the command makes the program exit, the output
// counts as complete, and the error is live.ErrEnded.
func (r *run) runCommand(ctx context.Context, number int, command string) error {
	label := fmt.Sprintf("command %d (%s)", number, r.records.Quote(command))
	r.pending = fmt.Sprintf("the prompt %s after %s", r.prompts.describe(), label)
	err := r.withTimeout(ctx, func(ctx context.Context) error { return r.runEntered(ctx, len(r.Steps)+number, label, command) })
	switch {
	case errors.Is(err, live.ErrEnded):
		var how ending
		if status, ended := r.terminal.ExitStatus(); ended && r.Status != "" {
			how.status = &status
		}
		return cmp.Or(r.output.finish(how), err)
	case err != nil:
		return err
	case r.Records && r.prompts.last.isContinuation && isPythons(r.prompts.first.text):
		// The check is limited to Python, because other programs can show a continuation prompt after a
		// complete command, as psql does after a block comment.
		return drive.Failure(fmt.Errorf("%s %w; send the whole statement as one command, and end a block with a newline before the NUL", label, errIncomplete))
	case r.Status == "" || r.prompts.last.isContinuation:
		return r.output.finish(ending{})
	}
	status, err := r.askStatus(ctx, label)
	if err != nil {
		return err
	}
	return cmp.Or(r.output.finish(ending{status: &status}), r.checkStatus(label, status))
}

// runEntered begins a command's record, and enters the command as a step of the trace. It leaves the record open.
func (r *run) runEntered(ctx context.Context, step int, label, command string) error {
	r.output.begin(command)
	err := r.driver.Traced(ctx, step, action.New("line", command), func(ctx context.Context) error { return r.enterCommand(ctx, command, nil) })
	switch {
	case errors.Is(err, live.ErrEnded):
		<-r.terminal.Drained()
		if hasContinued := r.stream.stop(shownPrompt{isMissing: true}); hasContinued {
			err = drive.Failure(errFalsePrompt)
		}
		return cmp.Or(r.terminal.OutputErr(), err)
	case errors.Is(err, echo.ErrLostKeys):
		return drive.Failure(fmt.Errorf("%s: %w", label, err))
	}
	return err
}

// enterCommand enters a command's lines, and emits the output, to reply if that is set. Several lines are sent as one
// paste if the program supports that. Otherwise each line is sent when the program waits again, whatever its prompt.
//
// Trailing blank lines close a block, as Python needs, and are sent only until the primary prompt returns. In a
// paste they would put the output on the echo's last line, and at gdb's prompt they would repeat the command.
//
//	>>> for i in 1, 2:
//	...     print(i)
//	... █
func (r *run) enterCommand(ctx context.Context, command string, reply *strings.Builder) error {
	text, blanks := cutBlankLines(command)
	lines := []string{text}
	if !r.takesSeveralLines(text) {
		lines = strings.Split(text, "\n")
	}
	textLines := len(lines)
	lines = append(lines, blanks...)
	promptBefore := r.prompts.last.text
	for i, line := range lines {
		moreText := i < textLines-1
		isLast := i == len(lines)-1
		if err := r.enterLine(ctx, line, reply); err != nil {
			return err
		}
		isPrompt, err := r.awaitPrompt(ctx, func(at state.Snapshot) bool {
			if r.answersNothing || !moreText { // a blank line would accept a question's default
				hasSameModes := at.Raw == r.atPrompt.Raw && at.TakesPastes == r.atPrompt.TakesPastes
				return !isLast && state.IsContinuation(at.Before) && asksForMore(at) && hasSameModes
			}
			mayAskSecret := at.HidesInput() && !r.prompts.mayBeUp(at) || state.WordingOf(at.Before) == state.Password
			return !mayAskSecret && (asksForMore(at) || at.IsInPlainRead())
		})
		if err != nil {
			return err
		}
		if r.stream.hasContinued() {
			return drive.Failure(errFalsePrompt)
		}
		if fault := cmp.Or(r.stream.fault(), r.prompts.fault); fault != "" {
			return drive.Failure(fmt.Errorf("%s %s", r.records.Quote(text), fault))
		}
		if r.stream.hasRewritten() {
			r.notice(r.records.Quote(command) + " has redrawn lines that had been written, so they appear twice; use --format json to get them once")
		}
		if r.stream.hasRepaired() {
			r.notice("the output of " + r.records.Quote(command) + " is not valid UTF-8, so some bytes were read as Latin-1; pipe it through base64 to keep them")
		}
		last := r.prompts.last
		isComplete := !last.isContinuation && (r.Prompt == nil || r.answersNothing || shapeOf(last.text) == shapeOf(promptBefore))
		if isPrompt && isComplete && !moreText {
			break
		}
	}
	return nil
}

// takesSeveralLines reports whether text can be sent as one paste. Readline delivers a paste as a single
// line, which a shell splits again, but gdb and the dot commands of sqlite3 do not.
func (r *run) takesSeveralLines(text string) bool {
	if !strings.Contains(text, "\n") {
		return true
	}
	takesOneLine := r.atPrompt.HasLineEditor && !r.terminal.Program().IsShell() || oneLinePrompt.MatchString(r.prompts.last.text)
	return live.Get(r.terminal, live.Screen.Modes).BracketedPaste && !takesOneLine
}

// asksForMore reports whether the unrecognised text before the cursor is a prompt for the command's next line.
func asksForMore(at state.Snapshot) bool {
	isSure := at.IsInPlainRead() || at.Idle >= bannerPause || state.IsContinuation(at.Before) && strings.HasSuffix(at.Before, " ")
	return isSure && strings.TrimSpace(at.Before) != ""
}

// awaitPrompt waits until the program is back at a prompt, or at other text that takesNextLine accepts.
func (r *run) awaitPrompt(ctx context.Context, takesNextLine func(state.Snapshot) bool) (isPrompt bool, err error) {
	r.atPrompt, err = wait.Prompt(ctx, r.terminal, func(at state.Snapshot) string {
		return r.stream.pollPrompt(func(now progress) (found shownPrompt, isFound bool) {
			if now.isBackInEditor(at) {
				// Wait for silence, not for idleness: a busy background process can keep the program from becoming idle.
				// A wrong decision here only fails the command.
				found = shownPrompt{text: at.Before, isRefusal: true, reason: "the program has returned the command to its line editor"}
				return found, at.Silent >= bannerPause
			}
			if found, isPrompt = r.prompts.find(at, now); isPrompt {
				return r.prompts.accept(found, at), true
			}
			hasReacted := now.hasReacted || at.IsInPlainRead()
			found = shownPrompt{text: at.Before, isContinuation: true, reason: "the program waits for the command's next line"}
			return found, hasReacted && takesNextLine(at)
		})
	})
	return isPrompt, err
}

// awaitIdleWhere waits until the program is idle in a state that isWanted accepts. reason is for the trace.
func (r *run) awaitIdleWhere(ctx context.Context, reason string, isWanted func(state.Snapshot) bool) (state.Snapshot, error) {
	return wait.Prompt(ctx, r.terminal, func(at state.Snapshot) string {
		if isWanted(at) {
			return reason
		}
		return ""
	})
}

// cutBlankLines splits the trailing blank lines from a command. The first line always counts as text.
func cutBlankLines(command string) (text string, blanks []string) {
	lines := strings.Split(command, "\n")
	n := len(lines)
	for n > 1 && strings.TrimSpace(lines[n-1]) == "" {
		n--
	}
	return strings.Join(lines[:n], "\n"), lines[n:]
}

// enterLine types a line, waits for its echo, and presses Enter.
func (r *run) enterLine(ctx context.Context, line string, reply *strings.Builder) error {
	r.stream.leavePrompt(typing, live.Get(r.terminal, live.Screen.Size))
	prompt, err := r.removeIndent(ctx)
	if err != nil {
		return err
	}
	if err := r.typeLine(ctx, prompt, line); err != nil {
		return err
	}
	if r.stream.hasContinuedDuring(echo.Sent{Prompt: prompt, Text: line}) {
		return drive.Failure(errFalsePrompt)
	}
	if r.Prompt == nil && r.lacksEcho && state.MayAskSecret(prompt) {
		return r.notSent(line, "the program does not echo input, and may be asking for a password; answer the question with a rule, or give --prompt")
	}
	e := echo.Sent{
		FillsRow:   live.Get(r.terminal, live.Screen.Shown).Cursor.Col == 0 && line != "",
		Prompt:     prompt,
		Text:       line,
		IsHidden:   r.lacksEcho || r.atPrompt.HidesInput(),
		IsLocal:    !r.atPrompt.MayRelay,
		HidesEnter: r.atPrompt.HidesInput(),
		InEditor:   live.Get(r.terminal, live.Screen.Modes).BracketedPaste,
	}
	expectOutput := func() { r.stream.expect(e, r.prompts.upper, reply) }
	return r.driver.Keyboard.Send(ctx, input.Sending{SkipPauses: true, BeforeWrite: expectOutput}, input.Key(keys.Enter))
}
