package keys

import (
	"strings"

	"terminal-capture/internal/vt/term"
)

// The brackets of a paste.
const (
	PasteStart = "\x1b[200~"
	PasteEnd   = "\x1b[201~"
)

// Paste returns text in paste brackets, if the program has asked for them. A
// closing bracket inside the text loses its ESC, so it cannot end the paste.
func Paste(text string, modes term.Modes) string {
	const closing = "[201~"
	if !modes.BracketedPaste {
		return text
	}
	pieces := strings.Split(text, "\x1b"+closing)
	for i := range len(pieces) - 1 {
		// Another ESC in front of the one that is dropped would take its place.
		pieces[i] = strings.TrimRight(pieces[i], "\x1b")
	}
	return PasteStart + strings.Join(pieces, closing) + PasteEnd
}
