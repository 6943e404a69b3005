// Package state decides what a program is doing. Every tool, wait and message uses its answers.
//
// [Snapshot.Classify] says whether the program is working, in a TUI, at a prompt or at a question. It uses
// the lists of prompt shapes and question wordings in wording.go. The functions in settle.go decide
// from an [Observation] whether the program has started, has reacted to input, or has finished its turn.
//
// The package reads no clock and no terminal. Each decision takes plain values, and returns its reason for the trace.
package state

import (
	"strconv"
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
	// Above has the last lines above the cursor's, in order.
	Above []string

	Alternate, CursorHidden, TakesPastes bool
	// WantsKeys means that the program has asked for application cursor keys or for the mouse.
	WantsKeys bool
	// IsPiped means that the program's stdin is not the terminal.
	IsPiped bool
	// MayRelay means that the program may be passing on another terminal, as ssh -t does, or cannot be observed.
	MayRelay bool

	// InputPrompt is the text that stood before the last typed line. IsTyping means that this line has not been entered.
	InputPrompt string
	IsTyping    bool
	// IsAnswered means that the last input was Enter, and nothing but its echo has been drawn since.
	IsAnswered bool
	// IsHandedOver means that a line editor has released the terminal since the last input, which was Enter.
	IsHandedOver bool
}

// IsSeen reports whether the system shows that the program waits for its terminal, and the program is no relay.
func (s Snapshot) IsSeen() bool { return s.Waiting == child.Yes && !s.MayRelay }

// IsBlocked reports whether the program waits only for its terminal, with no timeout and no running child.
func (s Snapshot) IsBlocked() bool { return s.IsSeen() && s.OnlyReads }

// A State is what a program is doing.
type State uint8

// The states. The first that fits counts.
const (
	Working    State = iota // it reports work, computes, or waits for something other than its terminal
	InTUI                   // it uses the alternate screen, or is local and hides its cursor
	AtPrompt                // the cursor follows the prompt of a shell or a REPL, and perhaps text that was typed there
	AtQuestion              // the cursor follows other unfinished text, which no input has followed
	Unknown                 // anything else, such as an empty line behind a relay; the program may be working
)

// Classify returns the program's state, and the evidence for it.
func (s Snapshot) Classify() (state State, reason string) {
	switch {
	case s.Report.State == screen.Working:
		return Working, "it reports that it is at work"
	case s.Busy && s.Waiting != child.Yes || !s.MayWait():
		return Working, s.WhyNotWaiting()
	}
	return s.classifyScreen()
}

// classifyScreen is Classify without the evidence of work.
func (s Snapshot) classifyScreen() (state State, reason string) {
	hasText := strings.TrimSpace(s.Before) != ""
	isAsking := s.IsSeen() || WordingOf(s.Before) != Plain || s.HidesInput()
	switch {
	case s.Alternate:
		return InTUI, "it is on the alternate screen"
	case s.CursorHidden && !s.MayRelay:
		return InTUI, "it has hidden its cursor"
	case IsPrompt(s.Before), s.IsTyping && IsPrompt(s.InputPrompt):
		return AtPrompt, "it is at a prompt"
	case hasText && isAsking && !s.IsTyping && !s.IsAnswered:
		return AtQuestion, "it is at a question"
	}
	return Unknown, "it shows neither a prompt nor a question"
}

// IsAtPrompt reports whether the screen shows a prompt, even if the program is busy. Typed text would then be a command.
func (s Snapshot) IsAtPrompt() bool {
	s.Alternate = s.Alternate && s.CursorHidden // a shell inside tmux is on the alternate screen
	state, _ := s.classifyScreen()
	return state == AtPrompt
}

// LooksReady reports whether the screen of a relay shows that the remote program waits for a key.
//
//	remote$ █          ready
//	█                  at work
//	Copying... █       at work
//	[====>   ] 42%█    at work
func (s Snapshot) LooksReady() bool {
	state, _ := s.classifyScreen()
	return state == InTUI || state == AtPrompt || s.TakesPastes || s.WantsKeys || !progress().MatchString(lineEnd(s.Before))
}

// A Question is the error of a wait that cannot end, because the program waits for an answer.
type Question struct {
	// Text is what the program has asked, or "" if it has said nothing.
	Text string
}

func (q *Question) Error() string {
	return "the program waits at the question " + strconv.Quote(q.Text)
}

// Unanswered returns a *Question if the program has been idle for so long that it will not go on without input, and else nil.
func (s Snapshot) Unanswered() error {
	delay, needsInput := s.inputDelay()
	if !needsInput || s.Idle < delay {
		return nil
	}
	line := s.lastLine()
	if strings.TrimSpace(s.Before) == "" && WordingOf(line) == Plain {
		return &Question{}
	}
	return &Question{Text: line}
}

// inputDelay returns how long the program must stay as it is to be known to need input. The weaker the evidence, the longer.
func (s Snapshot) inputDelay() (delay time.Duration, needsInput bool) {
	state, _ := s.Classify()
	hasText := strings.TrimSpace(s.Before) != ""
	wording := WordingOf(s.lastLine())
	// In raw mode, one thread may read keys while another works. So does a command such as docker run -i in any mode.
	readsLine := (!s.Raw || s.HasLineEditor || s.TakesPastes) && (hasText || s.ReadsAlone)
	commandTakesKeys := s.IsSeen() && s.Raw && s.IsHandedOver
	switch {
	case state == Working, s.IsAnswered && !s.IsSeen():
		return 0, false
	case s.IsBlocked() && (readsLine || s.Alternate || wording != Plain):
		return SureQuestion, true
	case !hasText:
		return 0, false
	case s.IsPiped: // the text is most likely output
		return likelyQuestion, wording == Password
	case wording == Password && s.HidesInput():
		return SureQuestion, true
	}
	return likelyQuestion, wording != Plain || commandTakesKeys
}

// lastLine returns the last line up to the cursor that is not blank.
func (s Snapshot) lastLine() string {
	line := strings.TrimSpace(s.Before)
	for i := len(s.Above) - 1; i >= 0 && line == ""; i-- {
		line = strings.TrimSpace(s.Above[i])
	}
	return line
}
