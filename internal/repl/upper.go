package repl

import (
	"bytes"
	"strings"

	"terminal-capture/internal/format/textenc"
)

// upperLines says which lines above the cursor's may belong to a prompt that has no mark for its start:
//
//	--{ running }--
//	leaf1# █
type upperLines struct {
	// count is how many --prompt names.
	count int
	// line is the one that the first prompt had above it, if hasLine.
	line    string
	hasLine bool
	// isConfirmed means that it has been above the second prompt too.
	isConfirmed bool
}

// sureLength returns how much of a text is no part of such a prompt.
func (u upperLines) sureLength(text []byte) int {
	sure := bytes.LastIndexByte(text, '\n') + 1
	if len(text)-sure > 2*maxPrompt { // of a very long line, only the end can be
		return textenc.WholeRunes(text[:len(text)-maxPrompt])
	}
	if u.hasLine {
		return len(u.cut(string(text[:sure])))
	}
	for range u.count {
		sure = bytes.LastIndexByte(text[:max(sure-1, 0)], '\n') + 1
	}
	return sure
}

// cut removes the first prompt's upper line from the end of an output.
func (u upperLines) cut(text string) string {
	above, endsLine := strings.CutSuffix(text, "\n")
	if !u.hasLine || !endsLine {
		return text
	}
	start := strings.LastIndexByte(above, '\n') + 1
	if !u.matches(strings.TrimRight(above[start:], " ")) {
		return text
	}
	return above[:start]
}

// matches allows for another mode, as in [edit interfaces], once the line is known for the prompt's.
func (u upperLines) matches(line string) bool {
	const opening = 2 // bytes
	opensAlike := len(u.line) > opening && strings.HasPrefix(line, u.line[:opening])
	return line == u.line || u.isConfirmed && opensAlike && modeLine.MatchString(line)
}
