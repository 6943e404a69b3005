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

// frame returns the current screen, even if it is incomplete. The caller holds mu.
func (t *Terminal) frame(withScrollback bool) Frame {
	f := Frame{Screen: t.term.Screen(), Modes: t.term.Modes()}
	if withScrollback {
		f.Scrollback = t.term.Scrollback()
		f.dropped = t.dropped
	}
	return f
}

// Frame returns the next complete frame. If ctx ends first, it returns the current screen.
func (t *Terminal) Frame(ctx context.Context, withScrollback bool) (f Frame) {
	if t.OnFrame(ctx, func(Screen) { f = t.frame(withScrollback) }) != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		return t.frame(withScrollback)
	}
	return f
}

// Excerpt returns the screen's text for a message, with the secrets masked. If part of a secret may still be visible,
// it returns a line that says so instead. Wrapped rows are joined if join is set, or if there are secrets to mask.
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

// Masked returns a screen with its secrets replaced by asterisks. ok is false if the screen may have shown part of a secret.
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
	rows = strings.Split(t.secrets.MaskPieces(strings.Join(rows, "\n")), "\n") // masking keeps the offsets of the styles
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

// AwaitChange waits for a complete frame whose version differs from seen, and returns that version. If the program or
// ctx ends first, it returns seen.
func (t *Terminal) AwaitChange(ctx context.Context, seen int) (next int) {
	next = seen
	_ = t.Watch(ctx, func(Screen, time.Time) (bool, time.Time) {
		next = t.frames.version
		return next != seen, time.Time{}
	})
	return next
}

// DroppedNotice returns a warning that says how many lines have left the scrollback and how to keep them, or "" if none have.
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

// Follow calls show with each changed frame and its snapshot, at most once per interval; the last frame is not delayed. If show
// is slow, frames are skipped, and the program is blocked only with Options.KeepsEveryLine. A blank screen before the program's
// first output is omitted, unless it is the last frame. Without the scrollback, a change of modes alone also counts as a change.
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
		shown, snapshot = snapshot, shown // reuse the older buffer
		shownModes = f.Modes
		pos.due = time.Now().Add(interval)
		if err := show(f, shown); err != nil {
			return err
		}
	}
	return nil
}

// A followPosition is the progress of one call of Follow.
type followPosition struct {
	withScrollback bool
	version        int       // of the latest frame taken
	due            time.Time // the earliest time for the next frame, unless that frame is the last
	ended          bool      // the last frame has been taken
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

// needsSnapshot reports whether a snapshot is needed now, so that it still overlaps the previous snapshot after more
// rows have scrolled. The caller holds mu.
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

// awaitSnapshot stops reading the program's output until Follow has caught up.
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
