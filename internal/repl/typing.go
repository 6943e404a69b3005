package repl

import (
	"context"
	"fmt"
	"strings"

	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

const (
	eraseLine = "\x15" // Ctrl+U
	quoteNext = "\x16" // Ctrl+V
)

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
		return drive.Failure(fmt.Errorf("%s was not sent, because the program would take its control character for a key; "+
			"write that as an escape", r.records.Quote(line)))
	case hasTab:
		return r.typeTabs(ctx, prompt, line)
	}
	return r.paste(ctx, line)
}

// isControlKey reports whether a character other than tab acts as a key, outside paste brackets.
func isControlKey(c rune) bool {
	isControl := c < ' ' || c == '\x7f'
	return isControl && c != '\t'
}

func (r *run) paste(ctx context.Context, text string) error {
	return r.session.Send(ctx, session.Sending{SkipPauses: true}, session.Paste(text))
}

// typeTabs sends a line with tabs, outside paste brackets. A line editor may take a tab for
// completion, so the echo is checked after each. They go one at a time, because a second would bring up a list.
func (r *run) typeTabs(ctx context.Context, prompt, line string) error {
	pieces := strings.Split(line, "\t")
	sent := ""
	for i := 1; i < len(pieces); i++ {
		next := strings.Join(pieces[:i+1], "\t")
		if err := r.paste(ctx, next[len(sent):]); err != nil {
			return err
		}
		sent = next
		r.session.AwaitReaction(ctx)
		at, err := r.session.AwaitPrompt(ctx, anyPrompt)
		if err != nil {
			return err
		}
		echoIsOff := at.Before == prompt && strings.TrimSpace(sent) != ""
		if !echoIsOff && !isEcho(at.Before, prompt+sent, r.Size.Cols) {
			return r.quoteTabs(ctx, prompt, line)
		}
	}
	return nil
}

// quoteTabs writes the line anew, with Ctrl+V before each tab.
func (r *run) quoteTabs(ctx context.Context, prompt, line string) error {
	if err := r.paste(ctx, eraseLine+strings.ReplaceAll(line, "\t", quoteNext+"\t")); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxEcho, r.tabRefused(line))
	defer cancel()
	_, err := r.session.AwaitPrompt(ctx, func(c session.Cursor) bool { return isEcho(c.Before, prompt+line, r.Size.Cols) })
	return err
}

// pasteTabs checks the echo of a paste, because Python 3.13.0 completes at a tab even within the brackets.
func (r *run) pasteTabs(ctx context.Context, text string) error {
	first := r.session.Cursor().Line
	if err := r.paste(ctx, text); err != nil {
		return err
	}
	r.session.AwaitReaction(ctx)
	if _, err := r.session.AwaitPrompt(ctx, anyPrompt); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxEcho, r.tabRefused(text))
	defer cancel()
	for !r.showsPaste(text, first) {
		if err := r.session.Sleep(ctx, echoPoll); err != nil {
			return err
		}
	}
	return nil
}

// showsPaste reports whether the lines from first to the cursor's have the tabs of a paste.
// Of one that is taller than the screen, zsh shows the end. Readline shows the start, and piles the rest on the last row.
func (r *run) showsPaste(text string, first int) bool {
	sent := strings.Split(text, "\n")
	height := r.session.Cursor().Line - first + 1
	if r.showsTabs(sent, first+height-len(sent)) {
		return true
	}
	return height > 1 && height < len(sent) && r.showsTabs(sent[:height-1], first)
}

// showsTabs compares lines with those from first on, as far as they are on the screen. An editor may redo the indentation.
func (r *run) showsTabs(sent []string, first int) bool {
	ok := true
	isTop := true // of the screen
	r.session.Lines(func(line match.Line) {
		i := line.Number - first
		isCropped := isTop && i > 0 // zsh draws ">...." over it
		isTop = false
		if i < 0 || i >= len(sent) || isCropped {
			return
		}
		ok = ok && endsInEcho(line.Text, strings.Trim(sent[i], " \t"), r.Size.Cols)
	})
	return ok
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
// In the first case more may follow, because the cursor passes the text when a tab is drawn one column wide.
func isEcho(shown, text string, cols int) bool {
	return strings.HasPrefix(shown, text) || shown == expandTabs(text, cols) || shown == strings.ReplaceAll(text, "\t", "^I")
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
