package echo

import (
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A line editor may take a tab as a request for completion, so the echo of a tab is compared column by column.

// ShowsPastedTabs reports whether the shown lines have the tabs of the sent lines. If a paste is taller than the screen, zsh
// shows its end, with ">...." over the first visible line. Readline shows its start, and draws all the rest on the last row.
func ShowsPastedTabs(shown, sent []string, cols int) bool {
	if len(shown) >= len(sent) {
		return linesShowTabs(shown[len(shown)-len(sent):], sent, cols)
	}
	whole := len(shown) - 1
	return linesShowTabs(shown[1:], sent[len(sent)-whole:], cols) || linesShowTabs(shown[:whole], sent[:whole], cols)
}

// linesShowTabs compares two lists of equal length, line by line. It ignores indentation, which an editor may change.
func linesShowTabs(shown, sent []string, cols int) bool {
	return slices.EqualFunc(shown, sent, func(shown, sent string) bool {
		return endsInEcho(shown, strings.Trim(sent, " \t"), cols)
	})
}

// endsInEcho reports whether shown is any prompt followed by the text. It returns true for a text without tabs.
func endsInEcho(shown, text string, cols int) bool {
	head, _, hasTab := strings.Cut(text, "\t")
	if !hasTab {
		return true
	}
	shown = strings.TrimRight(shown, " \t")
	for i := range shown {
		if strings.HasPrefix(shown[i:], head) && ShowsTabs(shown, shown[:i]+text, cols) {
			return true
		}
	}
	return false
}

// ShowsTabs reports whether shown is text, with each tab drawn as itself, as ^I, or as spaces up to the next tab stop.
func ShowsTabs(shown, text string, cols int) bool {
	return shown == text || shown == expandTabs(text, cols) || shown == strings.ReplaceAll(text, "\t", "^I")
}

// expandTabs turns each tab into spaces up to the next tab stop, in a line that wraps at cols.
func expandTabs(text string, cols int) string {
	const tabStop = 8
	var spaced strings.Builder
	width := 0
	for piece := range strings.SplitAfterSeq(text, "\t") {
		piece, hasTab := strings.CutSuffix(piece, "\t")
		if hasTab {
			column := (width + screen.Width(piece)) % cols
			piece += strings.Repeat(" ", tabStop-column%tabStop)
		}
		spaced.WriteString(piece)
		width += screen.Width(piece)
	}
	return spaced.String()
}
