package render

import "bufio"

// lineEnds writes the newlines of a document. It ends a line of text at once,
// for a reader that is waiting, and writes a blank line only when text follows.
type lineEnds struct {
	w *bufio.Writer
	// lazy holds back the end of a line of text too, so that something can be put before the last.
	lazy bool
	open bool // the last line of text has not been ended
	held int  // newlines that wait for text
}

// beforeText writes the newlines that were held back, and returns the writer for the text.
func (l *lineEnds) beforeText() *bufio.Writer {
	repeat(l.w, "\n", l.held)
	l.held = 0
	l.open = true
	return l.w
}

func (l *lineEnds) endLine() {
	if l.open && !l.lazy {
		l.close()
	} else {
		l.held++
	}
}

// close ends the last line of text.
func (l *lineEnds) close() {
	if l.open {
		l.w.WriteByte('\n')
	}
	l.open = false
}
