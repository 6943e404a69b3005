package session

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// regexReach is how many lines that have scrolled off a regular expression can reach back over.
const regexReach = 40

// A Pattern is a text or a regular expression to look for on the screen.
type Pattern struct {
	re *regexp.Regexp
	// A text is kept without the spaces at its end, which the end of a line also satisfies.
	text, spaces string
}

// Literal returns the pattern for a text. A space in it also matches a no-break space.
func Literal(text string) (Pattern, error) {
	text = plainSpaces(text)
	trimmed := strings.TrimRight(text, " ")
	switch {
	case strings.TrimSpace(text) == "":
		return Pattern{}, errors.New("the text to look for is blank")
	case !utf8.ValidString(text):
		return Pattern{}, errors.New("the text to look for is not valid UTF-8")
	}
	return Pattern{text: trimmed, spaces: text[len(trimmed):]}, nil
}

// Regexp returns the pattern for an RE2 expression, in which ^ and $ match at each line.
func Regexp(expr string) (Pattern, error) {
	re, err := regexp.Compile(expr) // alone first, so that an error quotes what was given
	if err == nil {
		re, err = regexp.Compile("(?m)" + expr)
	}
	if err != nil {
		return Pattern{}, fmt.Errorf("bad regular expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return Pattern{re: re}, nil
}

func plainSpaces(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

// reach returns how many lines before its last one a match can start.
func (p Pattern) reach() int {
	if p.re != nil {
		return regexReach
	}
	return strings.Count(p.text, "\n")
}

// A match is one place where a pattern is.
type match struct {
	line, col int    // the line's number, and a byte offset in it
	end       int    // the offset of its end, from the same line's start
	text      string // of the line
}

// find returns up to limit matches, or all if limit is negative.
func (p Pattern) find(in page, limit int) []match {
	text := in.text()
	if p.re == nil {
		text = plainSpaces(text)
	}
	spans := p.spans(text, limit)
	if len(spans) == 0 && p.re != nil && in.cursorGap > 0 { // so that ">>> $" finds a prompt
		in.lines = slices.Clone(in.lines)
		in.lines[in.cursorLine] += strings.Repeat(" ", in.cursorGap)
		text = in.text()
		spans = p.spans(text, limit)
	}
	matches := make([]match, len(spans))
	line, start, scanned := 0, 0, 0
	for i, span := range spans {
		if skipped := text[scanned:span[0]]; strings.Contains(skipped, "\n") {
			line += strings.Count(skipped, "\n")
			start = scanned + strings.LastIndexByte(skipped, '\n') + 1
		}
		scanned = span[0]
		whole, _, _ := strings.Cut(text[start:], "\n")
		matches[i] = match{in.first + line, span[0] - start, span[1] - start, whole}
	}
	return matches
}

func (p Pattern) spans(text string, limit int) (spans [][2]int) {
	if p.re != nil {
		for _, span := range p.re.FindAllStringIndex(text, limit) {
			spans = append(spans, [2]int(span))
		}
		return spans
	}
	for from := 0; len(spans) != limit; {
		at := strings.Index(text[from:], p.text)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(p.text)
		from = start + 1
		if rest := strings.TrimLeft(text[end:], " "); strings.HasPrefix(text[end:], p.spaces) || rest == "" || rest[0] == '\n' {
			spans, from = append(spans, [2]int{start, end}), end
		}
	}
	return spans
}
