// Package layout divides Claude Code's screen, as vtrender prints it, into its
// parts:
//
//	 ▐▛███▛█   Claude Code v2.1.358     the banner
//
//	❯ Count to three.                   the transcript, a list of blocks
//
//	● Bash(seq 3)
//	  ⎿  1
//
//	────────────────                    the input box, or a dialog
//	❯
//	────────────────
//	  ? for shortcuts                   the footer
//
// Start at [Read], which takes these steps:
//
//   - input.go turns the record into rows.
//   - banner.go, box.go and dialog.go cut their parts off the transcript.
//   - identify.go decides which release drew the screen.
//   - divide.go cuts the transcript into blocks, at the marks on the left edge.
//   - attached.go splits off what is drawn under a block with no such mark.
//   - bullet.go and call.go tell an answer from all else that starts with ●.
//   - text.go and unwrap.go give each block its text, with wrapping undone.
//
// The glyphs, phrases and indents that it knows are in vocabulary.go.
package layout

import (
	"strings"

	"terminal-capture/internal/claude/release"
	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// A Screen is one of vtrender's records, divided.
type Screen struct {
	release.Facts
	// Version is the one in the banner, or "".
	Version   string
	HasBanner bool
	Blocks    []Block
	// Box and Dialog are nil if the screen has none. It never has both.
	Box    *Box
	Dialog *Dialog

	// Busy means that the footer or the spinner offers to interrupt, or that a message is queued.
	Busy bool
	// Incomplete means that the view has been scrolled up, or the frame is half drawn.
	Incomplete bool

	// Raw means that the input has not been rendered. No other field is set then.
	Raw bool
	// Styled means that the input has styles.
	Styled bool
	// ManyColours means that the theme has more than 16 colours.
	ManyColours bool
	// Clipboard is what was last copied, as plain text.
	Clipboard string
	// LastLine is the last row that has text, for error messages.
	LastLine string

	width            int       // of the box or dialog, or else of the widest row
	hasNoBreakSpaces bool      // nothing has turned them into plain spaces
	transcript       []row.Row // what is left between the banner and the box or dialog
}

// Read divides a record.
func Read(record []byte) *Screen {
	in := decode(record)
	if in.raw {
		return &Screen{Raw: true}
	}
	s := &Screen{Styled: in.styled, Clipboard: in.clipboard, transcript: in.rows}
	s.measure(in.rows)
	s.cutBanner()
	s.cutBox()
	if s.Box == nil {
		s.cutDialog()
	}
	s.Facts = s.identify(in.rows)
	s.Busy = s.Busy || s.endsWithSpinner()
	s.Incomplete = s.Incomplete || s.hasSpinnerRemains()
	s.Blocks = s.divide()
	return s
}

// measure notes what the rows show whatever their layout.
func (s *Screen) measure(rows []row.Row) {
	for _, r := range rows {
		s.hasNoBreakSpaces = s.hasNoBreakSpaces || strings.Contains(r.Text, row.NoBreakSpace)
		s.ManyColours = s.ManyColours || r.Some(isBeyond16Colours)
		s.width = max(s.width, r.Width())
	}
	if len(rows) > 0 {
		s.LastLine = rows[len(rows)-1].Trim().Text
	}
}

func isBeyond16Colours(style screen.Style) bool { return style.FG != 0 && !row.IsBasic(style) }
