package scriptrec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/live"
)

const (
	// noticeable is how long a program must keep drawing after a key for the person to count as having waited.
	noticeable = 100 * time.Millisecond
	// longestWait is the maximum length in bytes of a wait's text.
	longestWait = 50
)

// noteWait adds a step for what the person has waited to see, if anything.
func (s *Recorder) noteWait(at live.UserView) {
	hasEndedWork := slices.Contains([]string{"Enter", "Ctrl+C", "Ctrl+D", "Ctrl+Z"}, s.lastKey)
	hasWaited := !s.hasInput || hasEndedWork || at.DrewAfter >= noticeable
	if !hasWaited || s.isInMidText(at) {
		return
	}
	wait, isFound := s.waitForPrompt(at)
	if !isFound {
		wait, isFound = s.waitForWords(at)
	}
	if !isFound || at.HoldsSecret(wait.text) {
		return
	}
	if !s.hasInput { // the initial resize may mean that the text is not new
		wait.name = strings.Replace(wait.name, "expect", "wait", 1)
	}
	s.endText(at, "")
	s.steps = append(s.steps, wait)
}

// isInMidText reports whether the person is in the middle of a line, or of a possible password.
func (s *Recorder) isInMidText(at live.UserView) bool {
	if s.text == nil {
		return false
	}
	isInLine := at.Line == s.text.start.Line && !at.IsLaidOut
	return isInLine || s.text.isSecret || asksForSecret(at) || s.text.isHidden(at, "")
}

// changing matches text that may differ between runs: a path, or a word with a digit, such as a time, a count or an id.
var changing = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\S*\d\S*|(^|[^\s,]*:|\s)[~/][\w./~-]*`) })

// steady replaces each part of text that may differ between runs with a newline.
func (s *Recorder) steady(text string) string {
	for _, re := range s.ignore {
		text = re.ReplaceAllLiteralString(text, "\n")
	}
	return changing().ReplaceAllLiteralString(text, "\n")
}

// waitForPrompt returns a wait for the end of the text before the cursor:
//
//	(2/5) Stage this hunk [y,n]? █    expect "Stage this hunk [y,n]? "
//	ada@far:~/src$ █                  expect-regex \$ $
func (s *Recorder) waitForPrompt(at live.UserView) (wait step, isFound bool) {
	if at.IsLaidOut || s.text != nil {
		return wait, false
	}
	steady := s.steady(at.Before)
	tail := strings.TrimLeft(steady[strings.LastIndexByte(steady, '\n')+1:], " ")
	for len(tail) > longestWait && strings.Contains(strings.TrimSpace(tail), " ") {
		_, tail, _ = strings.Cut(tail, " ")
	}
	if !strings.ContainsFunc(tail, unicode.IsLetter) {
		tail = at.Before[len(strings.TrimRightFunc(at.Before, isSignOrSpace)):]
	}
	switch {
	case strings.TrimSpace(tail) == "" || !at.IsNew(tail):
		return wait, false
	case strings.ContainsFunc(tail, unicode.IsLetter):
		return step{name: "expect", text: strings.TrimSpace(tail)}, true
	}
	sign := strings.TrimLeft(tail, " ~/")
	return step{name: "expect-regex", text: regexp.QuoteMeta(sign) + "$"}, strings.TrimSpace(sign) != ""
}

func isSignOrSpace(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// phrase matches consecutive words.
var phrase = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL[\pL\pP]*( [\pL\pP]+)*`) })

// waitForWords returns a wait for the longest new phrase on the screen that is not an echo.
func (s *Recorder) waitForWords(at live.UserView) (wait step, isFound bool) {
	const shortest, mostTried = 4, 200
	phrases := phrase().FindAllString(s.steady(at.Text), -1)
	slices.SortStableFunc(phrases, func(a, b string) int { return cmp.Compare(min(len(b), longestWait), min(len(a), longestWait)) })
	for _, text := range phrases[:min(len(phrases), mostTried)] {
		for len(text) > longestWait && strings.Contains(text, " ") {
			text = text[:strings.LastIndexByte(text, ' ')]
		}
		if len(text) >= shortest && !s.mayBeEcho(text) && at.IsNew(text) {
			return step{name: "expect", text: text}, true
		}
	}
	return wait, false
}

// mayBeEcho reports whether a phrase may be an echo of the most recently typed text.
func (s *Recorder) mayBeEcho(text string) bool {
	typed := s.text
	for i := len(s.steps) - 1; typed == nil && i >= max(len(s.steps)-2, 0); i-- {
		typed = s.steps[i].typed
	}
	if typed == nil {
		return false
	}
	lastWord := text[strings.LastIndexByte(text, ' ')+1:]
	holdsTyped := len(typed.text) > 1 && echo.Appeared(typed.text, "", text)
	return holdsTyped || echo.Appeared(lastWord, "", typed.text)
}
