package repl

import "regexp"

// This file checks whether the extracted output of a command is complete and correct.

// noSuchEvent matches the error of bash and zsh for a failed history expansion, which leaves the previous exit status unchanged.
var noSuchEvent = regexp.MustCompile(`\A-?(ba|z)?sh: .*event not found.*\n\z`)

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
