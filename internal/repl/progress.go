package repl

import (
	"bytes"
	"strings"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/pty/state"
)

// progress describes what the program has printed since Enter.
type progress struct {
	mark
	// hasReacted means that the echo has ended or, if there is no echo, that any output has arrived.
	hasReacted bool
	// hasOutput means that a complete, non-blank line has followed the echo.
	hasOutput      bool
	isEditorActive bool
	sent           echo.Sent
}

// isBackInEditor reports whether the program has rejected the command and returned it to the line editor, as fish does.
func (now progress) isBackInEditor(at state.Snapshot) bool {
	return (now.isEditorActive || now.isSet) && now.hasOutput && now.sent.Ends(at.Before) && !strings.HasSuffix(now.sent.Prompt, at.Before)
}

// pollPrompt calls decide. If decide finds a prompt, pollPrompt ends the output there and returns the reason. The stream stays locked.
func (s *stream) pollPrompt(decide func(progress) (shownPrompt, bool)) (reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := progress{hasReacted: true, isEditorActive: s.isEditorActive, sent: s.echo}
	echoed := 0
	if s.phase == entered {
		echoed, now.hasReacted = s.echo.End(s.buffered, true)
	}
	since := s.buffered[echoed:]
	if s.echo.IsHidden || s.isEditorActive { // an editor may scroll its lines without ending one
		now.hasReacted = len(s.buffered) > 0 || s.scratch.isUsed
	}
	now.mark = markIn(since)
	now.hasOutput = s.hasLines || len(s.scratch.text) > 0 || echo.HasText(since[:bytes.LastIndexByte(since, '\n')+1])
	prompt, isFound := decide(now)
	if !isFound {
		return ""
	}
	s.endAt(prompt)
	s.prompt, s.hasStray, s.sinceGuess = prompt, false, nil
	if !prompt.isContinuation {
		s.primary = prompt.text
	}
	s.enter(waiting)
	s.emit(prompt.mark.before)
	s.emit(prompt.after)
	return prompt.reason
}
