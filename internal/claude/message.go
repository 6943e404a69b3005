package claude

import (
	"strings"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/markdown"
)

// A message is what Claude says in one go. It may be drawn as several blocks:
//
//	● The fix is to lock the mutex.
//
//	  Thought for 1s
//
//	● Also add a test.
type message struct {
	text       string
	settled    int  // bytes at its start that more text will not change
	truncated  bool // its start may have scrolled away
	lastHeight int  // in rows, of its last block
}

// readMessage reads the message that blocks start with, and returns how many of them it takes.
// The screen does not show the white space between two blocks, so a blank line stands for it.
func readMessage(blocks []layout.Block, screen *layout.Screen) (m message, taken int) {
	display := markdown.Display{Facts: screen.Facts, Styled: screen.Styled, ManyColours: screen.ManyColours}
	var text strings.Builder
	for i, b := range blocks {
		if isThought(b) {
			continue
		}
		if b.Kind != layout.Answer {
			break
		}
		m.settled = text.Len()
		if i > 0 {
			text.WriteString("\n\n")
		}
		part := markdown.Compose(b.Lines, display)
		if part.Settled > 0 {
			m.settled = text.Len() + part.Settled
		}
		text.WriteString(part.Source)
		m.lastHeight = b.Height()
		taken = i + 1
		if b.MayBeOutput() { // then what follows is a message of its own
			break
		}
	}
	m.text = text.String()
	return m, taken
}

// isThought reports whether the block is Claude's thinking, which the oldest releases mark as they do the spinner.
func isThought(b layout.Block) bool {
	return b.Kind == layout.Thought || b.Kind == layout.Thinking || b.Kind == layout.Status
}

func joinMessages(messages []message) string {
	parts := make([]string, len(messages))
	for i, m := range messages {
		parts[i] = m.text
	}
	return strings.Join(parts, "\n\n")
}
