package repl

import (
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/transform"

	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/escape"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// A scratch is a separate terminal for one command's output, which it turns into text.
//
// It starts blank, and behaves like a roll of paper: a program may rewrite its last lines, as a progress display does,
// but cannot address fixed rows. Cleared text is therefore kept, and the method of scrolling makes no difference.
type scratch struct {
	term    *term.Terminal
	to      escape.Handler // term's handler
	parser  escape.Parser
	decoder io.WriteCloser  // in front of the parser
	repair  *textenc.Repair // the decoder's
	// hasRepaired means that some bytes were not valid UTF-8.
	hasRepaired bool
	text        []byte // the rows that have scrolled off, until take removes them

	addressedRow int     // the row that the program last addressed, or 0 if a line has ended since
	isSaved      bool    // the program has saved the cursor, and has not restored it
	aside        *[]byte // text drawn after saving and moving the cursor, or nil; probably a status line
	isAlternate  bool

	// isUsed means that something has been drawn since the last finish.
	isUsed bool
	// repaints means that the program has moved the cursor up, or has hidden the cursor, which often precedes a repaint.
	repaints bool
	// wentPastTop means that the program tried to move up to a row that had scrolled off.
	wentPastTop bool
	// usedAlternate means that the program switched to the alternate screen, whose text is discarded.
	usedAlternate bool
}

func newScratch(size screen.Size) *scratch {
	s := &scratch{term: term.New(term.Options{Size: size})}
	s.restartDecoder()
	s.renew(size)
	return s
}

// renew makes the scratch terminal blank.
func (s *scratch) renew(size screen.Size) {
	s.term.Renew(term.Options{Size: size, TextOnly: true, Blanks: term.BlanksVerbatim, Scrolled: s.addRow})
	*s = scratch{term: s.term, to: s.term.Handler(), decoder: s.decoder, repair: s.repair}
}

func (s *scratch) restartDecoder() {
	s.hasRepaired = s.hasRepaired || s.repair != nil && (s.repair.Strays > 0 || s.repair.Cut)
	s.repair = new(textenc.Repair)
	s.decoder = transform.NewWriter(parsing{s}, s.repair)
}

// parsing is the writer that feeds decoded input to the parser.
type parsing struct{ *scratch }

func (p parsing) Write(data []byte) (int, error) {
	p.parser.Parse(data, p.scratch)
	return len(data), nil
}

func (s *scratch) draw(data []byte) {
	s.isUsed = s.isUsed || len(data) > 0
	_, _ = s.decoder.Write(data) // it never fails
}

func (s *scratch) addRow(row screen.Line, _ int) {
	s.text = append(s.text, match.Printed(row)...)
	if !row.Wrapped {
		s.text = append(s.text, '\n')
	}
}

// command sends the terminal a CSI sequence with one parameter.
func (s *scratch) command(number int, final string) {
	var parser escape.Parser
	parser.Parse([]byte("\x1b["+strconv.Itoa(number)+final), s.to)
}

// rollOff scrolls every row off into s.text, and homes the cursor. The cursor's row is kept up to its last
// character or the cursor, whichever is further right. Blank rows below it are dropped.
func (s *scratch) rollOff() {
	s.term.ScrollToCursor()
	_, col := s.term.Position()
	start := len(s.text)
	s.command(s.term.Size().Rows, "S")
	s.command(1, "H")
	last := strings.TrimRight(string(s.text[start:]), "\n")
	if !strings.Contains(last, "\n") {
		last += strings.Repeat(" ", max(col-screen.Width(strings.ReplaceAll(last, "\t", " ")), 0))
	}
	s.text = append(s.text[:start], last...)
}

// breakLine makes the next text start on a new line, below everything drawn so far.
func (s *scratch) breakLine() {
	start := len(s.text)
	s.rollOff()
	if text := strings.TrimRight(string(s.text[start:]), " "); text == "" || strings.HasSuffix(text, "\n") {
		s.text = s.text[:start+len(text)]
		return
	}
	s.text = append(s.text, '\n')
}

// finish returns all the text that has not been taken.
func (s *scratch) finish() string {
	_ = s.decoder.Close() // only flushes an incomplete character
	s.restartDecoder()
	s.printAside()
	s.rollOff()
	s.isUsed = false
	return s.take(len(s.text))
}

// finishAtCursor is finish, without what is after the cursor and below it, such as a hint or a toolbar.
func (s *scratch) finishAtCursor() string {
	s.command(0, "J")
	return s.finish()
}

// take removes the first bytes of the text, and returns them.
func (s *scratch) take(length int) string {
	taken := string(s.text[:length])
	s.text = append(s.text[:0], s.text[length:]...)
	return taken
}

// printAside prints the text in s.aside, which has turned out not to be a status line.
func (s *scratch) printAside() {
	if s.aside != nil {
		text := *s.aside
		s.aside = nil
		s.isSaved = false
		s.breakLine()
		s.to.Text(text)
	}
}

// The remaining methods implement escape.Handler. They forward every token except those that need a fixed screen.

func (s *scratch) Text(run []byte) {
	switch {
	case s.isAlternate:
	case s.aside != nil && len(*s.aside) < maxPrompt:
		*s.aside = append(*s.aside, run...)
	default:
		s.printAside()
		s.to.Text(run)
	}
}

func (s *scratch) Control(b byte) {
	if b == '\n' && s.aside != nil {
		s.printAside()
		s.to.Control('\r')
	}
	if b == '\n' {
		s.addressedRow = 0
	}
	if !s.isAlternate && s.aside == nil {
		s.to.Control(b)
	}
}

func (s *scratch) Escape(seq *escape.Sequence) {
	if s.isAlternate {
		return
	}
	if seq.Intermediate == 0 {
		switch seq.Final {
		case '7', '8': // DECSC, DECRC
			s.isSaved = seq.Final == '7'
			s.aside = nil
		case 'D', 'E': // IND, NEL
			s.addressedRow = 0
		case 'M': // RI
			s.repaints = true
		case 'c': // RIS
			s.breakLine()
		}
	}
	s.to.Escape(seq)
}

func (s *scratch) CSI(seq *escape.Sequence) {
	switch {
	case seq.Private == '?' && (seq.Final == 'h' || seq.Final == 'l'):
		s.setModes(seq)
	case s.isAlternate:
	case seq.Private != 0 || seq.Intermediate != 0:
		s.to.CSI(seq)
	default:
		s.plainCSI(seq)
	}
}

func (s *scratch) plainCSI(seq *escape.Sequence) {
	if seq.Final == 's' || seq.Final == 'u' { // SCOSC, SCORC
		s.isSaved = seq.Final == 's'
		s.aside = nil
	}
	if s.aside != nil {
		return
	}
	switch seq.Final {
	case 'H', 'f': // CUP, HVP
		s.goTo(seq.Count(0), seq.Count(1))
	case 'd': // VPA
		_, col := s.term.Position()
		s.goTo(seq.Count(0), col+1)
	case 'J': // ED
		if erasesAbove := seq.Param(0) != 0; erasesAbove {
			s.breakLine()
			return
		}
		s.to.CSI(seq)
	case 'r', 'T': // DECSTBM, SD
	case 'S': // SU, which moves the cursor down relative to the text
		for range min(seq.Count(0), s.term.Size().Rows) {
			s.to.Control('\n')
		}
	case 'A', 'F': // CUU, CPL
		row, _ := s.term.Position()
		s.wentPastTop = s.wentPastTop || seq.Count(0) > row
		s.repaints = true
		s.to.CSI(seq)
	default:
		s.to.CSI(seq)
	}
}

// goTo treats a move to another row as a new line. While the cursor is saved, the text is set aside as a status line, like apt's.
func (s *scratch) goTo(row, col int) {
	if s.isSaved {
		s.aside = new([]byte)
		return
	}
	if row != s.addressedRow {
		s.addressedRow = row
		s.breakLine()
	}
	s.command(col, "G")
}

// setModes forwards no mode to the terminal: with autowrap off, the end of a long line would be lost.
func (s *scratch) setModes(seq *escape.Sequence) {
	isOn := seq.Final == 'h'
	for i := range seq.Len() {
		switch seq.Param(i) {
		case 25: // DECTCEM
			s.repaints = s.repaints || !isOn
		case 47, 1047, 1049:
			s.isAlternate = isOn
			s.usedAlternate = s.usedAlternate || isOn
		}
	}
}

func (*scratch) ControlString(byte, []byte) {}
