// Package match looks for text in what a program has drawn: on its screen, and
// in the lines that have scrolled off it. It also tells new text from old.
package match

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
	re, err := CompileRegexp(expr)
	return Pattern{re: re}, err
}

// CompileRegexp compiles an expression as Regexp does.
func CompileRegexp(expr string) (*regexp.Regexp, error) {
	re, err := regexp.Compile(expr) // alone first, so that an error quotes what was given
	if err == nil {
		re, err = regexp.Compile("(?m)" + expr)
	}
	if err != nil {
		return nil, fmt.Errorf("bad regular expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return re, nil
}

// CompileAll compiles several.
func CompileAll(exprs []string) (all []*regexp.Regexp, err error) {
	for _, expr := range exprs {
		re, err := CompileRegexp(expr)
		if err != nil {
			return nil, err
		}
		all = append(all, re)
	}
	return all, nil
}

// Compile is Regexp or Literal.
func Compile(text string, isRegexp bool) (Pattern, error) {
	if isRegexp {
		return Regexp(text)
	}
	return Literal(text)
}

func plainSpaces(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

// MatchesNothing reports whether the empty text is a match.
func (p Pattern) MatchesNothing() bool { return p.re != nil && p.re.MatchString("") }

// reach returns how many lines before its last one a match can start. One more
// is for a line that was too long to keep in one piece.
func (p Pattern) reach() int {
	if p.re != nil {
		return regexReach
	}
	return strings.Count(p.text, "\n") + 1
}

// A Match is one place where a pattern is.
type Match struct {
	// Text is what matched.
	Text string
	// Line is the number of the line that it starts in.
	Line int
	// LineText is all of that line.
	LineText string

	col     int    // a byte offset in that line
	before  string // the line up to there
	written bool   // some of it has been printed since the mark
}

// End returns the offset of its end, from the start of its line.
func (m Match) End() int { return m.col + len(m.Text) }

// Find returns up to limit matches, or all if limit is negative.
func (p Pattern) Find(in Page, limit int) []Match {
	if len(in.lines) == 0 { // as the marked screen is before any input; not even `^` has a place in it
		return nil
	}
	matches := p.find(in, limit)
	if len(matches) == 0 && p.re != nil && in.cursorGap > 0 { // so that ">>> $" finds a prompt
		in.lines = slices.Clone(in.lines)
		in.lines[in.cursorLine].text += strings.Repeat(" ", in.cursorGap)
		return p.find(in, limit)
	}
	return matches
}

func (p Pattern) find(in Page, limit int) []Match {
	if p.re == nil {
		in = in.withPlainSpaces()
	}
	text := in.Text()
	spans := p.spans(text, limit)
	matches := make([]Match, len(spans))
	index, start := 0, 0 // of the line that the match starts in
	for i, span := range spans {
		for index+1 < len(in.lines) && span[0] >= start+in.lines[index].length() {
			start += in.lines[index].length()
			index++
		}
		matches[i] = Match{
			Text: text[span[0]:span[1]], Line: in.first + index, LineText: in.lines[index].text,
			col: span[0] - start, before: text[start:span[0]], written: in.written(index, span[0]-start, span[1]-start),
		}
	}
	return matches
}

// FirstIn returns the start and the end of the first match in a plain text.
func (p Pattern) FirstIn(text string) (start, end int, found bool) {
	spans := p.spans(text, 1)
	if len(spans) == 0 {
		return 0, 0, false
	}
	return spans[0][0], spans[0][1], true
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
		if strings.HasPrefix(text[end:], p.spaces) || endsLine(text[end:]) {
			spans, from = append(spans, [2]int{start, end}), end
		}
	}
	return spans
}

func endsLine(rest string) bool {
	rest = strings.TrimLeft(rest, " ")
	return rest == "" || rest[0] == '\n'
}
