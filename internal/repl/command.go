package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/keys"
)

// runCommand sends one command, and writes its output. If the command ends the
// program, its output is complete, and the error is session.ErrEnded.
func (r *run) runCommand(ctx context.Context, number int, command string) error {
	r.pending = fmt.Sprintf("the prompt %s after command %d (%s); if it is another, give both with --prompt",
		r.prompt.describe(), number, r.records.Quote(command))
	err := r.driver.Traced(ctx, number, action.New("line", command), func(ctx context.Context) error {
		return r.withTimeout(ctx, func(ctx context.Context) error { return r.enterCommand(ctx, command) })
	})
	if !errors.Is(err, session.ErrEnded) {
		return err
	}
	<-r.session.Drained()
	writeErr := cmp.Or(r.session.OutputErr(), r.output.finish(r.session, nil, true))
	return cmp.Or(writeErr, err)
}

// enterCommand enters a command's lines, and writes its output. Several lines go as one paste where
// the program takes that. Otherwise each goes when the program waits again, whatever its prompt.
//
// Blank lines at the end go only until the prompt is back, to close a block, as Python needs. In a
// paste they would put the output on the echo's last line, and at gdb's prompt they repeat the command.
//
//	>>> for i in 1, 2:
//	...     print(i)
//	... █
func (r *run) enterCommand(ctx context.Context, command string) error {
	text, blanks := cutBlankLines(command)
	lines := []string{text}
	if !r.session.Modes().BracketedPaste {
		lines = strings.Split(text, "\n")
	}
	textLines := len(lines)
	lines = append(lines, blanks...)
	promptBefore := r.prompt.last
	r.output.begin(command)
	for i, line := range lines {
		moreText := i < textLines-1
		isLast := i == len(lines)-1
		entered, err := r.enterLine(ctx, line)
		if err != nil {
			return err
		}
		at, err := r.session.AwaitPrompt(ctx, func(c session.Cursor) bool {
			_, atPrompt := r.prompt.find(c.Before)
			asksForMore := !isLast && strings.TrimSpace(c.Before) != ""
			takesNextLine := atPrompt || asksForMore || moreText
			return c != entered && takesNextLine
		})
		if err != nil {
			return err
		}
		start, atPrompt := r.prompt.find(at.Before)
		if atPrompt {
			r.prompt.last = at.Before[start:]
		}
		if r.output.raw.usedAlternate() {
			return drive.Failure(fmt.Errorf("%s drew on the alternate screen, which is not output; "+
				"turn off its pager, or use ptycap", r.records.Quote(command)))
		}
		end := r.endOfOutput(at, start)
		promptIsBack := !moreText && atPrompt && r.prompt.last == promptBefore
		if isLast || promptIsBack {
			return r.output.finish(r.session, &end, true)
		}
		r.output.addScreen(r.session, &end)
	}
	return nil
}

// cutBlankLines splits the blank lines at its end from a command. The first line is always text.
func cutBlankLines(command string) (text string, blanks []string) {
	lines := strings.Split(command, "\n")
	n := len(lines)
	for n > 1 && strings.TrimSpace(lines[n-1]) == "" {
		n--
	}
	return strings.Join(lines[:n], "\n"), lines[n:]
}

// enterLine sends a line, and returns where the cursor was just before its Enter.
func (r *run) enterLine(ctx context.Context, line string) (session.Cursor, error) {
	prompt := r.session.Cursor()
	entered := prompt
	if err := r.typeLine(ctx, prompt.Before, line); err != nil {
		return entered, err
	}
	expectOutput := func(c session.Cursor) {
		entered = c
		r.output.expect(echo{prompt: prompt.Before, cursor: c, sent: line})
	}
	err := r.session.Send(ctx, session.Sending{SkipPauses: true, BeforeWrite: expectOutput}, session.Key(keys.Enter))
	return entered, err
}

// endOfOutput returns where a prompt begins, given that its last line begins at the offset
// start in the cursor's. It has lines above that only if the first prompt had as many.
// Here the output ends after the "b":
//
//	$ printf b
//	b~/src
//	$ █
func (r *run) endOfOutput(at session.Cursor, start int) session.Cursor {
	end := session.Cursor{Line: at.Line, Before: at.Before[:start]}
	above, top := r.output.raw.promptAbove()
	if above == 0 || above != r.prompt.linesAbove {
		return end
	}
	r.session.Lines(func(line match.Line) {
		if line.Number != at.Line-above {
			return
		}
		text := strings.TrimRight(line.Text, " ")
		if output, found := strings.CutSuffix(text, top); found {
			end = session.Cursor{Line: line.Number, Before: output}
		}
	})
	return end
}
