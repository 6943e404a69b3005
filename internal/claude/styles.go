package claude

import "terminal-capture/internal/vt/screen"

// Themes differ, so colours are told by their kind and never by their number.

func isBold(s screen.Style) bool   { return s.Has(screen.Bold) }
func isDim(s screen.Style) bool    { return s.Has(screen.Dim) }
func isItalic(s screen.Style) bool { return s.Has(screen.Italic) }

// isBasic reports whether the text has one of the 16 colours, which the syntax highlighter uses.
func isBasic(s screen.Style) bool {
	n, indexed := s.FG.Index()
	return indexed && n < 16
}

func isSyntax(s screen.Style) bool { return isBasic(s) && s.Link == "" }

func isNeutral(s screen.Style) bool {
	r, g, b := s.FG.Channels()
	return s.FG != 0 && r == g && g == b
}

// isWhite is true of the colour of ordinary text, which on a light theme is black.
func isWhite(s screen.Style) bool {
	level, _, _ := s.FG.Channels()
	return s.FG == 0 && !isDim(s) || isNeutral(s) && (level == 0 || level == 255)
}

func isGrey(s screen.Style) bool { return isNeutral(s) && !isBasic(s) && !isWhite(s) }

func isCodeColor(s screen.Style) bool { return s.FG != 0 && !isBasic(s) && !isNeutral(s) }

func isRed(s screen.Style) bool {
	r, g, b := s.FG.Channels()
	return s.FG != 0 && int(r) > int(g)+64 && r > b
}
