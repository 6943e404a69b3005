package ask

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/vt/screen"
)

// Patterns for the top of Claude Code's input box. A key is sent only while one of these patterns matches the
// screen. The options of a dialog are indented and do not match, so no key can reach a dialog.
//
//	────────
//	❯ Why?
const (
	topRule       = `^` + layout.RuleGlyph + `.*` + layout.RuleGlyph + `\n`
	boxTop        = topRule + `[` + layout.PromptMarks + layout.LocalMarks + `]`
	localBox      = topRule + `[` + layout.LocalMarks + `]`
	emptyLocalBox = localBox + `[ \x{a0}]*\n` + layout.RuleGlyph
	promptBox     = topRule + `[` + layout.PromptMarks + `]|` + tallBox
	anyBox        = boxTop + `|` + tallBox
)

// tallBox matches an input box so tall that its top has scrolled off the screen. A dialog under a long answer
// does not match, because a dialog has a blank row, a cursor, or less indentation than a footer.
//
//	  line 35
//	  line 36
//	────────
//	  ⏸ manual mode on
const tallBox = `\A(?:[` + layout.PromptMarks + `].*|  .*|)\n(?:(?:  .*)?\n)*` + layout.RuleGlyph + `+(?:\n  [^❯\n]+)*\s*\z`

// shows reports whether a screen's text matches the multi-line pattern box.
func shows(text, box string) bool { return regexp.MustCompile("(?m)" + box).MatchString(text) }

// hasDraft reports whether anything has been typed in the input box, even just a space or the ! of shell mode. A
// suggestion from Claude Code is dim, and is not a draft.
//
//	────────
//	❯ left
//	  over
//	────────
func hasDraft(lines []screen.Line) bool {
	for row := len(lines) - 2; row > 0; row-- {
		if isRule(lines[row-1]) && startsWithAny(lines[row], layout.PromptMarks+layout.LocalMarks) {
			return !isRule(lines[row+1]) || !isEmptyPrompt(lines[row]) && !isUnstyledHint(lines[row].Text)
		}
	}
	return true // the top of the box has scrolled off the screen
}

func isRule(line screen.Line) bool { return strings.HasPrefix(line.Text, layout.RuleGlyph) }

func startsWithAny(line screen.Line, marks string) bool {
	first, _ := utf8.DecodeRuneInString(line.Text)
	return strings.ContainsRune(marks, first)
}

// isEmptyPrompt reports whether the row has only the prompt mark, the cursor and perhaps a suggestion.
// The cursor is drawn over the first letter of a suggestion, which is then not dim:
//
//	❯ Try this
//	  ^         the cursor
//	   ^^^^^^^  dim
func isEmptyPrompt(line screen.Line) bool {
	if !startsWithAny(line, layout.PromptMarks) {
		return false
	}
	const cursor = 2 // after the mark and its space
	cells := []rune(line.Text)
	if len(cells) <= cursor+1 {
		return strings.TrimSpace(string(cells[1:])) == ""
	}
	afterCursor := len(string(cells[:cursor+1]))
	return isDimText(line.Slice(afterCursor, len(line.Text)))
}

// isDimText reports whether the line has text, and all of the text is dim.
func isDimText(line screen.Line) bool {
	for text, style := range line.Styled() {
		if strings.TrimSpace(text) != "" && !style.Has(screen.Dim) {
			return false
		}
	}
	return strings.TrimSpace(line.Text) != ""
}

// isUnstyledHint reports whether a row is the example prompt of a new session, on a screen without styles.
//
//	❯ Try "fix lint errors"
func isUnstyledHint(row string) bool {
	words := strings.Fields(row)
	return len(words) > 2 && words[1] == "Try" && strings.HasPrefix(words[2], `"`)
}
