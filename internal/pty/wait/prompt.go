package wait

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// Prompt returns when the program has started and waits for input, no trigger is open, and whyPrompt returns a
// reason. If the program stays at a question instead, the error is a *state.NeedsInput.
//
// whyPrompt is called with the screen locked, and must not use the terminal.
func Prompt(ctx context.Context, t *live.Terminal, whyPrompt func(state.Snapshot) (reason string)) (at state.Snapshot, err error) {
	t.AwaitOutput()
	var question error
	err = t.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
		if v := mayBePrompting(t, o); !v.IsOver {
			return v
		}
		return live.Get(t, func(s live.Screen) state.Verdict {
			if s.Version() != o.Version || o.Writing {
				return state.NotYet("the program is drawing")
			}
			if s.FireBeforeInput() {
				return state.NotYet("a rule is still running")
			}
			if at = s.Snapshot(o); !at.IsLinkQuiet() {
				return state.NotYet("more bytes may be on their way")
			}
			if reason := whyPrompt(at); reason != "" {
				return state.Over(reason)
			}
			if question = at.Unanswered(); question != nil {
				return state.Over("the program waits at a question")
			}
			return state.NotYet("the program waits for input, but not at its prompt")
		})
	})
	if err == nil {
		t.SkipStart()
	}
	return at, cmp.Or(err, question)
}

// mayBePrompting decides, from the observation alone, whether to examine the screen for a prompt.
func mayBePrompting(t *live.Terminal, o state.Observation) state.Verdict {
	isStarting := !t.IsStartSkipped() && o.Silent < state.MaxBusy
	switch {
	case !o.AwaitsInput():
		return state.NotYet(o.WhyNotWaiting())
	case o.Report.State == screen.Working:
		return state.NotYet("the program reports that it is working")
	case isStarting && o.Idle < o.StartDelay(live.Get(t, live.Screen.HasText)):
		return state.NotYet("the program may still be starting")
	}
	return state.Over("the program waits for input")
}

// Input returns the cursor's line when the program needs input.
func Input(ctx context.Context, t *live.Terminal) (line string, err error) {
	Reaction(ctx, t)
	at, err := Prompt(ctx, t, func(at state.Snapshot) string {
		if at.IsWaiting() == child.Yes {
			return "the program needs input"
		}
		return ""
	})
	if _, isQuestion := errors.AsType[*state.NeedsInput](err); err != nil && !isQuestion {
		return "", err
	}
	return live.Get(t, func(s live.Screen) string { return strings.Join(s.Lines(at.Line, at.Line+1), "") }), nil
}

// Echo returns when the text since the last Enter has been echoed, or when it is clear that the program hides or
// rewrites the text. If keys are missing, the error is echo.ErrLostKeys.
func Echo(ctx context.Context, t *live.Terminal) (isHidden bool, err error) {
	t.AwaitOutput()
	var found echo.Result
	err = t.Await(ctx, live.WakeOnOutput, func(o state.Observation) state.Verdict {
		if !o.Raw { // in canonical mode no key is lost, whatever the screen shows
			found, isHidden = echo.Result{}, !o.Echo
			return state.Over("the terminal is in canonical mode")
		}
		t.With(func(s live.Screen) { found = s.Echo().Read(s.ForEcho()) })
		isHidden = found.State == echo.Hidden
		if found.State == echo.Confirmed && (o.IsIdle || o.WaitsWithoutTimer()) {
			return state.Over("the program has echoed the text")
		}
		timeout := found.Timeout(o.WaitsWithoutTimer() && !t.MayRelay(o))
		if o.MayWait() && (o.IsIdle && o.Idle >= timeout || !o.Unread && o.Silent >= echo.LongTimeout) {
			return state.Over("the program has not echoed the text as it was typed")
		}
		return state.NotYet("the text has not been echoed yet")
	})
	t.With(func(s live.Screen) { s.Echo().Accept() })
	if err == nil && (found.LacksKeys() || found.IsShorter) {
		err = echo.ErrLostKeys
	}
	return isHidden, err
}
