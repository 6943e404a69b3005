// Package echo decides which text on the screen is the echo of typed input, and whether all of that input has arrived.
// No other package compares typed text with output.
//
// A [Tracker] works by position. At the first key of an input line it records the cursor's line and the
// prompt. For each frame it aligns the keys with the cells after that prompt (compare.go), which gives
// a [State] and the cells of the echo. An input box that draws its own cursor needs a fallback (box.go).
// After Enter, the tracker remembers those cells, or where a late echo may still appear (entered.go).
//
// Pacing and Enter call [Tracker.Read]. Rules and waits for new text call [Tracker.Covers] and
// [Tracker.CoversEntered]. ptyrepl also needs the end of the echo in the bytes (stream.go), and the echo of tabs (tabs.go).
//
// The package reads no clock and no terminal. Its caller serializes the calls.
package echo

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/state"
)

const (
	// ShortTimeout is how long to wait for an echo when the screen shows no evidence that one is coming.
	ShortTimeout = time.Second
	// LongTimeout is how long to wait for the rest of an echo that has started, as over a link that stalls.
	LongTimeout = 5 * time.Second
)

// ErrLostKeys means that input was not sent, because the program has echoed only part of the preceding text.
var ErrLostKeys = errors.New("the program echoed only part of the typed text, so nothing more was sent; " +
	"if the program loses keys, give --type-delay")

// A Screen is the tracker's view of the terminal at one moment.
type Screen struct {
	state.Cursor
	Now time.Time
	// Version changes whenever the screen does. Updates counts the synchronized updates.
	Version, Updates int

	Alternate, CursorHidden, TakesPastes bool
	// IsOnLastRow means that the cursor is in the bottom row.
	IsOnLastRow bool

	// Lines returns the lines with the numbers [first, end), except any that have been dropped from the log.
	Lines func(first, end int) []string
	// Text returns the visible text.
	Text func() string
	// IsCropped reports whether some row has text up to the margin, where more text may be cut off.
	IsCropped func() bool
}

// A State says what the screen shows of the input line.
type State uint8

// The states.
const (
	Hidden    State = iota // nothing has been echoed
	Pending                // only the start has been echoed
	Confirmed              // all of the text has been echoed, or its end has, in a field that is too small for the text
	Partial                // the text has been echoed with keys missing
	Rewritten              // other text has appeared, such as asterisks or an expanded abbreviation
)

// A Write describes input as it is sent.
type Write struct {
	// Text is the typed or pasted text, or "" for a key such as Tab or Down, and for the mouse.
	Text string
	// IsFirst means that this write starts an input step.
	IsFirst bool
	// IsEnter means that the write is Enter, or ends a typed line. Text then excludes the line end.
	IsEnter bool
	// IsBatched means that several keys are sent together because earlier keys were echoed. They must be echoed too.
	IsBatched bool
	IsSecret  bool

	// Raw and Echo are the terminal's settings.
	Raw, Echo bool
	// IsIdle means that the program was seen to have finished with all earlier input, and is not a relay.
	IsIdle bool
}

// A Result is one comparison of the input line with the screen.
type Result struct {
	State State
	// IsOpen means that there is an input line in raw mode. If there is none, State is Hidden.
	IsOpen bool
	// AtCursor means that the echo is confirmed, and ends at the cursor.
	AtCursor bool
	// IsOnCommandLine means that AtCursor is true in the last row of the alternate screen, as in vim and less.
	IsOnCommandLine bool
	// IsProven means that enough keys have been echoed to prove that the program treats them as text.
	IsProven bool
	// IsBatched means that keys which were sent together are not yet confirmed.
	IsBatched bool
	// HasStopped means that the echo of single keys stopped within the first proofKeys keys, at a prompt without
	// bracketed paste. The program may have turned its echo off, so Pending does not then mean that keys were lost.
	HasStopped bool
	// IsShorter means that less text has appeared after the prompt than was typed.
	IsShorter bool
	// IsAtKnownPrompt means that nothing has been typed, at a prompt that has echoed a batch of keys before.
	IsAtKnownPrompt bool

	// remoteTimeout is how long to wait for a hidden or rewritten echo over a remote link.
	remoteTimeout time.Duration
	cells         []span
}

// LacksKeys reports whether the screen shows that some keys have not arrived.
func (r Result) LacksKeys() bool { return r.State == Pending && !r.HasStopped || r.State == Partial }

// Timeout returns how long to wait for the state to become Confirmed. isLocal means that no remote link can delay the echo.
func (r Result) Timeout(isLocal bool) time.Duration {
	switch {
	case r.State == Pending || r.State == Partial:
		return LongTimeout
	case !r.IsOpen || r.State == Confirmed:
		return 0
	case r.IsBatched:
		return ShortTimeout
	case isLocal:
		return 0
	}
	return r.remoteTimeout
}

// A Tracker follows the echo of one program's input. The zero value is ready for use.
type Tracker struct {
	line *inputLine // the text that has been typed and not entered, or nil
	last inputLine  // the previous input line
	// lastState is the state of the last line when it was entered.
	lastState State
	entered   enteredLines

	firstPrompt string // the first prompt at which a line was typed
	// knownPrompt is the last prompt at which a batch of keys was completely echoed and then entered.
	knownPrompt string
	// enter is the cursor's position at the last input if that input was Enter, and otherwise nil.
	enter *position
	// followsKey means that the last input was a key such as Escape, which may have changed what the next keys do.
	followsKey bool

	// result caches Read until the screen's version differs from resultVersion, or more input is sent.
	result        *Result
	resultVersion int
}

// A position is the line of the cursor in one version of the screen.
type position struct{ Line, Version int }

// Note records a write. It must be called with the screen as it is just before the write.
func (t *Tracker) Note(w Write, s Screen) {
	if w.IsFirst {
		t.entered.forgetPast(s)
	}
	startsText := w.IsFirst && w.Text != ""
	if t.line != nil && startsText && t.line.isRaw && !t.continuesLine(s) {
		t.closeLine(w, s)
	}
	if w.Text != "" {
		t.addText(w, s)
	}
	t.enter = nil
	switch {
	case w.IsEnter:
		t.closeLine(w, s)
		t.enter = &position{Line: s.Line, Version: s.Version}
	case w.Text == "":
		t.closeLine(w, s)
	}
	t.followsKey = w.Text == "" && !w.IsEnter
	t.result = nil
}

// NoteOutput records what the program prints while a line is being typed in raw mode.
func (t *Tracker) NoteOutput(data []byte) {
	if l := t.line; l != nil && l.isRaw && !l.isKeyByKey {
		l.printed = append(l.printed, data...)
		l.printed = l.printed[max(len(l.printed)-Sent{Text: l.text}.MaxBytes(), 0):]
	}
}

// continuesLine reports whether the cursor is still at the end of the input line's echo.
func (t *Tracker) continuesLine(s Screen) bool {
	result := t.Read(s)
	return len(result.cells) > 0 && (result.AtCursor || result.State == Pending)
}

func (t *Tracker) addText(w Write, s Screen) {
	if t.line == nil {
		t.line = &inputLine{
			prompt:       s.Before,
			number:       s.Line,
			updates:      s.Updates,
			isRaw:        w.Raw,
			isTypedAhead: t.enter != nil && t.enter.Line == s.Line,
			followsKey:   t.followsKey,
			isProven:     w.IsBatched, // a first write is batched only at knownPrompt
		}
		t.firstPrompt = cmp.Or(t.firstPrompt, s.Before)
		if w.Raw {
			t.line.screen = compact(s.Text())
			t.line.otherText = len(t.line.screen)
		}
	}
	t.line.add(w)
	t.result = nil
}

// closeLine ends the input line, at Enter or at a key whose effect on the line is not known.
func (t *Tracker) closeLine(w Write, s Screen) {
	line := t.line
	result := t.Read(s)
	t.entered.add(line, result, w, s)
	t.line = nil
	t.result = nil
	if line == nil {
		return
	}
	t.last = *line
	t.lastState = result.State
	// A program that hides the cursor or uses synchronized updates is not a plain line editor, and may draw on its own timer.
	isPlainLine := len(result.cells) > 0 && s.Updates == line.updates && compact(line.prompt) != ""
	switch {
	case !w.IsEnter || !line.isRaw:
	case result.AtCursor && isPlainLine && line.tookBatch:
		t.knownPrompt = line.prompt
	case !result.AtCursor && line.prompt == t.knownPrompt:
		t.knownPrompt = ""
	}
}

// Read compares the input line with the screen.
func (t *Tracker) Read(s Screen) Result {
	if t.result != nil && t.resultVersion == s.Version {
		return *t.result
	}
	var result Result
	switch {
	case t.line == nil:
		result.IsAtKnownPrompt = t.knownPrompt != "" && s.Before == t.knownPrompt && !s.CursorHidden
	case t.line.isRaw:
		result = t.line.compare(s)
		result.remoteTimeout = t.remoteTimeout(result.State, s)
	default: // in canonical mode no key is lost, so only the cells matter
		aligned, _ := t.line.compareAtPrompt(s)
		result.cells = aligned.cells
	}
	t.result, t.resultVersion = &result, s.Version
	return result
}

// remoteTimeout returns how long to wait for an unconfirmed echo, given how the program echoed the previous line.
func (t *Tracker) remoteTimeout(now State, s Screen) time.Duration {
	line := t.line
	isSamePrompt := t.last.text != "" && t.last.prompt == line.prompt
	expectsNone := line.isSecret || state.WordingOf(line.prompt) == state.Password || isSamePrompt && t.lastState == now
	switch {
	case expectsNone || line.isAccepted || line.isTypedAhead || s.Alternate:
		return 0
	case now == Hidden && isSamePrompt:
		return LongTimeout
	}
	return ShortTimeout
}

// Accept records that the caller has waited for the echo, so that Enter does not wait again for a hidden or rewritten echo.
func (t *Tracker) Accept() {
	if t.line != nil {
		t.line.isAccepted = true
		t.result = nil
	}
}

// Abandon gives up on the input line after its echo has failed, so that later input can be sent.
func (t *Tracker) Abandon(s Screen) {
	t.closeLine(Write{Raw: true}, s)
	t.knownPrompt = ""
}

// Covers reports whether a match is caused only by typed input: it lies in the cells of an echo, or in a suggestion
// that the program draws after the cursor while a line is typed.
func (t *Tracker) Covers(m match.Match, s Screen) bool {
	if t.CoversEntered(m) {
		return true
	}
	if t.line == nil {
		return false
	}
	result := t.Read(s)
	isSuggested := m.Line == s.Line && m.End() > len(s.Before) && (result.AtCursor || result.State == Pending || s.Line == t.line.number)
	isInMenu := m.Line > s.Line && !s.Alternate && result.AtCursor && strings.Contains(t.line.keys, compact(m.Text)) // a menu of completions
	if isSuggested || isInMenu || covers(result.cells, m) {
		return true
	}
	isAligned := len(result.cells) > 0 && result.State != Partial
	return !isAligned && t.line.mayShowInRow(m, s)
}

// CoversEntered reports whether a match lies in the echo of a line that has been entered.
func (t *Tracker) CoversEntered(m match.Match) bool { return t.entered.claim(m) }

// MayCover reports whether a match could be in the input line's echo. It is for an incomplete frame, where positions are unreliable.
func (t *Tracker) MayCover(m match.Match) bool {
	return t.line != nil && m.Text != "" && strings.Contains(t.line.text, m.Text)
}

// Lines returns the lines from the input line's prompt up to the cursor.
func (t *Tracker) Lines(s Screen) []string {
	if t.line == nil {
		return []string{s.Before}
	}
	return t.line.rows(s)
}

// Prompt returns the text before the open input line. If no line is open, it returns the previous line's prompt, and isOpen is false.
func (t *Tracker) Prompt() (prompt string, isOpen bool) {
	if t.line != nil {
		return t.line.prompt, true
	}
	return t.last.prompt, false
}

// FirstPrompt returns the text before the first line that was typed at a prompt.
func (t *Tracker) FirstPrompt() string { return t.firstPrompt }

// HasOnlyEchoed reports whether the last input was Enter, and the program has since drawn nothing except the line's echo.
func (t *Tracker) HasOnlyEchoed(s Screen) bool {
	if t.enter == nil || t.enter.Line != s.Line {
		return false
	}
	shown, hasPrompt := strings.CutPrefix(s.Before, t.last.prompt)
	return t.enter.Version == s.Version || hasPrompt && shown != "" && strings.HasPrefix(t.last.text, shown)
}
