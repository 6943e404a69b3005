package session

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"terminal-capture/internal/pty/match"
)

// lateLines have been entered, and may be drawn after that. Over a slow link the echo is
// late. And a line that is typed ahead is echoed twice: by the terminal, and at the next prompt.
type lateLines struct {
	lines []lateLine // the oldest first
	// sign is the last character of the latest prompt at which a line has been typed.
	sign string
}

type lateLine struct {
	kind    lateKind
	text    string // as it is seen
	prompt  string // what is seen before it, as far as its kind needs that
	entered time.Time
	// number is the first line of the screen in which it can come, or once it isBack, the one in which it has.
	number int
	isBack bool
}

type lateKind uint8

const (
	slowEcho   lateKind = iota
	secondEcho          // it comes after a prompt that ends in the sign
	editedLine          // its text is not known, so it is all of the editor's line, which starts like the prompt
)

// noteEnter is called as Enter goes. The caller holds mu.
func (l *lateLines) noteEnter(s *Session, enter stroke) {
	entry := &s.receipt.entry
	at := s.cursor()
	isBack := entry.isOpen() && entry.isBack(s)
	prompt := seen(entry.prompt)
	isAtPrompt := prompt != "" && !entry.isAhead && (isBack || len(l.lines) == 0)
	if isAtPrompt && entry.isOpen() {
		l.sign = lastKeys(prompt, 1)
	}
	if isAtPrompt && isBack {
		l.lines = nil
		return
	}
	if isSeen := enter.findsIdle && !s.program.Relays(); isSeen || s.term.Screen().Alternate {
		return
	}
	if entry.isOpen() && !isBack && enter.discipline.Raw {
		l.add(lateLine{kind: slowEcho, prompt: prompt, number: at.Line}, entry.typed)
	}
	if entry.isOpen() && !isAtPrompt && l.sign != "" {
		l.add(lateLine{kind: secondEcho, prompt: l.sign, number: at.Line + 1}, entry.typed)
	}
	if line := seen(at.Before); !isBack && line != "" && s.term.Modes().BracketedPaste {
		_, size := utf8.DecodeRuneInString(line)
		l.lines = append(l.lines, lateLine{kind: editedLine, prompt: line[:size], entered: time.Now(), number: at.Line, isBack: true})
	}
	l.lines = l.lines[max(len(l.lines)-maxEchoLines, 0):]
}

// add adds a line like that one for each of a text.
func (l *lateLines) add(like lateLine, text string) {
	like.entered = time.Now()
	for line := range strings.FieldsFuncSeq(text, isLineEnd) {
		like.text = seen(line)
		l.lines = append(l.lines, like)
	}
}

// forgetPast is called before a new input. It drops the lines that have come back, and those that never will.
func (l *lateLines) forgetPast(s *Session) {
	l.lines = slices.DeleteFunc(l.lines, func(line lateLine) bool {
		if time.Since(line.entered) > maxEchoDelay {
			return true
		}
		if line.kind == editedLine {
			return s.cursor().Line > line.number
		}
		return strings.Contains(seen(strings.Join(s.linesFrom(line.number, math.MaxInt), "")), line.text)
	})
}

// claim reports whether a match is in the echo of one of the lines, each of which comes once. It may be there only in part:
//
//	far$ echo DONE; sle
func (l *lateLines) claim(m match.Match) bool {
	if len(l.lines) == 0 {
		return false
	}
	matched := seen(m.Text)
	shown := seen(m.LineText[:min(m.End(), len(m.LineText))])
	for i := range l.lines {
		line := &l.lines[i]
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
func (l lateLine) isEchoedIn(shown, matched string) bool {
	if l.kind == editedLine {
		return strings.HasPrefix(shown, l.prompt)
	}
	for end := len(matched); end <= min(len(l.text), len(shown)); end++ {
		before, isThere := strings.CutSuffix(shown, l.text[:end])
		mayBeOutput := before == "" && end == len(matched) && l.prompt != ""
		lacksPrompt := l.kind == secondEcho && !strings.HasSuffix(before, l.prompt)
		if isThere && !mayBeOutput && !lacksPrompt {
			return true
		}
	}
	return false
}
