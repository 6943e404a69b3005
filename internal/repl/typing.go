package repl

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/input"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/pty/wait"
)

const (
	eraseLine = "\x15" // Ctrl+U
	quoteNext = "\x16" // Ctrl+V

	// maxRemoteLine is the longest line that Linux keeps in canonical mode.
	maxRemoteLine = 4095
)

// removeIndent erases what an editor has put after a continuation prompt, and returns what is then before the cursor.
//
//	>>> if x:
//	...     █
func (r *run) removeIndent(ctx context.Context) (prompt string, err error) {
	before := live.Get(r.terminal, live.Screen.Cursor).Before
	mayBeIndented := r.atPrompt.Raw && strings.HasSuffix(before, "  ") && state.IsContinuation(before)
	shape := shapeOf(strings.TrimSpace(before))
	if !mayBeIndented || shape == r.keepsIndent {
		return before, nil
	}
	if err := r.press(ctx, "Ctrl+U"); err != nil {
		return "", err
	}
	at, err := r.awaitIdleWhere(ctx, "the program has processed Ctrl+U", func(at state.Snapshot) bool {
		isErased := at.Before != before && strings.TrimSpace(at.Before) != ""
		return isErased || at.IsSeen() || at.Idle >= bannerPause
	})
	if at.Before == before {
		r.keepsIndent = shape
	}
	return at.Before, err
}

// typeLine types a line at the prompt, without Enter. It fails if the line cannot reach the program unchanged.
func (r *run) typeLine(ctx context.Context, prompt, line string) error {
	if line == "" {
		return nil
	}
	bracketed := live.Get(r.terminal, live.Screen.Modes).BracketedPaste
	hasTab := strings.Contains(line, "\t")
	switch {
	case bracketed && hasTab:
		return r.pasteTabs(ctx, line)
	case !bracketed && strings.ContainsFunc(line, isControlKey):
		return r.notSent(line, "the program would treat its control character as a key press; write the character as an escape sequence")
	case !bracketed && r.atPrompt.MayRelay && len(line) > maxRemoteLine:
		return r.notSent(line, fmt.Sprintf("a remote terminal may cut a line of over %d bytes and still echo the whole line; split the line", maxRemoteLine))
	case hasTab:
		return r.typeTabs(ctx, prompt, line)
	}
	return r.paste(ctx, line)
}

func (r *run) notSent(line, reason string) error {
	return drive.Failure(fmt.Errorf("%s was not sent, because %s", r.records.Quote(line), reason))
}

// isControlKey reports whether a character other than tab acts as a key, outside paste brackets.
func isControlKey(c rune) bool {
	isControl := c < ' ' || c == '\x7f'
	return isControl && c != '\t'
}

// paste sends text, and waits for its echo.
func (r *run) paste(ctx context.Context, text string) (err error) {
	typed := input.Paste(text)
	if r.TypeDelay > 0 && !strings.ContainsFunc(text, unicode.IsControl) {
		typed = input.Text(text)
	}
	if err := r.driver.Keyboard.Send(ctx, input.Sending{SkipPauses: true, TypeDelay: r.TypeDelay}, typed); err != nil {
		return err
	}
	r.lacksEcho, err = wait.Echo(ctx, r.terminal)
	return err
}

// typeTabs sends a line with tabs, without bracketed paste. A line editor may treat a tab as completion, so the
// echo is checked after each tab. Tabs are sent one at a time, because a second tab would list the completions.
func (r *run) typeTabs(ctx context.Context, prompt, line string) error {
	pieces := strings.Split(line, "\t")
	sent := ""
	for i := 1; i < len(pieces); i++ {
		next := strings.Join(pieces[:i+1], "\t")
		err := r.paste(ctx, next[len(sent):])
		if err != nil && !errors.Is(err, echo.ErrLostKeys) {
			return err
		}
		sent = next
		at, err := r.awaitProcessed(ctx)
		if err != nil {
			return err
		}
		if !r.lacksEcho && !echo.ShowsTabs(at.Before, prompt+sent, r.Size.Cols) {
			return r.quoteTabs(ctx, prompt, line)
		}
	}
	return nil
}

// awaitProcessed waits until the program has processed the typed text.
func (r *run) awaitProcessed(ctx context.Context) (state.Snapshot, error) {
	wait.Reaction(ctx, r.terminal)
	return r.awaitIdleWhere(ctx, "the program has processed the text", func(state.Snapshot) bool { return true })
}

// quoteTabs writes the line again, with Ctrl+V before each tab.
func (r *run) quoteTabs(ctx context.Context, prompt, line string) error {
	quoted := input.Paste(eraseLine + strings.ReplaceAll(line, "\t", quoteNext+"\t"))
	if err := r.driver.Keyboard.Send(ctx, input.Sending{SkipPauses: true}, quoted); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, echo.LongTimeout, r.tabRefused(line))
	defer cancel()
	_, err := r.awaitIdleWhere(ctx, "the program has echoed the tabs", func(at state.Snapshot) bool {
		return echo.ShowsTabs(at.Before, prompt+line, r.Size.Cols)
	})
	if _, isQuestion := errors.AsType[*state.NeedsInput](err); isQuestion {
		return r.tabRefused(line)
	}
	return err
}

// pasteTabs pastes text and checks the echo of its tabs, because Python 3.13.0 completes at a tab even in a bracketed paste.
func (r *run) pasteTabs(ctx context.Context, text string) error {
	err := r.paste(ctx, text)
	if err != nil || r.lacksEcho {
		return err
	}
	if _, err := r.awaitProcessed(ctx); err != nil {
		return err
	}
	lines := live.Get(r.terminal, func(s live.Screen) []string { return s.Echo().Lines(s.ForEcho()) })
	if !echo.ShowsPastedTabs(lines, strings.Split(text, "\n"), r.Size.Cols) {
		return r.tabRefused(text)
	}
	return nil
}

func (r *run) tabRefused(text string) error {
	return drive.Failure(fmt.Errorf("%s was not entered, because the program treats its tab as a key press; "+
		"write the tab as spaces or as an escape sequence", r.records.Quote(text)))
}
