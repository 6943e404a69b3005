package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/screen"
)

// A Look says which screen to wait for. It is always one that has followed the program's reaction to the last input.
type Look struct {
	// Key returns what counts in a screen. It must not use the session.
	Key func(screen.Screen) string
	// Want, if set, is the key to wait for.
	Want *string
	// Still, if set, is how long the key must not change.
	Still time.Duration
}

// looking has the facts by which a screen is taken or not.
type looking struct {
	observation
	look Look

	isWanted bool
	stillFor time.Duration // since the key last changed
	// isOld means that the key is that of the screen before the last input, which was read that long ago.
	isOld      bool
	readFor    time.Duration
	isAnswered bool // it has written since that input
	mayRelay   bool // known only if isOld
}

// decide says whether the screen is the one to take.
func (l looking) decide() verdict {
	isIdle := l.isCalm && l.waitsWithoutTimer() && !l.mayRelay
	takesAny := l.look.Want == nil && l.look.Still == 0
	switch {
	case l.unread:
		return notYet(whyNotCalm(l.observation))
	case !l.isWanted:
		return notYet("the screen differs")
	case l.isOld && l.whyNotReacted() != "":
		return notYet(l.whyNotReacted())
	case l.stillFor < l.look.Still:
		return notYet("the screen has changed")
	case isIdle && l.isWhole, l.stillFor >= flicker && (l.isCalm || l.look.Want != nil):
		return over("it has drawn the screen, and has stopped")
	case !takesAny && l.stillFor >= maxRestless, takesAny && l.elapsed >= maxAnimation:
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
	case l.isCalm && l.OnlyReads && !l.mayRelay:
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
	if look.Want == nil { // a screen that is wanted shows that start-up is over
		err = s.AwaitStart(ctx)
	}
	l := looking{look: look}
	var key, oldKey string
	version := -1
	s.mu.Lock()
	before := s.marked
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
		s.awaitReplyInTurn()
		err = s.await(ctx, wakeOnOutput, func(o observation) verdict {
			l.observation = o
			l.stillFor += o.step
			l.readFor += o.step
			if o.unread {
				l.readFor = 0
			}
			if now, nowVersion, isWhole := s.wholeScreen(); isWhole && nowVersion != version {
				version = nowVersion
				take(now)
			}
			l.isWhole = version == o.version && !o.writing
			l.isAnswered = before != nil && o.version != before.version
			l.mayRelay = l.isOld && l.isWanted && o.Raw && s.mayRelay(o)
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

// wholeScreen returns the screen and its version, if that is not half drawn.
func (s *Session) wholeScreen() (shown screen.Screen, version int, isWhole bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.frames.whole() {
		return shown, 0, false
	}
	return s.term.Screen(), s.frames.version, true
}

// A markedScreen is the one before an input.
type markedScreen struct {
	screen  screen.Screen
	version int
	at      time.Time
}

// Find returns every place where a pattern is on the screen.
func (s *Session) Find(pattern match.Pattern) []match.Match {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.findVisible(pattern)
}

// findVisible is Find for a caller that holds mu.
func (s *Session) findVisible(pattern match.Pattern) []match.Match {
	return slices.DeleteFunc(pattern.Find(s.visible(), -1), func(m match.Match) bool { return m.Row == match.ScrolledOff })
}

// WaitVisible waits for text that is on the screen now.
func (s *Session) WaitVisible(ctx context.Context, pattern match.Pattern) (m match.Match, err error) {
	err = s.awaitText(ctx, textMissing, textShown, func(time.Time) (bool, time.Time) {
		found := s.findVisible(pattern)
		if len(found) > 0 {
			m = found[0]
		}
		return len(found) > 0, time.Time{}
	})
	return m, err
}

// Masked returns a screen with asterisks for its secrets. If a part of one may still show, ok is false.
func (s *Session) Masked(shown screen.Screen) (masked screen.Screen, ok bool) {
	if s.secrets.Empty() {
		return shown, true
	}
	shown.Lines = slices.Clone(shown.Lines)
	for y := range shown.Lines {
		shown.Lines[y].Text = s.secrets.Mask(shown.Lines[y].Text) // which keeps the offsets of the styles
	}
	shown.Title = s.secrets.Mask(shown.Title)
	shown.Clipboard = s.secrets.Mask(shown.Clipboard)
	_, ok = s.secrets.Screen(render.Text(shown))
	return shown, ok
}
