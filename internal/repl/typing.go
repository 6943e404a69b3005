package repl

import (
	"context"
	"fmt"
	"strings"
	"time"

	"terminal-capture/internal/capture"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/vt/screen"
)

const (
	eraseLine = "\x15" // Ctrl+U
	quoteNext = "\x16" // Ctrl+V

	// maxEcho is how long a line with tabs gets to show as it was sent.
	maxEcho      = 5 * time.Second
	betweenLooks = 50 * time.Millisecond
)

// write puts a line after the prompt, without Enter. Outside paste brackets, a control character is a key.
func (r *run) write(ctx context.Context, prompt, line string) error {
	isKey := func(c rune) bool { return c < ' ' && c != '\t' || c == '\x7f' }
	switch {
	case line == "":
		return nil
	case r.session.Modes().BracketedPaste && strings.Contains(line, "\t"):
		return r.pasteTabs(ctx, line)
	case r.session.Modes().BracketedPaste:
	case strings.ContainsFunc(line, isKey):
		return capture.Failure(fmt.Errorf("%.60q was not sent, because the program would take its control character for a key; write that as an escape", line))
	case strings.Contains(line, "\t"):
		return r.writeTabs(ctx, prompt, line)
	}
	return r.paste(ctx, line)
}

func (r *run) paste(ctx context.Context, text string) error {
	return r.session.Send(ctx, session.Sending{Brisk: true}, session.Paste(text))
}

// writeTabs checks the echo after each tab, since a line editor may take
// it for completion. One at a time, because a second would bring up a list.
func (r *run) writeTabs(ctx context.Context, prompt, line string) error {
	pieces, sent := strings.Split(line, "\t"), ""
	for i := 1; i < len(pieces); i++ {
		next := strings.Join(pieces[:i+1], "\t")
		if err := r.paste(ctx, next[len(sent):]); err != nil {
			return err
		}
		sent = next
		r.session.AwaitReaction(ctx)
		at, err := r.session.AwaitPrompt(ctx, func(session.Cursor) bool { return true })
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
	ctx, cancel := context.WithTimeoutCause(ctx, maxEcho, tabRefused(line))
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
	_, err := r.session.AwaitPrompt(ctx, func(session.Cursor) bool { return true })
	ctx, cancel := context.WithTimeoutCause(ctx, maxEcho, tabRefused(text))
	defer cancel()
	for err == nil && !r.showsPaste(text, first) {
		err = r.session.Sleep(ctx, betweenLooks)
	}
	return err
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
	ok, isTop := true, true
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
	shown = strings.TrimRight(session.WithBlanks(shown), " \t")
	for i := range shown {
		if strings.HasPrefix(shown[i:], head) && isEcho(shown, shown[:i]+text, cols) {
			return true
		}
	}
	return false
}

func tabRefused(text string) error {
	return capture.Failure(fmt.Errorf("%.60q was not entered, because the program takes its tab for a key; write that as spaces or an escape", text))
}

// isEcho reports whether shown is text, with each tab drawn as itself, as ^I, or as spaces up to the next tab stop.
// In the first case more may follow, because the cursor passes the text when a tab is drawn one column wide.
func isEcho(shown, text string, cols int) bool {
	const tabStop = 8
	shown, text = session.WithBlanks(shown), session.WithBlanks(text)
	var spaced strings.Builder
	width := 0
	for piece := range strings.SplitAfterSeq(text, "\t") {
		piece, hasTab := strings.CutSuffix(piece, "\t")
		if hasTab {
			piece += strings.Repeat(" ", tabStop-(width+screen.Width(piece))%cols%tabStop)
		}
		spaced.WriteString(piece)
		width += screen.Width(piece)
	}
	return strings.HasPrefix(shown, text) || shown == spaced.String() || shown == strings.ReplaceAll(text, "\t", "^I")
}
