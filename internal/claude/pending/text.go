package pending

import (
	"slices"
	"strings"
	"unicode"

	"terminal-capture/internal/claude/transcript"
)

// same reports whether two labels differ only in what is not seen, and so in where they are wrapped.
func same(shown, written string) bool {
	return transcript.Visible(shown) == transcript.Visible(written)
}

// isWrapped reports whether the rows are all of the text. A row may end inside a word, but within a row the words must be the same.
func isWrapped(text string, rows []string) bool {
	rest := words(text)
	for _, row := range rows {
		var isNext bool
		rest, isNext = strings.CutPrefix(strings.TrimPrefix(rest, " "), words(row))
		if !isNext {
			return false
		}
	}
	return rest == ""
}

// words returns what is seen of a text's words, with one space between each two.
func words(text string) string {
	var seen []string
	for word := range strings.FieldsSeq(text) {
		seen = append(seen, transcript.Visible(word))
	}
	return strings.Join(slices.DeleteFunc(seen, func(word string) bool { return word == "" }), " ")
}

// hasLines reports whether text has each of the lines, leaving out those that except has.
func hasLines(text, lines, except string) bool {
	text = letters(text)
	except = letters(except)
	for line := range strings.Lines(lines) {
		if line := letters(line); !strings.Contains(text, line) && !strings.Contains(except, line) {
			return false
		}
	}
	return true
}

// hasOrShortens reports whether shown has the value, or its start and then an ellipsis.
func hasOrShortens(shown, value string) bool {
	const leastStart = 10 // bytes
	value = letters(value)
	if strings.Contains(letters(shown), value) {
		return true
	}
	parts := strings.Split(strings.ReplaceAll(shown, "...", "…"), "…")
	start := value[:min(len(value), leastStart)]
	return slices.ContainsFunc(parts[:len(parts)-1], func(part string) bool {
		before := letters(part)
		at := strings.Index(before, start)
		return at >= 0 && strings.HasPrefix(value, before[at:])
	})
}

// letters returns the letters and digits of a text in lower case, which no way of quoting it changes.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
