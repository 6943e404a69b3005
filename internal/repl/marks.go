package repl

import (
	"bytes"
	"regexp"
	"strings"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/strip"
)

// Escape sequences that programs write around a prompt.
const (
	pasteOn  = "\x1b[?2004h"
	pasteOff = echo.PasteOff
	// OSC 133, with which a shell marks its prompts and commands for the terminal.
	promptBegins  = "\x1b]133;A"
	commandBegins = "\x1b]133;C"
	commandEnds   = "\x1b]133;D"
	// zshBegins ends the sequences that zsh writes to clear the line for a prompt. zsh enables bracketed paste only afterwards.
	zshBegins = "\x1b[24m\x1b[J"
)

// A mark is what the program's escape sequences say about the prompt at the end of its output.
type mark struct {
	// isSet means that the program has signalled a prompt, with OSC 133 or by enabling bracketed paste.
	isSet bool
	// isSemantic means that the signal was OSC 133. isSecondary means that OSC 133 marked a continuation prompt.
	isSemantic, isSecondary bool
	// start is the prompt's byte offset, if hasStart. drawn is the text of the prompt's latest redraw.
	start    int
	hasStart bool
	drawn    string
	// before is the text between start and that redraw, which may include a background job's messages.
	before string
}

var secondary = regexp.MustCompile(`\x1b\]133;[AP];([^\a\x1b]*;)?k=[sc]`)

// markIn finds the mark in the bytes received since Enter.
func markIn(data []byte) (m mark) {
	since := max(lastIndex(data, commandBegins), 0)
	released := max(lastIndex(data, pasteOff), since)
	on := lastIndex(data, pasteOn)
	leadsPrompt := on >= released && echo.HasText(data[on:])
	// A sequence that precedes a prompt marked by pasteOn is part of the output, as when a recording is printed.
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

// lines returns the prompt's non-blank lines.
func (m mark) lines() (lines []string) {
	for line := range strings.SplitSeq(m.drawn, "\n") {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Before a prompt, zsh and fish draw a symbol and a row of spaces, which wraps to a new row only if the
// output lacks a final newline. They then return to the first column and erase the symbol.
var (
	padding    = strings.Repeat(" ", 16) + "\r"
	afterPad   = regexp.MustCompile(`\A(?:.? )?\r(?:[^\n]|\z)`)
	padSymbol  = regexp.MustCompile(styles + `[%#⏎¶~]` + styles + `\z`)
	styles     = `(?:\x1b\[[\d;]*m|\x1b\(B)+`
	longestEnd = 64 // in bytes, of the symbol or of the sequence that erases it
)

// withoutPad removes the last such symbol and row of spaces from data. cols is the screen's width.
func withoutPad(data []byte, cols int) []byte {
	at := lastIndex(data, padding)
	if at < 0 {
		return data
	}
	rest := data[at+len(padding):]
	erasure := afterPad.Find(rest[:min(len(rest), longestEnd)])
	if erasure == nil {
		return data
	}
	spacesEnd := at + len(padding) - len("\r")
	end := max(len(bytes.TrimRight(data[:spacesEnd], " ")), spacesEnd-cols)
	end -= len(padSymbol.Find(data[max(end-longestEnd, 0):end]))
	rest = rest[bytes.IndexByte(erasure, '\r')+1:]
	if !echo.HasText(rest) {
		return data[:end]
	}
	return append(data[:end:end], rest...)
}

// dropBeforeMark drops what a shell's hooks printed before the OSC 133 mark for the start of the output.
// Such a mark after a prompt mark is itself output, as when a recording is printed.
func (s *stream) dropBeforeMark() {
	if s.isMarked || s.hasLines || !s.prompt.mark.isSemantic {
		return
	}
	before, _, isThere := bytes.Cut(s.buffered, []byte(commandBegins))
	sinceEditor := before[max(lastIndex(before, pasteOff), 0):]
	if isThere && (s.isEditorActive || !bytes.Contains(sinceEditor, []byte(promptBegins))) {
		s.drop(len(before))
		s.scratch.renew(s.size)
		s.isMarked, s.phase = true, running
	}
}

// outputEnd returns the offset in buffered[:length] of the shell's mark for the end of the output, or length if there is none.
func (s *stream) outputEnd(length int) int {
	if at := lastIndex(s.buffered[:length], commandEnds); at >= 0 && s.isMarked {
		return at
	}
	return length
}
