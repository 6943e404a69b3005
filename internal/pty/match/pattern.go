package match

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// regexReach is how many scrolled-off lines a match of a regular expression can span.
const regexReach = 40

// A Pattern is a text or a regular expression to look for on the screen.
type Pattern struct {
	re *regexp.Regexp // or nil for a text

	// A literal is stored apart from its trailing spaces, which also match the end of a line. So "$ " matches the line "$", but not "$x".
	text   string
	spaces string

	needs needs
	where *screen.Selector // or nil for all cells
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
	return Pattern{text: trimmed, spaces: text[len(trimmed):], needs: needsOfText(trimmed)}, nil
}

// Regexp returns the pattern for an RE2 expression, in which ^ and $ match at each line.
func Regexp(expr string) (Pattern, error) {
	re, err := CompileRegexp(expr)
	if err != nil {
		return Pattern{}, err
	}
	return Pattern{re: re, needs: needsOfRegexp(re)}, nil
}

// CompileRegexp compiles an expression as Regexp does.
func CompileRegexp(expr string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(expr); err != nil { // first without the flag, so that an error quotes the user's expression
		return nil, badRegexp(err)
	}
	re, err := regexp.Compile("(?m)" + expr)
	if err != nil {
		return nil, badRegexp(err)
	}
	return re, nil
}

func badRegexp(err error) error {
	return fmt.Errorf("bad regular expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
}

// CompileAll is CompileRegexp for several expressions.
func CompileAll(exprs []string) ([]*regexp.Regexp, error) {
	var all []*regexp.Regexp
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

// MatchesEmpty reports whether the empty text is a match.
func (p Pattern) MatchesEmpty() bool { return p.re != nil && p.re.MatchString("") }

// reach returns how many lines before its last line a match can start. One extra line allows for a long line that is kept in pieces.
func (p Pattern) reach() int {
	if p.re != nil {
		return regexReach
	}
	return strings.Count(p.text, "\n") + 1
}

// A span is a match as two byte offsets.
type span struct {
	start, end int
	groups     []string
}

func (p Pattern) spans(text string, limit int) []span {
	if p.re == nil {
		return p.literalSpans(text, limit)
	}
	var spans []span
	for _, offsets := range p.re.FindAllStringSubmatchIndex(text, limit) {
		found := span{start: offsets[0], end: offsets[1], groups: []string{}}
		for pair := range slices.Chunk(offsets[2:], 2) {
			found.groups = append(found.groups, text[max(pair[0], 0):max(pair[1], 0)])
		}
		spans = append(spans, found)
	}
	return spans
}

func (p Pattern) literalSpans(text string, limit int) []span {
	var spans []span
	from := 0
	for len(spans) != limit {
		at := strings.Index(text[from:], p.text)
		if at < 0 {
			break
		}
		start := from + at
		end := start + len(p.text)
		if rest := text[end:]; strings.HasPrefix(rest, p.spaces) || endsLine(rest) {
			spans = append(spans, span{start: start, end: end})
			from = end
		} else {
			from = start + 1
		}
	}
	return spans
}

// endsLine reports whether rest has only spaces before the end of its first line.
func endsLine(rest string) bool {
	rest = strings.TrimLeft(rest, " ")
	return rest == "" || rest[0] == '\n'
}
