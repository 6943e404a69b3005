package exact

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
)

// addedByScreen matches what the screen may have that Claude did not write: the marks
// of a list, which is numbered anew, and the address of a link.
//
//	written: 7. a/b#4
//	shown:   1. [a/b#4](https://github.com/a/b/issues/4)
var addedByScreen = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ >]*(?:\d+|[a-z]|[ivxl]+)\. |\]\([^)\s]*\)`)
})

// fenceLine matches the line of a code fence, whose language the screen may lack.
var fenceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)^ *```.*") })

// shows reports whether text that was read from the screen can be a drawing of
// what was written: it has no word of its own. The order is free, because a wide
// table is drawn in another, and a longer word may be a part of one or of several:
//
//	written: see __init__.py, **very**long
//	shown:   see init.py, verylong
func shows(shown, written string) bool {
	writtenWords := words(written)
	known := make(map[string]bool, len(writtenWords))
	for _, word := range writtenWords {
		known[word] = true
	}
	const shortest = 3 // bytes; a shorter word is a part of too many others
	runTogether := strings.Join(writtenWords, "")
	for _, word := range words(addedByScreen().ReplaceAllString(shown, " ")) {
		if known[word] {
			continue
		}
		if len(word) < shortest || !strings.Contains(runTogether, word) {
			return false
		}
		known[word] = true
	}
	return true
}

// sameAnswer reports whether the screen's answer has no word that was not written, and lacks none unless it is truncated.
func sameAnswer(shown claude.Report, written string) bool {
	if !shows(shown.Result, written) {
		return false
	}
	return shown.Truncated || shows(fenceLine().ReplaceAllString(written, ""), shown.Result)
}

// showsJoined reports whether the screen has the last message run together with
// earlier ones, as it does when the tool call between them is not drawn:
//
//	written: "I will look.", a call of ToolSearch, "Paris."
//	shown:   I will look. Paris.
func showsJoined(shown string, a transcript.Answer) bool {
	last := strings.Join(words(a.Text), "")
	return last != "" && strings.HasSuffix(strings.Join(words(shown), ""), last) && shows(shown, a.AllText)
}

func words(text string) []string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(norm.NFC.String(text), isSeparator)
}

// ShowsPrompt reports whether a prompt that was read from the screen can be the
// one that was sent. Of a long one, only the start may be drawn.
func ShowsPrompt(shown, sent string) bool { return promptStart(shown) == promptStart(sent) }

// promptStart returns enough of a prompt's visible characters to tell it from another.
func promptStart(prompt string) string {
	const enough = 200 // bytes
	visible := transcript.Visible(prompt)
	return visible[:min(len(visible), enough)]
}
