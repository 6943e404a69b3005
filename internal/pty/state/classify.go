// Package state decides what a program is doing. Every tool, wait and message uses its answers.
//
// [Snapshot.Classify] says whether the program is working, in a TUI, at a prompt or at a question. It uses
// the lists of prompt shapes and question wordings in wording.go. The functions in settle.go decide
// from an [Observation] whether the program has started or has reacted to input. ending.go decides how a run ends,
// and secret.go where a secret may be typed.
//
// The package reads no clock and no terminal. Each decision takes plain values, and a [Verdict] has its reason for the trace.
package state

import (
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

// A Cursor is where the program has left the cursor.
type Cursor struct {
	// Line is the number of the cursor's line, and Before is that line's text up to the cursor, with its tabs.
	Line   int
	Before string
}

// A Snapshot is an observation of the program together with its screen.
type Snapshot struct {
	Observation
	Cursor
	// Above has the last few lines above the cursor's line, in order.
	Above []string

	Alternate, CursorHidden, TakesPastes bool
	// IsPiped means that the program's stdin is not the terminal.
	IsPiped bool
	// MayRelay means that the program cannot be observed, or may be a relay, which connects its terminal to another program (ssh -t).
	MayRelay bool
	// LinkQuiet is how long a relay must be silent for a remote write to count as complete. It is 0 unless bytes arrive a few at a time.
	LinkQuiet time.Duration
	// Foreground, if set, identifies the foreground program.
	Foreground func() child.Foreground
	// IsShell, if set, reports whether the foreground program is seen to be an interactive shell. It is too slow for every poll.
	IsShell func() bool

	// InputPrompt is the prompt of the last typed line. IsTyping means that this line has not been entered.
	InputPrompt string
	IsTyping    bool
	// FirstPrompt is the prompt of the first typed line.
	FirstPrompt string
	// IsAnswered means that the last input was Enter, and nothing but its echo has been drawn since.
	IsAnswered bool
	// IsHandedOver means that a line editor has released the terminal since the last input, which was Enter.
	IsHandedOver bool
}

// IsSeen reports whether the system shows that the program waits for its terminal, and the program is not a relay.
func (s Snapshot) IsSeen() bool { return s.Waiting == child.Yes && !s.MayRelay }

// IsInPlainRead reports whether some thread waits only for the terminal, with no timeout. Others may be working.
func (s Snapshot) IsInPlainRead() bool { return s.IsSeen() && s.OnlyReads }

// IsBlocked reports whether only input can wake the program: it is in a plain read, and no other thread or process is running.
// A pending alarm cannot be seen.
func (s Snapshot) IsBlocked() bool { return s.IsSeen() && s.ReadsAlone }

func (s Snapshot) isShell() bool { return s.IsShell != nil && s.IsShell() }

// A State is what a program is doing.
type State uint8

// The states. The first that applies is chosen.
const (
	Working    State = iota // it reports work, computes, or waits for something other than its terminal
	InTUI                   // it uses the alternate screen, or is local and hides its cursor
	AtPrompt                // the cursor follows the prompt of a shell or a REPL, and perhaps text that was typed there
	AtQuestion              // the cursor follows other unfinished text, which no input has followed
	Unknown                 // anything else, such as an empty line behind a relay; the program may be working
)

// Classify returns the program's state.
func (s Snapshot) Classify() State {
	if s.Report.State == screen.Working || s.Busy && s.Waiting != child.Yes || !s.MayWait() {
		return Working
	}
	return s.classifyScreen()
}

// classifyScreen is Classify without the check for Working.
func (s Snapshot) classifyScreen() State {
	switch {
	case s.Alternate, s.CursorHidden && !s.MayRelay:
		return InTUI
	case s.IsTyping && s.isPrompt(s.InputPrompt), !s.IsTyping && s.isPrompt(s.Before):
		return AtPrompt
	case s.isQuestion():
		return AtQuestion
	}
	return Unknown
}

// isPrompt reports whether the text before the input is the prompt of a shell or a REPL.
func (s Snapshot) isPrompt(text string) bool {
	switch {
	case IsPrompt(text):
		return WordingOf(text) != Consent
	case barePrompt().MatchString(text): // node's prompt, or the input field of a question in the line above
		return !endsAsField(lastText(s.Above))
	}
	isEditing := s.HasLineEditor && s.TakesPastes || !s.Raw && s.Echo && strings.TrimSpace(text) != ""
	return s.IsSeen() && isEditing && !endsAsField(text) && s.isShell()
}

// isQuestion reports whether the cursor follows unfinished text that asks for input.
func (s Snapshot) isQuestion() bool {
	hasInputFollowed := s.IsTyping || s.IsAnswered || !s.Input.At.IsZero() && !s.HasDrawnSinceInput()
	// Only some waits are evidence: ssh without -t watches its terminal among other files, and so does an event loop while it works.
	isReading := s.IsInPlainRead() || s.IsSeen() && s.Raw && !progress().MatchString(lineEnd(s.Before))
	isAsking := isReading || WordingOf(s.Before) != Plain || s.HidesInput() && !s.IsPiped
	return strings.TrimSpace(s.Before) != "" && isAsking && !hasInputFollowed
}

// IsAtPrompt reports whether the screen shows a prompt, even if the program is busy. Typed text would then be a command.
func (s Snapshot) IsAtPrompt() bool {
	// A shell inside tmux is on the alternate screen, and a command may have left the cursor hidden.
	s.Alternate, s.CursorHidden = s.Alternate && s.CursorHidden, false
	return s.classifyScreen() == AtPrompt
}

// IsLinkQuiet reports whether no more of a remote write can be on its way.
func (s Snapshot) IsLinkQuiet() bool { return !s.MayRelay || s.Silent >= s.LinkQuiet }

// IsWaiting says whether the program needs input.
func (s Snapshot) IsWaiting() child.Answer {
	switch state := s.Classify(); {
	case state == Working || s.Unread:
		return child.No
	case s.IsBlocked(), state != Unknown && (s.IsSeen() || !s.IsAnswered), s.IsTyping && s.IsSeen():
		return child.Yes
	}
	return child.Unsure
}
