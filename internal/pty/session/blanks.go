package session

import (
	"bytes"
	"io"
	"strings"
)

// A screen has no tabs, and cannot tell spaces at the end of a line from none.
// With Options.KeepBlanks, these private-use characters are drawn for them.
const (
	tabMark = "\U0010fffd"
	endMark = "\U0010fffc"
)

// WithBlanks returns a line of such a screen as the program wrote it.
func WithBlanks(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, tabMark, "\t"), endMark, "")
}

type blankKeeper struct {
	out io.Writer
	// The end of the last write: a space that has been drawn, and a CR after it that has not.
	space, held bool
}

func (w *blankKeeper) Write(data []byte) (int, error) {
	var text []byte
	if w.space {
		text = append(text, ' ')
	}
	drawn := len(text)
	if w.held {
		text = append(text, '\r')
	}
	text = bytes.ReplaceAll(append(text, data...), []byte(" \r\n"), []byte(" "+endMark+"\r\n"))
	w.held = bytes.HasSuffix(text, []byte(" \r"))
	if w.held {
		text = text[:len(text)-1]
	}
	w.space = bytes.HasSuffix(text, []byte(" "))
	_, err := w.out.Write(bytes.ReplaceAll(text[drawn:], []byte("\t"), []byte(tabMark)))
	return len(data), err
}
