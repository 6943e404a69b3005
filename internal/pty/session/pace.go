package session

import (
	"context"
	"errors"
	"strings"
	"time"

	"terminal-capture/internal/vt/keys"
)

// A program in raw mode tells typing from pasting, and Escape from Alt, by what
// arrives together. So input waits for the input before it to be taken in.
const (
	// How long input waits for the program to read what came before it.
	maxUnreadText = 5 * time.Second // Enter, after text
	maxUnread     = 250 * time.Millisecond

	// How long Enter waits for a program that shows no echo to fall silent.
	quietAfterTyping = 50 * time.Millisecond
	quietAfterPaste  = 300 * time.Millisecond // Ink gathers a paste for 100 ms before it draws
	maxReaction      = 2 * time.Second
	// burstWindow outlasts the time in which full-screen programs take Enter for a part of a paste.
	burstWindow = 150 * time.Millisecond
	// escapeWindow outlasts the time in which most programs take ESC for the start of a sequence.
	escapeWindow = 120 * time.Millisecond

	echoLength  = 16  // runes at the end of a text that prove its echo
	pasteLength = 256 // bytes from which typed text is as good as pasted
)

// sent describes the last input.
type sent struct {
	Input
	at                time.Time
	repaints, version int  // of the screen just before it
	stalled           bool // the program has let input lie, so waiting for it is no use
}

func (l *sent) record(input Input, repaints, version int) {
	*l = sent{input, time.Now(), repaints, version, l.stalled}
}

// pace waits until next can be sent without running into the last input.
func (s *Session) pace(ctx context.Context, next Input) error {
	if err := s.AwaitStart(ctx); err != nil {
		return err
	}
	last := &s.keyboard.last
	afterText := last.text != "" && last.kind != forwarded
	if last.at.IsZero() || afterText && next.kind == typed || !s.child.Discipline().Raw {
		return nil
	}
	submits, patience := afterText && next == Key(keys.Enter), maxUnread
	if submits {
		patience = maxUnreadText
	}
	if err := s.awaitRead(ctx, patience); err != nil || last.stalled {
		return err
	}
	switch {
	case submits:
		return s.awaitReaction(ctx)
	case last.kind == pressed && last.key.IsEscape():
		return s.Sleep(ctx, time.Until(last.at.Add(escapeWindow)))
	}
	return nil
}

// awaitRead waits for the input queue to empty. No event tells of that, so it
// looks at every frame, and at growing intervals.
func (s *Session) awaitRead(ctx context.Context, patience time.Duration) error {
	last, start := &s.keyboard.last, time.Now()
	if !s.child.InputPending() {
		last.stalled = false
		return nil
	}
	err := s.watch(ctx, func(now time.Time) (bool, time.Time) {
		pending, waited := s.child.InputPending(), now.Sub(start)
		last.stalled = pending && (last.stalled || waited >= patience)
		return !pending || last.stalled, now.Add(min(waited/2+200*time.Microsecond, sampleEvery))
	})
	if time.Since(start) > quietAfterTyping {
		last.at = time.Now() // the program's own timers start when it reads
	}
	return err
}

// awaitReaction waits until the program shows the last text, or falls silent.
func (s *Session) awaitReaction(ctx context.Context) error {
	last, quiet := s.keyboard.last, quietAfterTyping
	if last.kind == pasted || len(last.text) >= pasteLength {
		quiet = quietAfterPaste
	}
	echoed := func(time.Time) (match, bool) { return match{}, false }
	if tail, err := Literal(tailOf(last.text)); err == nil {
		echoed = s.appears(tail, true)
	}
	seen, start := false, time.Now()
	err := s.watch(ctx, func(now time.Time) (bool, time.Time) {
		if !seen && s.frames.version != last.version {
			_, seen = echoed(now)
		}
		until := last.at.Add(quiet)
		switch repainted := s.term.Repaints() != last.repaints; {
		case seen && !repainted:
			return true, now
		case seen:
			until = last.at.Add(burstWindow)
		case s.frames.lastOutput.After(last.at):
			until = s.frames.lastOutput.Add(quiet)
		}
		return !now.Before(until) || now.Sub(start) >= maxReaction, until
	})
	if errors.Is(err, ErrEnded) {
		return nil // the sending will say so
	}
	return err
}

// tailOf returns the end of the last line of text.
func tailOf(text string) string {
	text = strings.TrimSpace(text)
	runes := []rune(text[max(strings.LastIndexAny(text, "\r\n\t")+1, len(text)-4*echoLength):])
	return string(runes[max(len(runes)-echoLength, 0):])
}
