package session

import (
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/pty/match"
)

// lateLines have been entered before their echo was back, as over a slow link. The oldest is first.
type lateLines []lateLine

type lateLine struct {
	text      string // as it is seen
	hadPrompt bool   // something stood before the cursor as it was typed
	entered   time.Time
	// number is the first line of the screen in which it can come, or once it isBack, the one in which it has.
	number int
	isBack bool
}

// add takes the lines of a text that was typed after a prompt, and entered with the cursor in that line.
func (l *lateLines) add(text, prompt string, cursorLine int) {
	for line := range strings.FieldsFuncSeq(text, isLineEnd) {
		*l = append(*l, lateLine{text: seen(line), hadPrompt: seen(prompt) != "", entered: time.Now(), number: cursorLine})
	}
	*l = (*l)[max(len(*l)-maxEchoLines, 0):]
}

// forgetPast is called before a new input. It drops the lines that have come back, and those that never will.
func (l *lateLines) forgetPast(s *Session) {
	if len(*l) == 0 {
		return
	}
	shown := seen(s.log.Page((*l)[0].number, s.view()).Text())
	*l = slices.DeleteFunc(*l, func(line lateLine) bool {
		_, after, isBack := strings.Cut(shown, line.text)
		if isBack {
			shown = after
		}
		return isBack || time.Since(line.entered) > maxEchoDelay
	})
}

// claim reports whether a match is in the echo of one of the lines, each of which comes once. It may be there only in part:
//
//	far$ echo DONE; sle
func (l lateLines) claim(m match.Match) bool {
	matched := seen(m.Text)
	shown := seen(m.LineText[:min(m.End(), len(m.LineText))])
	for i := range l {
		line := &l[i]
		mayBeThere := m.Line == line.number || m.Line > line.number && !line.isBack
		if mayBeThere && matched != "" && line.isEchoedIn(shown, matched) {
			line.number = m.Line
			line.isBack = true
			return true
		}
	}
	return false
}

// isEchoedIn reports whether shown, which ends with matched, ends with the start of the line.
// If that is all of shown, it is output, unless there was no prompt.
func (l lateLine) isEchoedIn(shown, matched string) bool {
	for end := len(matched); end <= min(len(l.text), len(shown)); end++ {
		prompt, isEcho := strings.CutSuffix(shown, l.text[:end])
		isBareMatch := prompt == "" && end == len(matched)
		if isEcho && (!isBareMatch || !l.hadPrompt) {
			return true
		}
	}
	return false
}
