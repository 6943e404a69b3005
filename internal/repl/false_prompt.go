package repl

import (
	"slices"
	"strings"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/strip"
)

// This file detects that a guessed prompt was output. The evidence is the real prompt, which can arrive at any later stage:
//
//	before the next line is typed    emit
//	while that line is typed         hasContinuedDuring
//	just before the line's echo      endEcho
//	in the line's output             isEchoedAgain
//	after Ctrl+D                     hasContinuedAtEnd

// hasContinued reports whether a command kept printing after the text that was assumed to be its prompt.
func (s *stream) hasContinued() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.isFalse
}

// hasContinuedDuring is hasContinued for a line that has been typed, but not yet entered.
func (s *stream) hasContinuedDuring(line echo.Sent) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isFalse || !s.prompt.isGuess {
		return s.isFalse
	}
	return line.FollowsOutput(s.prompt.text, s.buffered) || s.prompt.isContinuation && line.FollowsOutput(s.primary, s.buffered)
}

// hasContinuedAtEnd is hasContinued after Ctrl+D.
func (s *stream) hasContinuedAtEnd(hasExited bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isFalse || !s.prompt.isGuess {
		return s.isFalse
	}
	text := strip.Text(s.buffered)
	// The guess may have been a variant of the prompt at which the command was typed.
	hasEarlierPrompt := !state.IsContinuation(s.echo.Prompt) && hasOutputBefore(s.echo.Prompt, text)
	// A console that ignores Ctrl+D repeats its prompt, so a repeat is evidence only if the program has exited.
	return hasOutputBefore(s.prompt.text, text) || hasEarlierPrompt || hasExited && s.hasRepeatedLastPrompt()
}

// hasOutputBefore reports whether the text printed after Ctrl+D has lines of output and then the prompt.
// A shell's prompt does not count, because a console may start its shell again, with a banner.
func hasOutputBefore(prompt, text string) bool {
	between := text[:max(strings.LastIndex(text, prompt), 0)]
	return !state.IsShellPrompt(prompt) && strings.Contains(between, "\n") && slices.ContainsFunc(strings.Split(between, "\n"), mayBeOutput)
}

// hasRepeatedLastPrompt reports whether the program has printed its last prompt again, with no message about exiting.
func (s *stream) hasRepeatedLastPrompt() bool {
	between, _, _ := strings.Cut(strip.Text(s.sinceGuess), s.primary)
	// A nested dash exits with only a newline, perhaps after the echo ^D, and the outer shell then prints the same prompt.
	mayBeOuterShell := state.IsShellPrompt(s.primary) && strings.HasPrefix(strings.TrimPrefix(between, "^D"), "\n")
	hasRefusedOnce := strings.Contains(between, "stopped jobs") // dash exits at the second Ctrl+D
	return !mayBeOuterShell && !hasRefusedOnce && !isAboutLeaving(between) && echo.PrintsOutsideRedraw(s.sinceGuess, s.primary)
}

// isEchoedAgain reports whether an output has a prompt and the command, which was therefore typed ahead.
func (s *stream) isEchoedAgain(output string) bool {
	// The last line of a block is short, so the primary prompt must start a line: "> }" is also in "{ <Buffer 61> }".
	// Skip this check for a shell, whose loop may print "# done".
	mayFollowPrimary := s.prompt.isContinuation && !state.IsShellPrompt(s.primary)
	return s.echo.IsEchoedAgain(s.prompt.text, output) || mayFollowPrimary && s.echo.IsEchoedAgain("\n"+s.primary, "\n"+output)
}

// mayBeOutput reports whether a line that was printed after Ctrl+D may be late output of the last command.
func mayBeOutput(line string) bool { return strings.TrimSpace(line) != "" && !isAboutLeaving(line) }
