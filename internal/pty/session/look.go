package session

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"terminal-capture/internal/vt/screen"
)

// A Look says which screen to wait for. It is always one that has followed the program's reaction to the last input.
type Look struct {
	// Key returns what counts in a screen. It must not use the session.
	Key func(screen.Screen) string
	// Want, if set, is the key to wait for.
	Want *string
	// IsToKeep means that the screen must have stood still for long enough to be stored as the right one.
	IsToKeep bool
	// IsLast means that a program with a timer running gets the time to react to earlier inputs too.
	IsLast bool
}

// looking has the facts by which a screen is taken or not.
type looking struct {
	observation
	look Look

	isWanted bool
	// isCurrent means that the program has written nothing since the frame that has the key.
	isCurrent bool
	behindFor time.Duration // since it last was
	stillFor  time.Duration // since the key last changed
	// isOld means that the key is that of the screen before the last input, which was read that long ago.
	isOld      bool
	readFor    time.Duration
	isAnswered bool // it has written since that input
	mayRelay   bool // known only if it matters
	// readsAgain means that two polls in a row found it calm in a plain read. One may catch the read that takes the input.
	readsAgain bool
}

// decide says whether the screen is the one to take.
func (l looking) decide() verdict {
	isIdle := l.isCalm && l.waitsWithoutTimer() && !l.mayRelay
	isWaitedFor := l.look.Want != nil
	hasLasted := l.stillFor >= flicker && (l.isCalm || isWaitedFor)
	if l.look.IsLast {
		hasLasted = l.stillFor >= oldScreen
	}
	isRestless := l.elapsed >= maxAnimation
	if l.look.IsToKeep || isWaitedFor {
		isRestless = l.stillFor >= maxRestless
	}
	neverStopsDrawing := l.behindFor >= maxRestless
	switch {
	case l.unread:
		return notYet(whyNotCalm(l.observation))
	case !l.isWanted:
		return notYet("the screen differs")
	case l.isOld && l.whyNotReacted() != "":
		return notYet(l.whyNotReacted())
	case l.look.IsToKeep && l.stillFor < stillToKeep:
		return notYet("the screen has changed")
	case l.isCurrent && (hasLasted || isIdle):
		return over("it has drawn the screen, and has stopped")
	case isRestless && (l.isCurrent || neverStopsDrawing):
		return over("limit: it has drawn the screen, and goes on drawing or computing")
	}
	return notYet("it may be about to draw more")
}

// whyNotReacted says why a screen that has not changed may yet change for the last input, or returns "".
func (l looking) whyNotReacted() string {
	patience := oldScreen
	if l.mayRelay {
		patience = oldFarScreen
	}
	isAtRest := l.isCalm && l.mayWait()
	onlyAnimates := l.isAnswered && l.readFor >= maxAsleep
	switch {
	case l.readsAgain && !l.mayRelay:
		return ""
	case !isAtRest && !onlyAnimates:
		return "the screen is as it was before the last input, and " + whyNotAtRest(l.observation)
	case l.readFor < patience:
		return "the screen is as it was before the last input, and it may draw on a timer"
	}
	return ""
}

// AwaitScreen returns the screen that look asks for. If it fails, it returns the last that it saw.
// The last screen of a program that has ended will do, unless that has crashed.
func (s *Session) AwaitScreen(ctx context.Context, look Look) (shown screen.Screen, err error) {
	if showsStart := look.Want != nil && *look.Want != ""; !showsStart {
		err = s.AwaitStart(ctx)
	}
	l := looking{look: look}
	var key, oldKey string
	version := -1
	s.mu.Lock()
	before := s.beforeInput
	s.mu.Unlock()
	if before != nil {
		oldKey = look.Key(before.screen)
		l.readFor = time.Since(before.at)
	}
	take := func(now screen.Screen) {
		shown = now
		if next := look.Key(now); next != key {
			key = next
			l.stillFor = 0
		}
		l.isWanted = look.Want == nil || key == *look.Want
		l.isOld = before != nil && key == oldKey
	}
	if err == nil {
		latest, stop := s.followFrames()
		defer stop()
		s.awaitReplyInTurn()
		err = s.await(ctx, wakeOnOutput, func(o observation) verdict {
			l.follow(o)
			if frame := latest(); frame != nil && frame.version != version {
				version = frame.version
				take(frame.screen)
			}
			if l.isCurrent = version == o.version && !o.writing; l.isCurrent {
				l.behindFor = 0
			}
			l.isAnswered = before != nil && o.version != before.version
			needsRest := l.isOld || look.IsLast
			l.mayRelay = needsRest && l.isWanted && o.Raw && s.mayRelay(o)
			return l.decide()
		})
	}
	if err == nil {
		s.noteWaitMet()
		return shown, nil
	}
	take(s.Frame(ctx, false).Screen)
	switch ended := errors.Is(err, ErrEnded); {
	case ended && s.Condition().HasCrashed():
		return shown, ErrCrashed
	case ended && l.isWanted && s.Condition().HasEnded:
		return shown, nil
	}
	return shown, err
}

// follow carries the times on to another poll.
func (l *looking) follow(o observation) {
	l.readsAgain = l.OnlyReads && o.OnlyReads && o.calm > 0
	l.observation = o
	l.stillFor += o.step
	l.behindFor += o.step
	l.readFor += o.step
	if o.unread {
		l.readFor = 0
	}
}

// followFrames returns a function that gives the latest whole frame, or nil before the first, until stop is called.
func (s *Session) followFrames() (latest func() *pastScreen, stop func()) {
	var frame atomic.Pointer[pastScreen]
	w := s.startWatch(func(now time.Time) (bool, time.Time) {
		frame.Store(&pastScreen{screen: s.term.Screen(), version: s.frames.version, at: now})
		return false, time.Time{}
	})
	return frame.Load, func() { s.endWatch(w) }
}

// A pastScreen is the screen at some moment.
type pastScreen struct {
	screen  screen.Screen
	version int
	at      time.Time
}
