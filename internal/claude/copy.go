package claude

import (
	"strconv"
	"strings"
	"unicode"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/row"
)

// CopySteps returns a ptycap script that has Claude Code send the Markdown of
// its answer by OSC 52. Its first wait is met when ExpectsCopy is true, and
// each key waits for the screen that it is meant for.
func CopySteps() string {
	enter := "send " + strconv.Quote("\r")
	steps := []string{
		"wait-regex " + layout.BeforeCopy,
		"paste " + layout.CopyCommand,
		"wait-regex " + layout.TypedCopy,
		enter,
		"wait-regex " + layout.CopyPicker,
		enter,
	}
	return strings.Join(steps, "\n") + "\n"
}

// ExpectsCopy reports whether CopySteps is about to fetch the answer. An answer
// of one row is not worth the time, because its styles give its Markdown.
func (c *Conversation) ExpectsCopy() bool {
	e := c.last()
	if e == nil || c.clipboard() != "" {
		return false
	}
	isAnswered := e.hasEndLine && e.endsWithMessage && !e.awaitsTasks
	takesKeys := c.screen.Dialog == nil || c.screen.Dialog.IsCopyPicker()
	return isAnswered && takesKeys && e.lastMessage().lastHeight > 1
}

// clipboard returns what was copied, if that was after the last exchange.
func (c *Conversation) clipboard() string {
	if c.command == nil || !c.command[0].IsCopy() {
		return ""
	}
	return c.screen.Clipboard
}

// useClipboard replaces the answer with the copied text, if that can be its source.
func (c *Conversation) useClipboard(r *Report) {
	copied := c.clipboard()
	if copied == "" || !mayBeSource(copied, r.Result) {
		return
	}
	r.Result = copied
	r.Source = FromClipboard
	answer := row.LastIndex(r.Turns, func(t Turn) bool { return t.Role == RoleAssistant })
	r.Turns[answer].Text = copied
}

// mayBeSource reports whether copied can be the source of the text that is shown: it has all its letters, in order.
func mayBeSource(copied, shown string) bool {
	for _, letter := range letters(shown) {
		at := strings.IndexRune(copied, letter)
		if at < 0 {
			return false
		}
		copied = copied[at+1:]
	}
	return true
}

// letters returns what stays of a text however it is drawn. Digits do not, because lists are numbered anew.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text)
}
