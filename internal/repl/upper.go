package repl

import (
	"bytes"
	"strings"

	"terminal-capture/internal/format/textenc"
)

// upperLines says which lines above the cursor's line may belong to a prompt whose start is not marked:
//
//	--{ running }--
//	leaf1# █
type upperLines struct {
	// count is the number of upper lines that --prompt matches.
	count int
	// line is the line above the first prompt, if hasLine.
	line    string
	hasLine bool
	// isConfirmed means that line was also above the second prompt.
	isConfirmed bool
}

// sureLength returns the length of the prefix of text that cannot be part of the prompt.
func (u upperLines) sureLength(text []byte) int {
	sure := bytes.LastIndexByte(text, '\n') + 1
	if len(text)-sure > 2*maxPrompt { // only the end of a very long line can be a prompt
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

// matches reports whether line is the upper line. Once that is confirmed, it may name another mode, as in [edit interfaces].
func (u upperLines) matches(line string) bool {
	const opening = 2 // bytes
	opensAlike := len(u.line) > opening && strings.HasPrefix(line, u.line[:opening])
	return line == u.line || u.isConfirmed && opensAlike && modeLine.MatchString(line)
}
