package repl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

const (
	eraseLine = "\x15" // Ctrl+U
	quoteNext = "\x16" // Ctrl+V

	// maxFarLine is the longest line that Linux keeps in canonical mode.
	maxFarLine = 4095
)

// removeIndent erases what an editor has put after a continuation prompt, and returns what is then before the cursor.
//
//	>>> if x:
//	...     █
func (r *run) removeIndent(ctx context.Context) (prompt string, err error) {
	before := r.session.Cursor().Before
	mayBeIndented := r.standing.Raw && strings.HasSuffix(before, "  ") && continuation.MatchString(before)
	shape := shapeOf(strings.TrimSpace(before))
	if !mayBeIndented || shape == r.keepsIndent {
		return before, nil
	}
	ctrlU, _ := keys.Parse("Ctrl+U")
	if err := r.press(ctx, ctrlU); err != nil {
		return "", err
	}
	at, err := r.awaitStanding(ctx, "it has dealt with Ctrl+U", func(at session.Standing) bool {
		isErased := at.Before != before && strings.TrimSpace(at.Before) != ""
		return isErased || at.IsSeen || at.Calm >= ignoredKey
	})
	if at.Before == before {
		r.keepsIndent = shape
	}
	return at.Before, err
}

// typeLine puts a line after the prompt, without Enter. It fails if the line cannot arrive as it is.
func (r *run) typeLine(ctx context.Context, prompt, line string) error {
	if line == "" {
		return nil
	}
	bracketed := r.session.Modes().BracketedPaste
	hasTab := strings.Contains(line, "\t")
	switch {
	case bracketed && hasTab:
		return r.pasteTabs(ctx, line)
	case !bracketed && strings.ContainsFunc(line, isControlKey):
		return r.notSent(line, "the program would take its control character for a key; write that as an escape")
	case !bracketed && r.standing.MayRelay && len(line) > maxFarLine:
		return r.notSent(line, fmt.Sprintf("a far terminal may cut a line of over %d bytes and still echo it; split it", maxFarLine))
	case hasTab:
		return r.typeTabs(ctx, prompt, line)
	}
	_, err := r.paste(ctx, line)
	return err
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
func (r *run) paste(ctx context.Context, text string) (session.Echo, error) {
	input := session.Paste(text)
	if r.TypeDelay > 0 && !strings.ContainsFunc(text, unicode.IsControl) {
		input = session.Text(text)
	}
	if err := r.session.Send(ctx, session.Sending{SkipPauses: true, Checked: true, TypeDelay: r.TypeDelay}, input); err != nil {
		return session.Echo{}, err
	}
	back, err := r.session.AwaitEcho(ctx)
	r.lacksEcho = back.IsAbsent
	return back, err
}

// typeTabs sends a line with tabs, outside paste brackets. A line editor may take a tab for
// completion, so the echo is checked after each. They go one at a time, because a second would bring up a list.
func (r *run) typeTabs(ctx context.Context, prompt, line string) error {
	pieces := strings.Split(line, "\t")
	sent := ""
	for i := 1; i < len(pieces); i++ {
		next := strings.Join(pieces[:i+1], "\t")
		back, err := r.paste(ctx, next[len(sent):])
		if err != nil && !errors.Is(err, session.ErrNotEchoed) {
			return err
		}
		sent = next
		at, err := r.awaitRest(ctx)
		if err != nil {
			return err
		}
		if !back.IsAbsent && !isEcho(at.Before, prompt+sent, r.Size.Cols) {
			return r.quoteTabs(ctx, prompt, line)
		}
	}
	return nil
}

// awaitRest returns when the program has dealt with what has been typed.
func (r *run) awaitRest(ctx context.Context) (session.Standing, error) {
	r.session.AwaitReaction(ctx)
	return r.awaitStanding(ctx, "it has dealt with the text", func(session.Standing) bool { return true })
}

// quoteTabs writes the line anew, with Ctrl+V before each tab.
func (r *run) quoteTabs(ctx context.Context, prompt, line string) error {
	quoted := session.Paste(eraseLine + strings.ReplaceAll(line, "\t", quoteNext+"\t"))
	if err := r.session.Send(ctx, session.Sending{SkipPauses: true}, quoted); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxEcho, r.tabRefused(line))
	defer cancel()
	_, err := r.awaitStanding(ctx, "it has echoed the tabs", func(at session.Standing) bool {
		return isEcho(at.Before, prompt+line, r.Size.Cols)
	})
	if _, isQuestion := errors.AsType[*session.Question](err); isQuestion {
		return r.tabRefused(line)
	}
	return err
}

// pasteTabs checks the tabs of a paste, because Python 3.13.0 completes at one even within the brackets.
func (r *run) pasteTabs(ctx context.Context, text string) error {
	back, err := r.paste(ctx, text)
	if err != nil || back.IsAbsent {
		return err
	}
	if _, err := r.awaitRest(ctx); err != nil {
		return err
	}
	if !r.showsPaste(back.Lines(), strings.Split(text, "\n")) {
		return r.tabRefused(text)
	}
	return nil
}

// showsPaste reports whether the lines that are shown have the tabs of those that were sent. Of a paste that is
// taller than the screen, zsh shows the end, and draws ">...." over its first line. Readline shows the start, and piles the rest on the last row.
func (r *run) showsPaste(shown, sent []string) bool {
	if len(shown) >= len(sent) {
		return r.showsTabs(shown[len(shown)-len(sent):], sent)
	}
	whole := len(shown) - 1
	return r.showsTabs(shown[1:], sent[len(sent)-whole:]) || r.showsTabs(shown[:whole], sent[:whole])
}

// showsTabs compares as many lines of each. An editor may redo the indentation.
func (r *run) showsTabs(shown, sent []string) bool {
	return slices.EqualFunc(shown, sent, func(shown, sent string) bool {
		return endsInEcho(shown, strings.Trim(sent, " \t"), r.Size.Cols)
	})
}

// endsInEcho reports whether shown is some prompt, and then the text. It takes a text without tabs on trust.
func endsInEcho(shown, text string, cols int) bool {
	head, _, hasTab := strings.Cut(text, "\t")
	if !hasTab {
		return true
	}
	shown = strings.TrimRight(shown, " \t")
	for i := range shown {
		if strings.HasPrefix(shown[i:], head) && isEcho(shown, shown[:i]+text, cols) {
			return true
		}
	}
	return false
}

func (r *run) tabRefused(text string) error {
	return drive.Failure(fmt.Errorf("%s was not entered, because the program takes its tab for a key; "+
		"write that as spaces or an escape", r.records.Quote(text)))
}

// isEcho reports whether shown is text, with each tab drawn as itself, as ^I, or as spaces up to the next tab stop.
func isEcho(shown, text string, cols int) bool {
	return shown == text || shown == expandTabs(text, cols) || shown == strings.ReplaceAll(text, "\t", "^I")
}

// expandTabs turns each tab into spaces up to the next tab stop, in a line that wraps at cols.
func expandTabs(text string, cols int) string {
	const tabStop = 8
	var spaced strings.Builder
	width := 0
	for piece := range strings.SplitAfterSeq(text, "\t") {
		piece, hasTab := strings.CutSuffix(piece, "\t")
		if hasTab {
			column := (width + screen.Width(piece)) % cols
			piece += strings.Repeat(" ", tabStop-column%tabStop)
		}
		spaced.WriteString(piece)
		width += screen.Width(piece)
	}
	return spaced.String()
}
