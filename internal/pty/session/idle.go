package session

import (
	"context"
	"regexp"
	"sync"
	"time"

	"terminal-capture/internal/vt/term"
)

// AwaitSilence returns once there has been no output for d, counted from the call.
func (s *Session) AwaitSilence(ctx context.Context, d time.Duration) error {
	return s.await(ctx, wakeOnTurnEnd, func(o observation) verdict { return silent(o, d) })
}

// AwaitTurnEnd returns when a program that has the terminal in raw mode has
// nothing more to do, and waits for it. Either it has reported so, or it has
// been silent for idle, with text on its screen and no work reported.
// Behind a relay, that screen must also look as if it waited for a key.
func (s *Session) AwaitTurnEnd(ctx context.Context, idle time.Duration) (reported bool, err error) {
	var reports int
	var reportedAt, workedAt time.Duration // as values of observation.elapsed
	farWorkAt := -1                        // the version of a screen that has been found to show work behind a relay
	err = s.await(ctx, wakeOnTurnEnd, func(o observation) verdict {
		if o.report.Reports != reports {
			reports = o.report.Reports
			reportedAt = o.elapsed
		}
		if whyAtWork(o) != "" {
			workedAt = o.elapsed
		}
		reported = o.report.TurnEnded
		v := turnOver(o, o.elapsed-workedAt, o.elapsed-reportedAt, idle)
		switch {
		case !v.isOver || reported:
			return v
		case !s.hasText():
			return notYet("its screen is blank")
		case o.version == farWorkAt || !s.looksReady() && s.mayRelay(o):
			farWorkAt = o.version
			return notYet("it may be a relay, and the far command shows no prompt")
		}
		return v
	})
	return reported, err
}

// mayRelay reports whether the program passes its terminal on, as ssh -t does, or is hidden from us.
// A relay waits for its terminal whatever the far command is doing.
func (s *Session) mayRelay(o observation) bool { return !o.Known || s.program.Relays() }

func (s *Session) looksReady() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return looksReady(s.term.Screen().Alternate, s.term.Modes(), s.cursor().Before)
}

// progress matches the end of a line after which a command goes on with its work.
var progress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\.\.|…|\d%\W*) *$`) })

// looksReady reports whether a screen is that of a full-screen program or a prompt. beforeCursor is the cursor's line up to it.
//
//	far$ █             ready
//	█                  at work
//	Copying... █       at work
//	[====>   ] 42%█    at work
func looksReady(isAlternate bool, modes term.Modes, beforeCursor string) bool {
	wantsKeys := isAlternate || modes.BracketedPaste || modes.AppCursor || modes.Mouse != 0
	showsProgress := progress().MatchString(beforeCursor)
	return wantsKeys || !showsProgress
}
