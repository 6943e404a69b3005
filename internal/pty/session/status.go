package session

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// These bound what a program can make us remember.
const (
	maxTitles = 256
	maxTasks  = 1024
)

// reports is what the program has said of itself, by OSC 7501 and in its title. The session's mu guards it.
type reports struct {
	status    screen.Status
	gaveUp    bool // see Progress
	title     string
	count     int             // of status reports, its tasks' included
	printed   int             // the terminal's count of characters at the program's own last report
	tasks     map[string]bool // the ids of those that have not ended
	onTurnEnd signal

	markedAt time.Time // when the last input went
	// Since then:
	states []screen.State
	titles []string
}

// mark forgets what was said before an input.
func (r *reports) mark() {
	r.markedAt = time.Now()
	r.states = nil
	r.titles = nil
}

// turnEnded reports whether the program's latest report, since the last input, is that it has stopped working.
func (r *reports) turnEnded() bool {
	switch r.status.State {
	case screen.Done, screen.Blocked, screen.Failed:
		return len(r.states) > 0
	case screen.Idle:
		return slices.Contains(r.states, screen.Working)
	}
	return false
}

// noteReport is called by the terminal, with mu held.
func (s *Session) noteReport(id string, status screen.Status) {
	r := &s.reports
	r.count++
	if id != "" {
		r.noteTask(id, status.State)
		return
	}
	wasWorking := r.gaveUp || r.status.State == screen.Working // leaving out earlier reports of idle
	r.gaveUp = status.State == screen.Idle && wasWorking
	r.status = status
	r.printed = s.term.Printed()
	if !slices.Contains(r.states, status.State) {
		r.states = append(r.states, status.State)
	}
	if r.turnEnded() {
		r.onTurnEnd.raise()
	}
}

func (r *reports) noteTask(id string, state screen.State) {
	if r.tasks == nil {
		r.tasks = map[string]bool{}
	}
	delete(r.tasks, id)
	goesOn := state == screen.Working || state == screen.Blocked
	if goesOn && len(r.tasks) < maxTasks {
		r.tasks[id] = true
	}
}

// noteTitle is called by the terminal, with mu held.
func (s *Session) noteTitle(title string) {
	r := &s.reports
	r.title = title
	if len(r.titles) == maxTitles {
		r.titles = r.titles[1:]
	}
	r.titles = append(r.titles, title)
}

// A Progress is the state of the program, by its own reports.
type Progress struct {
	screen.Status
	// TurnEnded means that since the last input it has reported done, blocked or
	// error, or idle after working, and has not gone back to work.
	TurnEnded bool
	// GaveUp means that it is idle, and went there straight from working, whatever input has come since.
	GaveUp bool
	// Tasks is the number of its tasks that it has reported to be under way.
	Tasks int
	// Reports counts its reports.
	Reports int
}

// Progress returns what the program has reported.
func (s *Session) Progress() Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &s.reports
	return Progress{
		Status:    r.status,
		TurnEnded: r.turnEnded(),
		GaveUp:    r.gaveUp,
		Tasks:     len(r.tasks),
		Reports:   r.count,
	}
}

// WaitStatus returns when the program has reported one of the states since the
// last input, and the screen that follows the report is whole.
func (s *Session) WaitStatus(ctx context.Context, states []screen.State) (screen.State, error) {
	var met screen.State
	err := s.watch(ctx, func(time.Time) (bool, time.Time) {
		for _, state := range s.reports.states {
			if slices.Contains(states, state) {
				met = state
			}
		}
		return met != "", time.Time{}
	})
	if err == nil && met != screen.Working {
		s.AwaitReportedScreen(ctx)
	}
	return met, err
}

// AwaitReportedScreen returns when the screen that follows the last report is whole, or ctx ends.
func (s *Session) AwaitReportedScreen(ctx context.Context) {
	// If the program ends, its screen is whole too.
	_ = s.observe(ctx, wakeOnTurnEnd, func(o observation) bool {
		return s.hasDrawnReport(o) || o.elapsed >= maxAfterReport
	})
}

// AwaitInputHandled returns when the status and the screen are no longer those from before the last
// input. Either the program has reported work since, or it has read the input, has had the time
// to react, and is at rest. No other report will do, because it may have been on its way already.
func (s *Session) AwaitInputHandled(ctx context.Context) error {
	var unreadAt time.Time
	return s.observe(ctx, wakeOnTurnEnd, func(o observation) bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		r := &s.reports
		hasWorked := r.status.State == screen.Working || slices.Contains(r.states, screen.Working)
		if r.markedAt.IsZero() || hasWorked {
			return true
		}
		if o.unread {
			unreadAt = time.Now()
		}
		hadTime := min(time.Since(r.markedAt), time.Since(unreadAt)) >= typingGuard
		isStill := o.isCalm && o.calm >= flicker
		onlyAnimates := o.elapsed >= maxAfterReport && !o.Busy
		hasSettled := isStill || onlyAnimates
		return hadTime && o.mayWait() && hasSettled
	})
}

// hasDrawnReport reports whether the program has finished drawing what it last reported.
func (s *Session) hasDrawnReport(o observation) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case !s.frames.whole() || o.writing:
		return false
	case s.term.Printed() == s.reports.printed && o.calm < beforeDrawing:
		return false
	case s.reports.status.State == screen.Blocked:
		mayHaveTimer := o.WakesItself || o.Waiting == child.Unsure
		mayHoldBack := mayHaveTimer && time.Since(s.reports.markedAt) < typingGuard
		return o.calm >= afterBlocking && !mayHoldBack
	}
	// An event loop that has ended a synchronized update, and gone back to sleep, needs no more time.
	hasFinished := s.frames.synchronized && o.waitsInEventLoop()
	return hasFinished || o.calm >= afterDrawing
}

// WaitTitle returns a title that matches. One that was set since the last input
// counts at once. An older one counts when the program has dealt with that
// input and kept it, so that a "Ready" from before is not taken for the next.
func (s *Session) WaitTitle(ctx context.Context, re *regexp.Regexp) (title string, err error) {
	matches := func(settled bool) bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		title = s.reports.title
		if at := slices.IndexFunc(s.reports.titles, re.MatchString); at >= 0 {
			title = s.reports.titles[at]
			return true
		}
		return settled && re.MatchString(title)
	}
	var waitingSince time.Duration
	err = s.observe(ctx, wakeOnTurnEnd, func(o observation) bool {
		if o.unread || !o.mayWait() {
			waitingSince = o.elapsed
		}
		return matches(o.elapsed-waitingSince >= oldTitle && o.isCalm)
	})
	if errors.Is(err, ErrEnded) && matches(true) {
		return title, nil
	}
	return title, err
}
