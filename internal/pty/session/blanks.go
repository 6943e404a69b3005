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

// A blankKeeper puts the marks into output on its way to the terminal:
//
//	"a\tb \r\n" becomes "a" + tabMark + "b " + endMark + "\r\n"
//
// That line end may be split between writes.
type blankKeeper struct {
	out        io.Writer
	afterSpace bool // the last byte that was passed on is a space
	holdsCR    bool // a CR has followed that space, and has not been passed on
}

func (w *blankKeeper) Write(data []byte) (int, error) {
	var text []byte
	if w.afterSpace {
		text = append(text, ' ')
	}
	alreadyDrawn := len(text)
	if w.holdsCR {
		text = append(text, '\r')
	}
	text = append(text, data...)
	text = bytes.ReplaceAll(text, []byte(" \r\n"), []byte(" "+endMark+"\r\n"))
	w.holdsCR = bytes.HasSuffix(text, []byte(" \r"))
	if w.holdsCR {
		text = text[:len(text)-1]
	}
	w.afterSpace = bytes.HasSuffix(text, []byte(" "))
	_, err := w.out.Write(bytes.ReplaceAll(text[alreadyDrawn:], []byte("\t"), []byte(tabMark)))
	return len(data), err
}
