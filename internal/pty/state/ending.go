package state

import (
	"strings"
	"time"
	"unicode"

	"terminal-capture/internal/vt/screen"
)

// NeedsInput is the error of a run or a wait that cannot finish, because the program is waiting for input.
type NeedsInput struct {
	// Question is the text that the program has asked, or "" if none is known.
	Question string
}

// Error leaves the question out, because it may hold a secret.
func (*NeedsInput) Error() string { return "the program is waiting for input" }

// needsInput returns the error for the question at the cursor, or in the line above.
func (s Snapshot) needsInput() error {
	state, line := s.Classify(), s.lastLine()
	isQuestion := state == AtQuestion || state == Unknown && WordingOf(line) != Plain
	if isQuestion && strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) }) { // in a dialog, the line may be only a border
		return &NeedsInput{Question: line}
	}
	return &NeedsInput{}
}

// A Goal describes the purpose of a run without --until or --idle.
type Goal struct {
	// AnswersQuestions means that the run has a rule or a secret, and so is meant to continue until the program exits.
	AnswersQuestions bool
	// AskedForScreen means that the last step was a wait, and that the program has printed nothing since it matched.
	AskedForScreen bool
}

// SilentUntilEnd decides whether the program has been silent for long enough that Ending applies.
func (s Snapshot) SilentUntilEnd() Verdict {
	if s.IsBlocked() {
		s.Silent = s.Idle // the program may have been computing in silence
	}
	return s.SilentFor(s.EndDelay())
}

// EndDelay returns how long the program must be silent before Ending applies.
func (s Snapshot) EndDelay() time.Duration {
	if s.IsBlocked() {
		return BlockedDelay
	}
	return DefaultIdle
}

// Ending decides what a program's silence means, once the steps are done. If the run is over, err is nil on success,
// and otherwise a *NeedsInput. ptycap(1) has this table under ENDING.
func (s Snapshot) Ending(goal Goal, hasText bool) (v Verdict, err error) {
	state := s.Classify()
	// If the system does not show a read, only raw mode distinguishes a TUI from a command that has hidden its cursor.
	showsScreen := state == InTUI && (s.Raw || s.IsSeen()) && (hasText || s.IsBlocked()) ||
		s.IsBlocked() && s.Raw && strings.TrimSpace(s.Before) == ""
	switch {
	case state == Working:
		return NotYet(s.whyWorking()), nil
	case state == AtPrompt && s.isInOpenCommand() && !goal.AskedForScreen:
		return Over("the program waits for the rest of a command"), s.needsInput()
	case state == AtPrompt && s.mayBeNextQuestion(goal):
		return Over("the program may be asking another question"), &NeedsInput{Question: s.lastLine()}
	case state == AtPrompt && s.Raw:
		return Over("the program is at a prompt"), nil
	case goal.AskedForScreen && s.Raw && (state != Unknown || !s.MayRelay):
		return Over("the program shows the screen that the last step waited for"), nil
	case showsScreen && !goal.AnswersQuestions:
		return Over("the program shows a screen, and waits for a key"), nil
	case showsScreen, state == AtQuestion, s.IsBlocked():
		return Over("the program is waiting for input that nothing sends"), s.needsInput()
	}
	return NotYet("the program is silent, but may be working"), nil
}

// mayBeNextQuestion reports whether a run that answers questions has stopped at a label where no line has been entered.
// Behind a relay, such a label is usually the prompt of a device, as in "Router>".
//
//	Name: bob
//	Colour> █
func (s Snapshot) mayBeNextQuestion(goal Goal) bool {
	isAnswering := goal.AnswersQuestions || s.InputPrompt != "" && !IsShellPrompt(s.InputPrompt)
	return isAnswering && !goal.AskedForScreen && !s.MayRelay && s.Before != s.InputPrompt && label().MatchString(s.Before)
}

// isInOpenCommand reports whether a line has been entered at a shell's prompt, and a continuation prompt has followed.
func (s Snapshot) isInOpenCommand() bool {
	return IsContinuation(s.Before) && s.FirstPrompt != "" && s.FirstPrompt != s.Before && s.isShell()
}

func (s Snapshot) whyWorking() string {
	if s.Report.State == screen.Working {
		return "the program reports that it is working"
	}
	return s.WhyNotWaiting()
}

// Stuck returns a *NeedsInput if only input can make the program draw again, and otherwise nil. That error fails a
// wait. Stuck needs stronger evidence than Unanswered, because a question may time out by itself.
func (s Snapshot) Stuck() error {
	state := s.Classify()
	asksPassword := state == AtQuestion && WordingOf(s.Before) == Password
	if state != Working && (s.IsBlocked() && s.Idle >= BlockedDelay || asksPassword && s.Idle >= likelyQuestion) {
		return s.needsInput()
	}
	return nil
}

// Unanswered returns a *NeedsInput if a command that should end by itself has stopped at a question, and otherwise nil.
func (s Snapshot) Unanswered() error {
	if delay, isAsking := s.questionDelay(); isAsking && s.Idle >= delay {
		return s.needsInput()
	}
	return nil
}

// questionDelay returns how long the program must be idle to count as needing input. The weaker the evidence, the longer the delay.
func (s Snapshot) questionDelay() (delay time.Duration, isAsking bool) {
	state := s.Classify()
	hasText := strings.TrimSpace(s.Before) != ""
	wording := WordingOf(s.lastLine())
	// In raw mode, one thread may read keys while another works. A command such as docker run -i does that in any mode.
	readsLine := (!s.Raw || s.HasLineEditor || s.TakesPastes) && (hasText || s.ReadsAlone)
	commandTakesKeys := s.IsSeen() && s.Raw && s.IsHandedOver
	switch {
	case state == Working, s.IsAnswered && !s.IsSeen():
		return 0, false
	case s.IsInPlainRead() && (readsLine || s.Alternate || wording != Plain):
		return BlockedDelay, true
	case !hasText:
		return 0, false
	case s.IsPiped: // the text is most likely output
		return likelyQuestion, wording == Password
	case wording == Password && s.HidesInput():
		return BlockedDelay, true
	}
	return likelyQuestion, wording != Plain || commandTakesKeys || state == AtQuestion && s.HidesInput()
}

// lastLine returns the last line up to the cursor that is not blank.
func (s Snapshot) lastLine() string {
	return lastText(append(s.Above[:len(s.Above):len(s.Above)], s.Before))
}

func lastText(lines []string) (line string) {
	for i := len(lines) - 1; i >= 0 && line == ""; i-- {
		line = strings.TrimSpace(lines[i])
	}
	return line
}
