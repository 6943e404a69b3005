package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// A Frame is the terminal at one moment.
type Frame struct {
	screen.Screen
	Scrollback []screen.Line
	Modes      term.Modes
	dropped    int // rows that have left the scrollback
}

// Snapshot returns the frame as terminal output.
func (f Frame) Snapshot() []byte { return render.Snapshot(nil, f.Scrollback, f.Screen) }

// frame returns the screen as it is. The caller holds mu.
func (s *Session) frame(withScrollback bool) Frame {
	f := Frame{Screen: s.term.Screen(), Modes: s.term.Modes()}
	if withScrollback {
		f.Scrollback = s.term.Scrollback()
		f.dropped = s.dropped
	}
	return f
}

// Frame returns the next whole frame, or if ctx ends first, the screen as it is.
func (s *Session) Frame(ctx context.Context, withScrollback bool) (f Frame) {
	if s.onFrame(ctx, func() { f = s.frame(withScrollback) }) != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.frame(withScrollback)
	}
	return f
}

// Excerpt returns the screen's text for a message, with the secrets masked. If a part of one may
// still show, it returns a line that says so instead. Wrapped rows are joined on request, or to mask them.
func (s *Session) Excerpt(ctx context.Context, join bool) string {
	shown := s.Frame(ctx, false).Screen
	if s.secrets.Empty() && !join {
		return render.Text(shown)
	}
	joined, _ := render.Document(nil, shown, render.Options{Format: "text", Join: true}) // this format never fails
	if masked, ok := s.secrets.Screen(string(joined)); ok {
		return masked
	}
	return "(the screen is left out, because it may show a part of a secret)\n"
}

// Masked returns a screen with asterisks for its secrets. If a part of one may still show, ok is false.
func (s *Session) Masked(shown screen.Screen) (masked screen.Screen, ok bool) {
	if s.secrets.Empty() {
		return shown, true
	}
	shown.Lines = slices.Clone(shown.Lines)
	for y := range shown.Lines {
		line := &shown.Lines[y]
		line.Text = s.secrets.Mask(line.Text) // which keeps the offsets of the styles
		line.Runs = slices.Clone(line.Runs)
		for i := range line.Runs {
			line.Runs[i].Style.Link = s.secrets.Mask(line.Runs[i].Style.Link)
		}
	}
	shown.Title = s.secrets.Mask(shown.Title)
	shown.Clipboard = s.secrets.Mask(shown.Clipboard)
	shown.Status.Msg = s.secrets.Mask(shown.Status.Msg)
	_, ok = s.secrets.Screen(render.Text(shown))
	return shown, ok
}

// AwaitChange returns the number of the first whole frame after the one numbered
// seen. If the program or ctx ends first, it returns seen.
func (s *Session) AwaitChange(ctx context.Context, seen int) (next int) {
	next = seen
	_ = s.watch(ctx, func(time.Time) (bool, time.Time) {
		next = s.frames.version
		return next != seen, time.Time{}
	})
	return next
}

// DroppedNotice says how many lines have left the scrollback, and how to keep them, or is "" if none have.
func (s *Session) DroppedNotice() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dropped == 0 {
		return ""
	}
	advice := "raise --scrollback to keep them"
	if s.term.OverMemory() {
		advice = "a scrollback holds 16 MiB at most, so to keep them leave out -z, and pipe into vtrender"
	}
	return fmt.Sprintf("the last snapshot lacks the first %d lines; %s", s.dropped, advice)
}

// Follow passes show each frame that differs from the one before, with its
// snapshot, at most once an interval, and the last frame whenever it comes. A
// slow show makes it skip frames, and never holds up the program. A blank
// screen before the program's first output is left out, unless it is the last.
// Without the scrollback, a frame also differs if only its modes do.
func (s *Session) Follow(ctx context.Context, interval time.Duration, withScrollback bool, show func(Frame, []byte) error) error {
	pos := followPosition{withScrollback: withScrollback}
	var shown, snapshot []byte
	var shownModes term.Modes
	for !pos.ended {
		f, err := s.nextFrame(ctx, &pos)
		if err != nil {
			return err
		}
		snapshot = render.Snapshot(snapshot[:0], f.Scrollback, f.Screen)
		snapshot = render.AppendDropped(snapshot, f.dropped)
		modesChanged := !withScrollback && f.Modes != shownModes
		if bytes.Equal(snapshot, shown) && !modesChanged {
			continue
		}
		shown, snapshot = snapshot, shown // the older buffer is used again
		shownModes = f.Modes
		pos.due = time.Now().Add(interval)
		if err := show(f, shown); err != nil {
			return err
		}
	}
	return nil
}

// A followPosition is how far one call of Follow has got.
type followPosition struct {
	withScrollback bool
	version        int       // of the last frame that it took
	due            time.Time // the earliest time for the next, unless that is the last
	ended          bool      // it has taken the last
}

// nextFrame waits for a frame after pos, and moves pos to it.
func (s *Session) nextFrame(ctx context.Context, pos *followPosition) (f Frame, err error) {
	err = s.watch(ctx, func(now time.Time) (bool, time.Time) {
		pos.ended = s.reading.Err() != nil
		if !pos.ended && s.frames.version == pos.version {
			return false, time.Time{}
		}
		if !pos.ended && now.Before(pos.due) {
			return false, pos.due
		}
		f = s.frame(pos.withScrollback)
		pos.version = s.frames.version
		return true, now
	})
	if errors.Is(err, ErrEnded) {
		pos.ended = true
		return s.Frame(ctx, pos.withScrollback), nil
	}
	return f, err
}

// Size returns the size of the screen.
func (s *Session) Size() screen.Size {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.term.Size()
}

// Modes returns the modes that the program has set.
func (s *Session) Modes() term.Modes {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.term.Modes()
}
