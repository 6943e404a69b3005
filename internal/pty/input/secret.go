package input

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// A rule fires on text, which may be mere output. Its secret would then go to whatever reads next:
//
//	server$ cat notes
//	Password: must be changed by Friday
//	server$ █

// ErrNotAsked means that a rule's secret was not sent, because the program is not at the text that the rule answers.
var ErrNotAsked = errors.New("the program is not waiting at the text that asked for the secret")

// holdWhileAsked is hold for the first key of a rule's secret, which is never typed ahead at an echoing terminal.
func (k *Keyboard) holdWhileAsked(ctx context.Context, how Sending, next chunk) (pacing, error) {
	isAsked := false
	err := k.terminal.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
		v := mayTakeSecret(o)
		isAsked = v.IsOver && k.isAsked(o)
		return v
	})
	if err != nil {
		return pacing{}, err
	}
	if !isAsked {
		return pacing{}, ErrNotAsked
	}
	facts, err := k.hold(ctx, how, next)
	if err == nil && !k.isAsked(facts.Observation) {
		return facts, ErrNotAsked
	}
	return facts, err
}

// mayTakeSecret decides whether the program has got to where it will read next.
func mayTakeSecret(o state.Observation) state.Verdict {
	showsInput := o.Echo && !o.Raw
	switch {
	case o.OnlyReads && o.IsIdle, o.MayWait() && o.Idle >= state.UnsureDelay:
		return state.Over("it waits for input")
	case o.MayWait() && o.Elapsed >= state.MaxAnimation:
		return state.Over("limit: it waits for its terminal, but does not stop drawing or computing")
	case !showsInput && o.Elapsed >= state.MaxReaction:
		return state.Over("limit: it has turned the echo off, and may read without waiting")
	}
	return state.NotYet(o.WhyNotWaiting())
}

// isAsked reports whether the program is where the rule at work may type a secret.
func (k *Keyboard) isAsked(o state.Observation) bool {
	return live.Get(k.terminal, func(shown live.Screen) bool {
		at := shown.Snapshot(o)
		return (k.RefusesSecret == nil || !k.RefusesSecret(at)) && showsQuestion(shown, at)
	})
}

// showsQuestion reports whether the screen still has the rule's question where the program reads.
func showsQuestion(shown live.Screen, at state.Snapshot) bool {
	atShell := at.IsAtPrompt()
	question := shown.Question()
	if question == nil {
		return !atShell
	}
	asked := screen.Compact(question.Text)
	isOwnLine := strings.HasSuffix(screen.Compact(at.Before), asked) // as for a rule that means to type at a prompt
	switch {
	case atShell && !isOwnLine:
		return false
	case at.Alternate || at.CursorHidden: // a form, whose field may be anywhere
		return strings.Contains(screen.Compact(shown.Visible().Text()), asked)
	}
	lines := shown.Lines(question.Line, max(at.Line, question.Line+strings.Count(question.Text, "\n"))+1)
	return isAtQuestion(question.Text, lines, at)
}

// bareField matches what stands before an answer whose question is in the line above.
var bareField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*[^\pL\d\s]?\s*$`) })

// isAtQuestion reports whether the lines from a question's to the cursor's have nothing else
// that may be asking.
func isAtQuestion(question string, lines []string, at state.Snapshot) bool {
	count := min(strings.Count(strings.TrimRight(question, "\n"), "\n")+1, len(lines))
	own, below := screen.Compact(strings.Join(lines[:count], "")), lines[count:]
	_, after, isThere := strings.Cut(own, screen.Compact(question))
	last, _ := utf8.DecodeLastRuneInString(after)
	goesOnAsProse := unicode.IsLetter(last) || unicode.IsDigit(last) || last == '.'
	switch {
	case !isThere:
		return false
	case screen.Compact(strings.Join(below, "")) == "": // where no read is seen, it may be output and a pause
		return at.IsSeen() || at.HidesInput() || !goesOnAsProse
	case len(below) > 1 || state.WordingOf(at.Before) == state.Password:
		return false
	}
	return at.HidesInput() || bareField().MatchString(at.Before) && at.Before != at.InputPrompt
}
