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
	// hasReacted means that the echo has ended, or that where there is none, something has come.
	hasReacted bool
	// hasOutput means that a line with text has ended since.
	hasOutput   bool
	editorHolds bool
	sent        echo.Sent
}

// isBackInEditor reports whether the program has complained of the command, and waits for it to be mended, as fish does.
func (now progress) isBackInEditor(at state.Snapshot) bool {
	return (now.editorHolds || now.isSet) && now.hasOutput && now.sent.Ends(at.Before) && !strings.HasSuffix(now.sent.Prompt, at.Before)
}

// look calls decide, and if that finds a prompt, ends the output before it, and returns its reason. No bytes come in between.
func (s *stream) look(decide func(progress) (shownPrompt, bool)) (reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := progress{hasReacted: true, editorHolds: s.editorHolds, sent: s.echo}
	echoed := 0
	if s.phase == entered {
		echoed, now.hasReacted = s.echo.End(s.held, true)
	}
	since := s.held[echoed:]
	if s.echo.IsHidden || s.editorHolds { // an editor may scroll its lines without ending one
		now.hasReacted = len(s.held) > 0 || s.scratch.isUsed
	}
	now.mark = markIn(since)
	now.hasOutput = s.hasLines || len(s.scratch.text) > 0 || echo.HasText(since[:bytes.LastIndexByte(since, '\n')+1])
	prompt, isFound := decide(now)
	if !isFound {
		return ""
	}
	s.endAt(prompt)
	s.prompt, s.hasStray = prompt, false
	s.enter(waiting)
	s.emit(prompt.mark.before)
	s.emit(prompt.after)
	return prompt.reason
}
