package repl

import (
	"slices"
	"strings"

	"terminal-capture/internal/pty/state"
)

// findGiven is find with --prompt. It returns the prompt's text.
func (p *prompts) findGiven(at state.Snapshot) (text string, isFound bool) {
	text, isFound = p.match(at)
	isWholeLine := isFound && strings.HasSuffix(text, at.Before)
	endsLikeLast := strings.HasSuffix(at.Before, p.last.text) && strings.TrimSpace(p.last.text) != ""
	switch {
	case isWholeLine && state.IsContinuation(text):
		return text, true
	case isWholeLine && endsLikeLast && !environmentName.MatchString(strings.TrimSuffix(at.Before, p.last.text)):
		return p.last.text, true // a pattern such as `.*# $` also matches the preceding output
	case isWholeLine:
		return text, true
	case endsLikeLast:
		return p.last.text, true
	case isFound && p.matchesWhole:
		return text, true
	}
	return at.Before, isFound
}

// match returns the text from the last match of --prompt to the cursor. Only blanks may follow the match.
func (p *prompts) match(at state.Snapshot) (text string, isFound bool) {
	all := at.Before
	if p.upper.count > 0 {
		all = strings.Join(append(slices.Clone(at.Above), at.Before), "\n")
	}
	for _, text := range []string{all, strings.TrimRight(all, " ")} {
		spans := p.re.FindAllStringIndex(text, -1)
		if len(spans) == 0 {
			continue
		}
		last := spans[len(spans)-1]
		if strings.Trim(text[last[1]:], " \t\u00a0") == "" {
			return all[last[0]:], true
		}
	}
	return "", false
}
