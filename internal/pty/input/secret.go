package input

import (
	"context"
	"errors"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
)

// A secret is never typed ahead, because whatever reads next would receive it. A rule can also fire on text that is only output:
//
//	server$ cat notes
//	Password: must be changed by Friday
//	server$ █

// ErrNotAsked means that a rule's input was not sent, because the program is not at the text that the rule answers.
var ErrNotAsked = errors.New("the program is not waiting at the text that fired the rule")

// ErrNoPlaceForSecret means that a step's secret was not sent, because the program is blocked at a shell's prompt.
var ErrNoPlaceForSecret = errors.New("the secret was not typed, because the program is at a shell's prompt; " +
	"if the program does not always ask for it, answer with a --once rule")

// needsPlace reports whether a chunk starts a secret, or a rule's input that Options.RefusesAnswer may refuse.
func (k *Keyboard) needsPlace(next chunk) bool {
	if !next.first || next.secret {
		return next.first
	}
	mayBeRefused := next.isAnswer && k.RefusesAnswer != nil && !next.signals() && !k.submitsText(next)
	return mayBeRefused && live.Get(k.terminal, func(live.Screen) bool { return k.ChecksAnswers() })
}

// delayAtPlace is delay for input that may be sent only at certain places; see needsPlace. It checks the place before and after
// the delay. At a wrong place, a rule's input is refused. A step's secret waits for a right place, unless the program is blocked.
func (k *Keyboard) delayAtPlace(ctx context.Context, how Sending, next chunk) (pacing, error) {
	for {
		var refusal error
		err := k.terminal.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
			v := o.ReadsNext()
			switch {
			case !v.IsOver || k.isRightPlace(o, next):
			case next.isAnswer:
				refusal = ErrNotAsked
			case o.ReadsAlone && o.Idle >= state.BlockedDelay && !o.HasOpenTrigger:
				refusal = ErrNoPlaceForSecret
			case o.HasOpenTrigger:
				refusal = errTriggered
			default:
				return state.NotYet("the program has not asked for the secret")
			}
			return v
		})
		if err != nil || refusal != nil {
			return pacing{}, errors.Join(err, refusal)
		}
		facts, err := k.delay(ctx, how, next)
		if err != nil || k.isRightPlace(facts.Observation, next) {
			return facts, err
		}
	}
}

// isRightPlace reports whether the input may be sent in the program's current state.
func (k *Keyboard) isRightPlace(o state.Observation, next chunk) bool {
	return live.Get(k.terminal, func(shown live.Screen) bool {
		at, question := shown.Snapshot(o), shown.Question()
		switch {
		case next.isAnswer && k.RefusesAnswer != nil && k.ChecksAnswers() && k.RefusesAnswer(at, next.secret):
			return false
		case !next.secret:
			return true
		case !next.isAnswer || question == nil:
			return at.TakesSecret()
		}
		lines := shown.Lines(question.Line, max(at.Line, question.LastLine())+1)
		return at.IsAsking(question.Text, lines, shown.Visible().Text())
	})
}
