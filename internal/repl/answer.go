package repl

import (
	"bytes"
	"regexp"
	"slices"
)

// This file keeps a password question that a rule has answered out of the output.

// dropQuestion removes the unfinished line at which a rule is about to type a secret.
func (s *stream) dropQuestion() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == entered {
		s.endEcho(true)
	}
	if s.phase == running {
		s.held = s.held[:bytes.LastIndexByte(s.held, '\n')+1]
		s.answerAt = len(s.held)
	}
}

// maskedAnswer matches what a program draws for a secret and its Enter.
var maskedAnswer = regexp.MustCompile(`\A(?:[*•\x08 \r]|\x1b\[[\d;?]*[A-Za-z])*\n`)

// dropAnswer removes the rest of the line that dropQuestion has begun to remove.
func (s *stream) dropAnswer() {
	if at := s.answerAt; at >= 0 && bytes.IndexByte(s.held[at:], '\n') >= 0 {
		s.held = slices.Delete(s.held, at, at+len(maskedAnswer.Find(s.held[at:])))
		s.answerAt = -1
	}
}
