package repl

import (
	"regexp"
	"slices"
	"strings"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/strip"
)

// This file checks whether the extracted output of a command is complete and correct.

// noSuchEvent matches the error of bash and zsh for a failed history expansion, which leaves the previous exit status unchanged.
var noSuchEvent = regexp.MustCompile(`\A-?(ba|z)?sh: .*event not found.*\n\z`)

// hasContinued reports whether a command kept printing after the text that was assumed to be its prompt.
// The evidence is more text followed by the real prompt, or a second echo of the next command.
func (s *stream) hasContinued() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isFalse || !s.prompt.isGuess || s.phase != typing && s.phase != leaving {
		return s.isFalse
	}
	text := strip.Text(s.buffered)
	if s.phase == leaving { // the guess may have been a variant of the prompt at which the command was typed
		return hasOutputBefore(s.prompt.text, text) || !state.IsContinuation(s.echo.Prompt) && hasOutputBefore(s.echo.Prompt, text)
	}
	return strings.Contains(beforeLast(s.prompt.text, text), "\n") && !echo.Redraws(s.buffered)
}

// beforeLast returns the text before the last occurrence of prompt, or "" if there is none.
func beforeLast(prompt, text string) string { return text[:max(strings.LastIndex(text, prompt), 0)] }

// hasOutputBefore reports whether the text printed after Ctrl+D has lines of output and then the prompt.
// A shell's prompt does not count, because a console may start its shell again, with a banner.
func hasOutputBefore(prompt, text string) bool {
	between := beforeLast(prompt, text)
	return !state.IsShellPrompt(prompt) && strings.Contains(between, "\n") && slices.ContainsFunc(strings.Split(between, "\n"), mayBeOutput)
}

// hasRepeatedLastPrompt reports whether the program has printed its last prompt again, with no message about exiting.
// A console that ignores Ctrl+D may do that. If the program has exited, the text that looked like the last prompt was output.
func (s *stream) hasRepeatedLastPrompt() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	between, _, _ := strings.Cut(strip.Text(s.sinceGuess), s.primary)
	// A nested dash exits with only a newline, and the outer shell then prints the same prompt.
	mayBeOuterShell := state.IsShellPrompt(s.primary) && strings.HasPrefix(strings.TrimLeft(between, " ^D"), "\n")
	return !mayBeOuterShell && !isAboutLeaving(between) && echo.Prints(s.sinceGuess, s.primary)
}

// isEchoedAgain reports whether an output has a prompt and the command, which was therefore typed ahead.
func (s *stream) isEchoedAgain(output string) bool {
	// The last line of a block is short, so the primary prompt must start a line: "> }" is also in "{ <Buffer 61> }".
	// Even that is too weak for a shell, whose loop may print "# done".
	mayFollowPrimary := s.prompt.isContinuation && !state.IsShellPrompt(s.primary)
	return s.echo.IsEchoedAgain(s.prompt.text, output) || mayFollowPrimary && s.echo.IsEchoedAgain("\n"+s.primary, "\n"+output)
}

// mayBeOutput reports whether a line that was printed after Ctrl+D may be late output of the last command.
func mayBeOutput(line string) bool { return strings.TrimSpace(line) != "" && !isAboutLeaving(line) }

// hasRepaired reports whether the last output had bytes that are not UTF-8.
func (s *stream) hasRepaired() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scratch.hasRepaired
}

// fault says why the last command's output is incomplete, or returns "".
func (s *stream) fault() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.scratch.usedAlternate:
		return "switched to the alternate screen, whose text ptyrepl and exec cannot capture; turn off the pager, or use ptycap"
	case s.isUnexpanded:
		return "was not run, because the shell took its ! for a history reference; put it in single quotes, or first run set +H in bash or set +o banghist in zsh"
	case s.prompt.isRefusal:
		return "was not run: the program returned it to the line editor"
	case s.isRepainted && !s.prompt.isContinuation:
		return "made the program redraw the screen around the prompt, so the output cannot be identified; use ptycap"
	}
	return ""
}
