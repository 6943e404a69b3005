package repl

import (
	"bytes"
	"regexp"
	"strings"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/strip"
)

// What programs write around a prompt.
const (
	pasteOn  = "\x1b[?2004h"
	pasteOff = echo.PasteOff
	// These are OSC 133, with which a shell tells its terminal the parts of a dialogue.
	promptBegins  = "\x1b]133;A"
	commandBegins = "\x1b]133;C"
	commandEnds   = "\x1b]133;D"
	// zshBegins ends the sequences with which zsh clears the way for a prompt. It turns bracketed paste on only after that.
	zshBegins = "\x1b[24m\x1b[J"
)

// A mark is what the program's own sequences say of the prompt that its latest bytes end with.
type mark struct {
	// isSet means that it has said that it is at a prompt.
	isSet bool
	// isSemantic means that it has said so with OSC 133, and isSecondary that the prompt is for the rest of a command.
	isSemantic, isSecondary bool
	// start is where that begins in the bytes, if hasStart, and drawn is the text of its latest drawing.
	start    int
	hasStart bool
	drawn    string
	// before is the text from its start to that drawing, which a job's news may be among.
	before string
}

var secondary = regexp.MustCompile(`\x1b\]133;[AP];([^\a\x1b]*;)?k=[sc]`)

// markIn finds the mark in what has come since Enter.
func markIn(data []byte) (m mark) {
	since := max(lastIndex(data, commandBegins), 0)
	released := max(lastIndex(data, pasteOff), since)
	on := lastIndex(data, pasteOn)
	leadsPrompt := on >= released && echo.HasText(data[on:])
	// One that is before such a prompt is in the output, as when a recording is printed.
	isOwn := func(opening string, from int) bool {
		at := lastIndex(data, opening)
		return at >= from && (at > on || !leadsPrompt || !echo.HasText(data[at:on]))
	}
	var opening string
	switch {
	case isOwn(promptBegins, since):
		opening = promptBegins
		m.isSet, m.isSemantic = true, true
	case isOwn(zshBegins, released):
		opening = zshBegins
		since = released
	case leadsPrompt:
		opening = pasteOn
		since = on
	}
	m.isSet = m.isSet || on >= released
	if opening == "" {
		return m
	}
	latest := lastIndex(data, opening)
	m.isSecondary = secondary.Match(data[latest:])
	m.hasStart = true
	m.start = since + bytes.Index(data[since:], []byte(opening))
	m.before = strip.Text(data[m.start:latest])
	m.drawn = strip.Text(data[latest:])
	return m
}

func lastIndex(data []byte, text string) int { return bytes.LastIndex(data, []byte(text)) }

// lines returns those of the prompt that are not blank.
func (m mark) lines() (lines []string) {
	for line := range strings.SplitSeq(m.drawn, "\n") {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Before a prompt, zsh and fish draw a sign and a row of spaces, which takes the cursor
// to a new row only if the output lacks its newline. Then they go back, and rub the sign out.
var (
	padding    = strings.Repeat(" ", 16) + "\r"
	afterPad   = regexp.MustCompile(`\A(?:.? )?\r(?:[^\n]|\z)`)
	signOfPad  = regexp.MustCompile(styles + `[%#⏎¶~]` + styles + `\z`)
	styles     = `(?:\x1b\[[\d;]*m|\x1b\(B)+`
	longestEnd = 64 // in bytes, of a sign or of what rubs it out
)

// withoutPad removes the last such row from the output on a screen of that width.
func withoutPad(data []byte, cols int) []byte {
	at := lastIndex(data, padding)
	if at < 0 {
		return data
	}
	rest := data[at+len(padding):]
	rubbing := afterPad.Find(rest[:min(len(rest), longestEnd)])
	if rubbing == nil {
		return data
	}
	spacesEnd := at + len(padding) - len("\r")
	end := max(len(bytes.TrimRight(data[:spacesEnd], " ")), spacesEnd-cols)
	end -= len(signOfPad.Find(data[max(end-longestEnd, 0):end]))
	rest = rest[bytes.IndexByte(rubbing, '\r')+1:]
	if !echo.HasText(rest) {
		return data[:end]
	}
	return append(data[:end:end], rest...)
}

// dropBeforeMark drops what a shell's hooks have printed before its mark for the start of the output.
// A mark that follows that of a prompt is itself output, as when a recording is printed.
func (s *stream) dropBeforeMark() {
	if s.isMarked || s.hasLines || !s.prompt.mark.isSemantic {
		return
	}
	before, _, isThere := bytes.Cut(s.held, []byte(commandBegins))
	sinceEditor := before[max(lastIndex(before, pasteOff), 0):]
	if isThere && (s.editorHolds || !bytes.Contains(sinceEditor, []byte(promptBegins))) {
		s.drop(len(before))
		s.scratch.renew(s.size)
		s.isMarked, s.phase = true, running
	}
}

// outputEnd returns how many of the first held bytes precede the shell's mark for the end of the output.
func (s *stream) outputEnd(length int) int {
	if at := lastIndex(s.held[:length], commandEnds); at >= 0 && s.isMarked {
		return at
	}
	return length
}
