package repl

import (
	"fmt"
	"regexp"
	"strings"
)

// A prompt tells whether the text before the cursor ends in the program's prompt.
// What comes before that is output that lacks its newline:
//
//	>>> print("a", end="")
//	a>>> █
type prompt struct {
	re    *regexp.Regexp // or nil, for the first that was shown
	first string
	above int    // how many lines the first had above the cursor's
	last  string // the latest that has been shown
	// whole means that re matched all of the first prompt, and not only its end, as `\$ $` would.
	whole bool
}

func (p *prompt) isFirst(before string) bool {
	if p.re == nil {
		return strings.TrimSpace(before) != ""
	}
	_, found := p.match(before)
	return found
}

func (p *prompt) learn(first string) {
	start, _ := p.match(first)
	p.first, p.last, p.whole = first, first, start == 0
}

// continuation matches the usual prompts for the rest of a command:
//
//	...    ...>    ...:    >    >>    ->    +    |    dquote>    shop-#
var continuation = regexp.MustCompile(`^\s*(\.{2,}[>:]?|[-'"]?>+|[+|]|((for|while|if|then|else|case|function|d?quote|heredoc|pipe|cmdand|cmdor|cursh|subsh|cmdsubst) ?)+>|\w+[-('"][*!]?[#>])\s*$`)

var digits = regexp.MustCompile(`\d+`)

// hasChanged reports whether the latest prompt differs from the first in more than a counter or a clock.
func (p *prompt) hasChanged() bool {
	return digits.ReplaceAllString(p.last, "0") != digits.ReplaceAllString(p.first, "0")
}

// find returns where the prompt starts in the text before the cursor. If there is none, that is 0.
func (p *prompt) find(before string) (start int, found bool) {
	start, found = p.match(before)
	switch {
	case found && start == 0:
		return p.afterOutput(before), true
	case strings.HasSuffix(before, p.last) && strings.TrimSpace(p.last) != "":
		return len(before) - len(p.last), true
	case found && p.whole:
		return start, true
	}
	return 0, found
}

// afterOutput is for an expression such as `.*# $`, which takes in any output before the prompt as well.
func (p *prompt) afterOutput(before string) (start int) {
	if output, same := strings.CutSuffix(before, p.last); same {
		return len(output)
	}
	return 0
}

// match finds the expression at the end of the text, where only blanks may follow it.
func (p *prompt) match(before string) (start int, found bool) {
	if p.re == nil {
		return 0, false
	}
	for _, text := range []string{before, strings.TrimRight(before, " ")} {
		spans := p.re.FindAllStringIndex(text, -1)
		if n := len(spans); n > 0 && strings.TrimSpace(text[spans[n-1][1]:]) == "" {
			return spans[n-1][0], true
		}
	}
	return 0, false
}

func (p *prompt) describe() string {
	if p.re != nil {
		return fmt.Sprintf("%q", strings.TrimPrefix(p.re.String(), "(?m)"))
	}
	return fmt.Sprintf("%q", p.last)
}
