package row

import "terminal-capture/internal/vt/screen"

// Themes differ, so colours are told by their kind and never by their number.

// IsBold reports whether the text is bold.
func IsBold(s screen.Style) bool { return s.Has(screen.Bold) }

// IsDim reports whether the text is faint.
func IsDim(s screen.Style) bool { return s.Has(screen.Dim) }

// IsItalic reports whether the text is italic.
func IsItalic(s screen.Style) bool { return s.Has(screen.Italic) }

// IsBasic reports whether the text has one of the 16 colours, which the syntax highlighter uses.
func IsBasic(s screen.Style) bool {
	n, indexed := s.FG.Index()
	return indexed && n < 16
}

// IsSyntax reports whether the highlighter has coloured the text.
func IsSyntax(s screen.Style) bool { return IsBasic(s) && s.Link == "" }

// isNeutral reports whether the text is coloured white, grey or black.
func isNeutral(s screen.Style) bool {
	r, g, b := s.FG.Channels()
	return s.FG != 0 && r == g && g == b
}

// HasHue reports whether the text has a colour other than white, grey or black.
func HasHue(s screen.Style) bool { return s.FG != 0 && !isNeutral(s) }

// IsWhite is true of the colour of ordinary text, which on a light theme is black.
func IsWhite(s screen.Style) bool {
	if s.FG == 0 {
		return !IsDim(s)
	}
	level, _, _ := s.FG.Channels()
	isBlackOrWhite := level == 0 || level == 255
	return isNeutral(s) && isBlackOrWhite
}

// IsGrey is true of the colour of the interface's own remarks.
func IsGrey(s screen.Style) bool { return isNeutral(s) && !IsBasic(s) && !IsWhite(s) }

// IsCodeColour is true of the colour of inline code.
func IsCodeColour(s screen.Style) bool { return s.FG != 0 && !IsBasic(s) && !isNeutral(s) }

// IsRed is true of the colour of an error.
func IsRed(s screen.Style) bool {
	r, g, b := s.FG.Channels()
	return s.FG != 0 && int(r) > int(g)+64 && r > b
}
