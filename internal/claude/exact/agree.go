package exact

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"terminal-capture/internal/claude/transcript"
)

// added matches what the screen may have that Claude did not write: the marks
// of a list, which is numbered anew, and the address of a link.
var added = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ >]*(?:\d+|[a-z]|[ivxl]+)\. |\]\([^)\s]*\)`)
})

// fence matches what Claude may have written that the screen lacks: the language of a fence.
var fence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)^ *```.*") })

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
	for _, word := range words(added().ReplaceAllString(shown, " ")) {
		if !known[word] && (len(word) < shortest || !strings.Contains(runTogether, word)) {
			return false
		}
		known[word] = true
	}
	return true
}

// showsJoined reports whether the screen has the last message run together with
// earlier ones, as it does when the tool call between them is not drawn.
func showsJoined(shown string, a transcript.Answer) bool {
	last := strings.Join(words(a.Text), "")
	return last != "" && strings.HasSuffix(strings.Join(words(shown), ""), last) && shows(shown, a.AllText)
}

func words(text string) []string {
	return strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// ShowsPrompt reports whether a prompt that was read from the screen can be the
// one that was sent. Of a long one, only the start may be drawn.
func ShowsPrompt(shown, sent string) bool {
	const enough = 200
	a, b := norm.NFC.String(transcript.Visible(shown)), norm.NFC.String(transcript.Visible(sent))
	return a[:min(len(a), enough)] == b[:min(len(b), enough)]
}
