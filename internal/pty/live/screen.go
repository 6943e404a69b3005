package live

import (
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// A Screen is the terminal while its lock is held. Do not keep a Screen, or call the Terminal's methods while using it.
type Screen struct{ t *Terminal }

// With calls use with the lock held, so that no output is processed meanwhile.
func (t *Terminal) With(use func(Screen)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	use(Screen{t})
}

// Get returns one value of the screen, as in Get(t, Screen.Cursor).
func Get[Value any](t *Terminal, get func(Screen) Value) (value Value) {
	t.With(func(s Screen) { value = get(s) })
	return value
}

// Shown returns the cells of the screen.
func (s Screen) Shown() screen.Screen { return s.t.term.Screen() }

// Modes returns the modes that the program has set.
func (s Screen) Modes() term.Modes { return s.t.term.Modes() }

// Size returns the size of the screen.
func (s Screen) Size() screen.Size { return s.t.term.Size() }

// LeftOn names the modes that the program has set and not reset; see term.Terminal.LeftOn.
func (s Screen) LeftOn(hasShell bool) []string { return s.t.term.LeftOn(hasShell) }

// Log returns the log of lines, in which searches start.
func (s Screen) Log() *match.Log { return &s.t.log }

// Echo returns the echo tracker.
func (s Screen) Echo() *echo.Tracker { return &s.t.echo }

// Version counts the changes of the screen.
func (s Screen) Version() int { return s.t.frames.version }

// Printed counts the characters that the program has printed.
func (s Screen) Printed() int { return s.t.term.Printed() }

// Repaints counts the sequences by which the program has moved back to redraw its screen.
func (s Screen) Repaints() int { return s.t.term.Repaints() }

// IsWhole reports whether the screen is a complete frame.
func (s Screen) IsWhole() bool { return s.t.frames.whole() }

// IsSynchronized reports whether the last complete frame was the end of a synchronized update.
func (s Screen) IsSynchronized() bool { return s.t.frames.synchronized }

// LastOutput returns the time of the program's latest output.
func (s Screen) LastOutput() time.Time { return s.t.frames.lastOutput }

// HeldUp returns the total time for which Options.Output has blocked the program.
func (s Screen) HeldUp() time.Duration { return s.t.frames.blocked.Total() }

// HasEnded reports whether the capture has ended.
func (s Screen) HasEnded() bool { return s.t.reading.Err() != nil }

// Freeze ends the capture at the current frame. Only a Check may call it, because the frame must be complete.
func (s Screen) Freeze() { s.t.stopReading() }

// HasText reports whether the screen is not blank.
func (s Screen) HasText() bool { return len(screen.TrimBlank(s.Shown().Lines)) > 0 }

// View returns the terminal as searches need it.
func (s Screen) View() match.View {
	return match.View{Screen: s.Shown(), Unwritten: s.t.term.Unwritten(), MidWrite: s.t.isMidWrite}
}

// Visible returns a page of the screen, without the lines that have scrolled off.
func (s Screen) Visible() match.Page {
	return s.t.log.Page(s.t.log.Top(), match.View{Screen: s.Shown()})
}

// Find returns every place where a pattern is on the screen.
func (s Screen) Find(pattern match.Pattern) []match.Match {
	return slices.DeleteFunc(pattern.Find(s.Visible(), -1), func(m match.Match) bool { return m.Row == match.ScrolledOff })
}

// Cursor returns where the cursor is.
func (s Screen) Cursor() state.Cursor {
	if s.t.knownCursor == nil { // cached, because each key needs it several times
		shown := s.Shown()
		_, shown.Cursor.Col = s.t.term.Position() // past the last column, if the next character will wrap
		line, before := s.t.log.BeforeCursor(shown)
		s.t.knownCursor = &state.Cursor{Line: line, Before: before}
	}
	return *s.t.knownCursor
}

// Lines returns the lines with the numbers [first, end), except any that have been dropped from the log.
func (s Screen) Lines(first, end int) (lines []string) {
	s.t.log.Page(first, match.View{Screen: s.Shown()}).Each(func(line match.Line) {
		if first <= line.Number && line.Number < end {
			lines = append(lines, line.Text)
		}
	})
	return lines
}

// linesAbove is how many lines above the cursor's line a snapshot includes.
const linesAbove = 8

// Snapshot combines an observation with the screen.
func (s Screen) Snapshot(o state.Observation) state.Snapshot {
	shown := s.ForEcho()
	at := state.Snapshot{
		Observation:  o,
		Cursor:       shown.Cursor,
		Above:        s.Lines(shown.Line-linesAbove, shown.Line),
		Alternate:    shown.Alternate,
		CursorHidden: shown.CursorHidden,
		TakesPastes:  shown.TakesPastes,
		IsShell:      s.t.program.IsShell,
		FirstPrompt:  s.t.echo.FirstPrompt(),
		LinkQuiet:    s.t.link.quietTime(),
		Foreground:   s.t.program.Foreground,
		IsPiped:      s.t.isPiped,
		MayRelay:     o.Raw && s.t.MayRelay(o),
		IsAnswered:   s.t.echo.HasOnlyEchoed(shown),
		IsHandedOver: s.t.releasesAtEnter != nil && *s.t.releasesAtEnter != s.t.releases,
	}
	at.InputPrompt, at.IsTyping = s.t.echo.Prompt()
	return at
}

// ForEcho returns the screen as the echo tracker needs it.
func (s Screen) ForEcho() echo.Screen {
	shown, modes := s.Shown(), s.Modes()
	return echo.Screen{
		Cursor:       s.Cursor(),
		Now:          time.Now(),
		Version:      s.t.frames.version,
		Updates:      s.t.frames.updates,
		Alternate:    shown.Alternate,
		CursorHidden: modes.CursorHidden,
		TakesPastes:  modes.BracketedPaste,
		IsOnLastRow:  shown.Cursor.Row == shown.Rows-1,
		Lines:        s.Lines,
		Text:         func() string { return s.Visible().Text() },
		IsCropped: func() bool {
			return slices.ContainsFunc(shown.Lines, func(row screen.Line) bool {
				return !row.Wrapped && screen.Width(strings.TrimRightFunc(row.Text, screen.IsFiller)) >= shown.Cols-1
			})
		},
	}
}
