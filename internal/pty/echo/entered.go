package echo

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
)

// maxEntered is the most entered lines that are remembered.
const maxEntered = 256

// enteredLines are the echoes of input that has been entered. An echo may be drawn after its Enter: a slow link
// delays the echo, and a line that is typed ahead is echoed twice, by the terminal and then at the next prompt.
type enteredLines struct {
	lines []enteredLine // oldest first
	// promptEnd is the last character of the latest prompt at which a line was typed.
	promptEnd string
}

type enteredLine struct {
	kind   echoKind
	keys   string // compact
	prompt string // the compact text before the keys, or the part of that text that kind needs
	at     time.Time
	// number is the screen line that has the echo if isPlaced. Otherwise it is the first line where the echo may appear.
	number   int
	isPlaced bool
}

type echoKind uint8

const (
	firstEcho  echoKind = iota
	secondEcho          // the repeated echo of a line that was typed ahead, after a prompt that ends in promptEnd
	editedLine          // the text is unknown, so the editor's whole line counts; its first character identifies it
)

// add records where the echo of a line is or may appear, when the line is closed by the write w. line may be nil.
func (e *enteredLines) add(line *inputLine, result Result, w Write, s Screen) {
	if line == nil {
		line = &inputLine{}
	}
	isShown := result.State == Confirmed || !line.isRaw && len(result.cells) > 0
	prompt := compact(line.prompt)
	isAtPrompt := prompt != "" && !line.isTypedAhead && (isShown || !slices.ContainsFunc(e.lines, enteredLine.isPending))
	if isAtPrompt {
		e.promptEnd = lastKeys(prompt, 1)
	}
	if isAtPrompt && isShown { // every earlier echo came before this one
		e.lines = slices.DeleteFunc(e.lines, enteredLine.isPending)
	}

	mayBeLate := !w.IsIdle && !s.Alternate
	switch {
	case isShown && len(result.cells) > 0:
		for _, cells := range result.cells {
			e.lines = append(e.lines, enteredLine{keys: cells.keys, prompt: prompt, at: s.Now, number: cells.line, isPlaced: true})
		}
	case isShown:
		e.addText(enteredLine{at: s.Now, number: s.Line, isPlaced: true}, line.text)
	case !line.isRaw && w.Echo: // the terminal is about to draw the line
		e.addText(enteredLine{prompt: prompt, at: s.Now, number: line.number}, line.text)
	case line.isRaw && (mayBeLate || !line.isKeyByKey && w.Text != ""):
		isAnswer := state.WordingOf(line.prompt) == state.Password // a password's echo cannot appear at a later prompt
		e.addText(enteredLine{prompt: prompt, at: s.Now, number: s.Line, isPlaced: isAnswer}, line.text)
	}
	if w.IsEnter && mayBeLate && !isAtPrompt && e.promptEnd != "" {
		e.addText(enteredLine{kind: secondEcho, prompt: e.promptEnd, at: s.Now, number: s.Line + 1}, line.text)
	}
	if shown := compact(s.Before); w.IsEnter && mayBeLate && !isShown && shown != "" && s.TakesPastes {
		_, size := utf8.DecodeRuneInString(shown)
		e.lines = append(e.lines, enteredLine{kind: editedLine, prompt: shown[:size], at: s.Now, number: s.Line, isPlaced: true})
	}
	e.lines = e.lines[max(len(e.lines)-maxEntered, 0):]
}

// addText adds an entry for each line of a text, with the other fields copied from like.
func (e *enteredLines) addText(like enteredLine, text string) {
	for line := range strings.FieldsFuncSeq(text, isLineEnd) {
		like.keys = compact(line)
		e.lines = append(e.lines, like)
	}
}

func (l enteredLine) isPending() bool { return !l.isPlaced }

// forgetPast drops the echoes that a new input makes old, and those that will never appear.
func (e *enteredLines) forgetPast(s Screen) {
	e.lines = slices.DeleteFunc(e.lines, func(line enteredLine) bool {
		switch {
		case line.isPlaced:
			return s.Line > line.number && !state.IsContinuation(s.Before) // an editor may draw the whole block again
		case s.Now.Sub(line.at) > LongTimeout:
			return true
		}
		return strings.Contains(compact(strings.Join(s.Lines(line.number, math.MaxInt), "")), line.keys)
	})
}

// claim reports whether a match is in one of the echoes. If so, it pins that echo to the match's line. The echo may be incomplete:
//
//	remote$ echo DONE; sle
func (e *enteredLines) claim(m match.Match) bool {
	matched := compact(m.Text)
	if len(e.lines) == 0 || matched == "" {
		return false
	}
	shown := compact(m.LineText[:min(m.End(), len(m.LineText))])
	for i := range e.lines {
		line := &e.lines[i]
		mayBeThere := m.Line == line.number || m.Line > line.number && !line.isPlaced
		if mayBeThere && line.isEchoedIn(shown, matched) {
			line.number = m.Line
			line.isPlaced = true
			return true
		}
	}
	return false
}

// isEchoedIn reports whether shown, which ends with matched, ends inside the line's echo.
func (l enteredLine) isEchoedIn(shown, matched string) bool {
	if l.kind == editedLine {
		return strings.HasPrefix(shown, l.prompt)
	}
	for end := len(matched); end <= min(len(l.keys), len(shown)); end++ {
		before, isThere := strings.CutSuffix(shown, l.keys[:end])
		mayBeOutput := before == "" && end == len(matched) && l.prompt != ""
		lacksPrompt := l.kind == secondEcho && !strings.HasSuffix(before, l.prompt)
		followsEcho := l.kind == firstEcho && strings.Contains(strings.TrimPrefix(before, l.prompt), l.keys)
		if isThere && !mayBeOutput && !lacksPrompt && !followsEcho {
			return true
		}
	}
	return false
}
