package session

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A Question is the error of a wait that cannot end, because the program waits for an answer.
type Question struct {
	// Text is what it has asked, or "" if it has said nothing.
	Text string
}

func (q *Question) Error() string {
	return "the program waits at the question " + strconv.Quote(q.Text)
}

// A Wording is what the end of a line asks for. Each is surer to be no prompt than the one before.
type Wording uint8

// The wordings.
const (
	Plain    Wording = iota
	Anything         // Which one?
	Consent          // Continue? [y/N]
	Name             // login:
	Password         // Enter passphrase for key:
)

var wordings = sync.OnceValue(func() map[Wording]*regexp.Regexp {
	return map[Wording]*regexp.Regexp{
		Anything: regexp.MustCompile(`(?i)([\pL\d'"’)]\?|-- ?more ?--.*|\(END\)|\b(press|hit) (enter|return|any key)\b.*)$`),
		Consent:  regexp.MustCompile(`(?i)([\[(]\[?y(es)?\]? ?(/|or) ?\[?no?\b.{0,24}|\[confirm\])$`),
		Name:     regexp.MustCompile(`(?i)\b(login|user ?name)( as| for .*)?:$`),
		Password: regexp.MustCompile(`(?i)(pass ?(word|phrase|code)|\b(pin|otp|token)\b|verification code).*[:?]$`),
	}
})

// WordingOf says what a line asks for.
func WordingOf(line string) Wording {
	const longest = 200
	end := lastKeys(strings.TrimSpace(line), longest)
	for w := Password; w > Plain; w-- {
		if wordings()[w].MatchString(end) {
			return w
		}
	}
	return Plain
}

// asking has the facts that tell a question from a pause in the work.
type asking struct {
	Standing
	// lastLine is the last that is not blank, up to the cursor.
	lastLine     string
	readsAlone   bool // as in child.Activity
	isPiped      bool // as in child.Spec
	isFullScreen bool
	// isHandedOver means that since the last Enter, a line editor has let go of the terminal.
	isHandedOver bool
}

// isQuestion decides whether the program, which may be waiting for input, will not go on without an answer.
func (a asking) isQuestion() bool {
	hasText := strings.TrimSpace(a.Before) != ""
	wording := WordingOf(a.lastLine)
	// In raw mode, a thread may be reading keys while another is at work.
	readsLine := !a.Raw || a.HasLineEditor || a.TakesPastes
	// One thread of a command such as docker run -i reads while another works.
	isPrompted := hasText || a.readsAlone
	hidesInput := a.HidesInput() && !a.isPiped
	switch {
	case a.OnlyReads && (readsLine && isPrompted || a.isFullScreen || wording != Plain):
		return a.Calm >= sureQuestion
	case !hasText:
		return false
	case wording == Password && hidesInput:
		return a.Calm >= sureQuestion
	case a.isPiped: // the text is most likely output
		return wording == Password && a.Calm >= likelyQuestion
	}
	commandTakesKeys := a.IsSeen && a.Raw && a.isHandedOver
	return (wording != Plain || commandTakesKeys) && a.Calm >= likelyQuestion
}

// question returns a *Question if the program stays at one, and else nil. The caller holds mu.
func (s *Session) question(o observation, at Standing) error {
	if at.Calm < sureQuestion || at.IsAnswered && !at.IsSeen {
		return nil
	}
	enter := s.receipt.lastEnter
	a := asking{
		Standing:     at,
		lastLine:     at.lastLine(),
		isPiped:      s.isPiped,
		readsAlone:   o.ReadsAlone,
		isFullScreen: s.term.Screen().Alternate,
		isHandedOver: enter != nil && enter.releases != s.releases,
	}
	if !a.isQuestion() {
		return nil
	}
	if strings.TrimSpace(at.Before) == "" && WordingOf(a.lastLine) == Plain {
		return &Question{}
	}
	return &Question{Text: a.lastLine}
}

func (at Standing) lastLine() string {
	line := strings.TrimSpace(at.Before)
	for i := len(at.Above) - 1; i >= 0 && line == ""; i-- {
		line = strings.TrimSpace(at.Above[i])
	}
	return line
}

// AwaitQuestion returns a *Question when the program stays at one that no rule answers.
func (s *Session) AwaitQuestion(ctx context.Context) error {
	if err := s.Sleep(ctx, sureQuestion/4); err != nil { // most runs are over by then, and need no poll
		return err
	}
	_, err := s.AwaitPrompt(ctx, func(Standing) string { return "" })
	return err
}
