package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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
func (t *Terminal) frame(withScrollback bool) Frame {
	f := Frame{Screen: t.term.Screen(), Modes: t.term.Modes()}
	if withScrollback {
		f.Scrollback = t.term.Scrollback()
		f.dropped = t.dropped
	}
	return f
}

// Frame returns the next whole frame, or if ctx ends first, the screen as it is.
func (t *Terminal) Frame(ctx context.Context, withScrollback bool) (f Frame) {
	if t.OnFrame(ctx, func(Screen) { f = t.frame(withScrollback) }) != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		return t.frame(withScrollback)
	}
	return f
}

// Excerpt returns the screen's text for a message, with the secrets masked. If a part of one may
// still show, it returns a line that says so instead. Wrapped rows are joined on request, or to mask them.
func (t *Terminal) Excerpt(ctx context.Context, join bool) string {
	shown := t.Frame(ctx, false).Screen
	if t.secrets.Empty() && !join {
		return render.Text(shown)
	}
	joined, _ := render.Document(nil, shown, render.Options{Format: "text", Join: true}) // this format never fails
	if masked, ok := t.secrets.Screen(string(joined)); ok {
		return masked
	}
	return "(the screen is left out, because it may show a part of a secret)\n"
}

// Masked returns a screen with asterisks for its secrets. If it had a piece of one, ok is false.
func (t *Terminal) Masked(shown screen.Screen) (masked screen.Screen, ok bool) {
	if t.secrets.Empty() {
		return shown, true
	}
	before := render.Text(shown)
	shown.Lines = slices.Clone(shown.Lines)
	var rows []string
	for _, line := range shown.Lines {
		rows = append(rows, line.Text)
	}
	rows = strings.Split(t.secrets.MaskPieces(strings.Join(rows, "\n")), "\n") // which keeps the offsets of the styles
	for y := range shown.Lines {
		line := &shown.Lines[y]
		line.Text = rows[y]
		line.Runs = slices.Clone(line.Runs)
		for i := range line.Runs {
			line.Runs[i].Style.Link = t.secrets.Mask(line.Runs[i].Style.Link)
		}
	}
	shown.Title = t.secrets.Mask(shown.Title)
	shown.Clipboard = t.secrets.Mask(shown.Clipboard)
	shown.Status.Msg = t.secrets.Mask(shown.Status.Msg)
	_, ok = t.secrets.Screen(before)
	return shown, ok
}

// AwaitChange returns the number of the first whole frame after the one numbered
// seen. If the program or ctx ends first, it returns seen.
func (t *Terminal) AwaitChange(ctx context.Context, seen int) (next int) {
	next = seen
	_ = t.Watch(ctx, func(Screen, time.Time) (bool, time.Time) {
		next = t.frames.version
		return next != seen, time.Time{}
	})
	return next
}

// DroppedNotice says how many lines have left the scrollback, and how to keep them, or is "" if none have.
func (t *Terminal) DroppedNotice() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.dropped == 0 {
		return ""
	}
	advice := "raise --scrollback to keep them"
	if t.term.OverMemory() {
		advice = "a scrollback holds 16 MiB at most, so to keep them leave out -z, and pipe into vtrender"
	}
	return fmt.Sprintf("the last snapshot lacks the first %d lines; %s", t.dropped, advice)
}

// Follow passes show each frame that differs from the one before, with its
// snapshot, at most once an interval, and the last frame whenever it comes. A
// slow show makes it skip frames. It holds the program up only with Options.KeepsEveryLine. A blank
// screen before the program's first output is left out, unless it is the last.
// Without the scrollback, a frame also differs if only its modes do.
func (t *Terminal) Follow(ctx context.Context, interval time.Duration, withScrollback bool, show func(Frame, []byte) error) error {
	pos := followPosition{withScrollback: withScrollback}
	var shown, snapshot []byte
	var shownModes term.Modes
	for !pos.ended {
		f, err := t.nextFrame(ctx, &pos)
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
func (t *Terminal) nextFrame(ctx context.Context, pos *followPosition) (f Frame, err error) {
	err = t.Watch(ctx, func(_ Screen, now time.Time) (bool, time.Time) {
		pos.ended = t.reading.Err() != nil
		if !pos.ended && t.frames.version == pos.version {
			return false, time.Time{}
		}
		if !pos.ended && now.Before(pos.due) && !t.needsSnapshot() {
			return false, pos.due
		}
		f = t.frame(pos.withScrollback)
		pos.version = t.frames.version
		t.scrolledAtSnapshot = t.dropped + t.term.ScrollbackLength()
		t.onSnapshot.raise()
		return true, now
	})
	if errors.Is(err, ErrEnded) {
		pos.ended = true
		return t.Frame(ctx, pos.withScrollback), nil
	}
	return f, err
}

// needsSnapshot reports whether so many rows have scrolled since the last snapshot that more could leave no overlap with it.
// The caller holds mu.
func (t *Terminal) needsSnapshot() bool {
	if t.snapshotRows == 0 {
		return false
	}
	capacity := t.snapshotRows
	if t.dropped > 0 { // the scrollback may be limited by its memory
		capacity = min(capacity, t.term.ScrollbackLength())
	}
	return t.dropped+t.term.ScrollbackLength()-t.scrolledAtSnapshot > capacity/2
}

// awaitSnapshot holds the program up while Follow needs to catch up.
func (t *Terminal) awaitSnapshot() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.needsSnapshot() && t.reading.Err() == nil {
		taken := t.onSnapshot.next()
		t.showFrame(time.Now(), false)
		t.mu.Unlock()
		select {
		case <-taken:
		case <-t.reading.Done():
		}
		t.mu.Lock()
	}
}
