package repl

import (
	"bytes"
	"regexp"
	"slices"
)

// This file removes a password prompt from the output when a rule answers it.

// dropQuestion removes the unfinished line at which a rule is about to type a secret.
func (s *stream) dropQuestion() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == entered {
		s.endEcho(true)
	}
	if s.phase == running {
		s.buffered = s.buffered[:bytes.LastIndexByte(s.buffered, '\n')+1]
		s.answerAt = len(s.buffered)
	}
}

// maskedAnswer matches the echo of a secret and its Enter: mask characters, then a newline.
var maskedAnswer = regexp.MustCompile(`\A(?:[*•\x08 \r]|\x1b\[[\d;?]*[A-Za-z])*\n`)

// dropAnswer removes the masked echo of the secret that follows a dropped question.
func (s *stream) dropAnswer() {
	if at := s.answerAt; at >= 0 && bytes.IndexByte(s.buffered[at:], '\n') >= 0 {
		s.buffered = slices.Delete(s.buffered, at, at+len(maskedAnswer.Find(s.buffered[at:])))
		s.answerAt = -1
	}
}
