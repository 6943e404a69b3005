package repl

import (
	"strings"

	"terminal-capture/internal/pty/session"
)

// An echo is the line in which a command was entered. Output starts below it.
type echo struct {
	prompt string
	cursor session.Cursor // just before Enter
	sent   string
}

// wasShown reports whether anything was drawn after the prompt. With echo off, nothing is.
func (e echo) wasShown() bool { return e.cursor.Before != e.prompt }

// outputIn returns what a line that has the echo's number holds beside the prompt and the
// command. If it has neither, the command has cleared the screen, and drawn in its place.
//
//	sh> echo 42     no output
//	sh> 42          "42", if the command was not shown
//	42              cleared
func (e echo) outputIn(text string) (rest string, cleared bool) {
	if strings.Contains(withoutSpace(text), e.tail()) {
		return "", false
	}
	rest, hasPrompt := strings.CutPrefix(text+" ", e.prompt) // the line may have lost the prompt's last space
	switch {
	case !hasPrompt:
		return text, true
	case e.wasShown():
		return "", false
	}
	return strings.TrimSuffix(rest, " "), false
}

// tail returns enough of the end of the command to know it by, however a line editor has spaced it.
func (e echo) tail() string {
	const enough = 16
	lastLine := e.sent[strings.LastIndexByte(e.sent, '\n')+1:]
	tail := withoutSpace(lastLine)
	return tail[max(len(tail)-enough, 0):]
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// mayBeCleared reports whether output that stops at end, or at no prompt if that is
// nil, may stop short of the echo's line, as it does when the command has cleared the screen.
func (e echo) mayBeCleared(end *session.Cursor) bool {
	if end == nil {
		return true
	}
	return end.Line <= e.cursor.Line && e.wasShown()
}
