package state

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// ReadsNext decides whether the program has reached the place where it will next read input.
func (o Observation) ReadsNext() Verdict {
	showsInput := o.Echo && !o.Raw
	switch {
	case o.OnlyReads && o.IsIdle, o.MayWait() && o.Idle >= UnsureDelay:
		return Over("the program waits for input")
	case o.MayWait() && o.Elapsed >= MaxAnimation:
		return Over("limit: the program waits for its terminal, but does not stop drawing or computing")
	case !showsInput && o.Elapsed >= MaxReaction:
		return Over("limit: the program has turned the echo off, and may read without waiting")
	}
	return NotYet(o.WhyNotWaiting())
}

// TakesSecret reports whether a step may type a secret: the program is reading, and not at a shell's empty prompt.
func (s Snapshot) TakesSecret() bool {
	isField := endsAsField(s.Before) || strings.TrimSpace(s.Before) == "" && WordingOf(s.lastLine()) == Password
	switch {
	case s.HidesInput() || s.IsTyping:
		return true
	case !s.Raw && !s.MayWait(), WordingOf(s.Before) == Consent:
		return false
	case s.IsSeen() && s.isShell(): // its own read builtin may be asking
		return !s.TakesPastes && endsAsField(s.Before) && NamesSecret(s.Before)
	case s.IsAtPrompt(): // a REPL can be distinguished from a shell only if the system shows the process
		return !IsShellPrompt(s.Before) && (s.IsSeen() || WordingOf(s.Before+":") == Password && !strings.Contains(s.Before, "/"))
	case s.IsInPlainRead(), s.classifyScreen() == InTUI:
		return true
	}
	// An event loop or a relay waits for its terminal while it works.
	isLocalEditor := s.IsSeen() && s.Raw && !progress().MatchString(lineEnd(s.Before))
	return (isField || isLocalEditor) && !s.IsAnswered
}

// IsAsking reports whether a rule's question is still open. lines runs from the question's line to the cursor's line.
// IsAsking needs positive evidence, because any list of prompt shapes would be incomplete.
func (s Snapshot) IsAsking(question string, lines []string, wholeScreen string) bool {
	asked := screen.Compact(question)
	isOwnLine := strings.HasSuffix(screen.Compact(s.Before), asked) // as for a rule that is meant to type at a prompt
	switch {
	case s.IsAtPrompt() && !isOwnLine:
		return false
	case s.Alternate && s.isMultiplexed(), !s.Alternate && !s.CursorHidden:
	default: // a form, whose field may be anywhere
		return strings.Contains(screen.Compact(wholeScreen), asked)
	}
	count := min(strings.Count(strings.TrimRight(question, "\n"), "\n")+1, len(lines))
	own, below := screen.Compact(strings.Join(lines[:count], "")), lines[count:]
	_, after, isThere := strings.Cut(own, asked)
	last, _ := utf8.DecodeLastRuneInString(after)
	goesOnAsProse := unicode.IsLetter(last) || unicode.IsDigit(last) || last == '.'
	switch {
	case !isThere:
		return false
	case len(below) == 0: // if no read is seen, the line may be output that has paused
		return s.IsSeen() || s.HidesInput() || !goesOnAsProse
	case s.HidesInput():
		return screen.Compact(strings.Join(below, "")) == "" || len(below) == 1 && WordingOf(s.Before) != Password
	case goesOnAsProse && (!s.IsSeen() || s.isShell()), s.IsSeen() && s.isShell() && s.HasLineEditor:
		return false
	}
	isBareField := len(below) == 1 && bareField().MatchString(s.Before) && s.Before != s.InputPrompt
	return screen.Compact(strings.Join(below, "")) == "" || isBareField && !goesOnAsProse
}

// isMultiplexed reports whether the alternate screen may contain a shell, as in tmux, with the cursor after the shell's prompt.
func (s Snapshot) isMultiplexed() bool { return !s.CursorHidden && PromptSign(s.Before) != "" }
