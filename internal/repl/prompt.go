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
	re         *regexp.Regexp // or nil, for the first that was shown
	first      string         // the first that was shown
	last       string         // the latest
	linesAbove int            // how many lines the first had above the cursor's
	// matchesWhole means that re matched all of the first prompt, and not only its end, as `\$ $` would.
	matchesWhole bool
}

// isFirst reports whether the text before the cursor will do as the first prompt.
func (p *prompt) isFirst(before string) bool {
	if p.re == nil {
		return strings.TrimSpace(before) != ""
	}
	_, found := p.match(before)
	return found
}

// learn notes the first prompt.
func (p *prompt) learn(first string) {
	start, _ := p.match(first)
	p.first = first
	p.last = first
	p.matchesWhole = start == 0
}

// continuation matches the usual prompts for the rest of a command.
var continuation = regexp.MustCompile(`^\s*(` + strings.Join([]string{
	`\.{2,}[>:]?`, // ...  ...>  ...:
	`[-'"]?>+`,    // >  >>  ->
	`[+|]`,
	`((` + zshConstructs + `) ?)+>`, // dquote>
	`\w+[-('"][*!]?[#>]`,            // shop-#
}, "|") + `)\s*$`)

// zshConstructs are what zsh names in its prompt while they are open.
const zshConstructs = `for|while|if|then|else|case|function|d?quote|heredoc|pipe|cmdand|cmdor|cursh|subsh|cmdsubst`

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
	case found && p.matchesWhole:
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
		if len(spans) == 0 {
			continue
		}
		last := spans[len(spans)-1]
		if strings.TrimSpace(text[last[1]:]) == "" {
			return last[0], true
		}
	}
	return 0, false
}

// describe quotes the prompt for a message.
func (p *prompt) describe() string {
	if p.re != nil {
		return fmt.Sprintf("%q", strings.TrimPrefix(p.re.String(), "(?m)"))
	}
	return fmt.Sprintf("%q", p.last)
}
