package exact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
)

// addedByScreen matches what the screen may show that Claude did not write: the markers of a renumbered list, and a link's URL.
//
//	written: 7. a/b#4
//	shown:   1. [a/b#4](https://github.com/a/b/issues/4)
var addedByScreen = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ >]*(?:\d+|[a-z]|[ivxl]+)\. |\]\([^)\s]*\)`)
})

// hiddenByScreen matches what Claude may write and the screen may lack: the language of a code fence, the address
// and title of a link, the definition of a reference, HTML, and the number or check box of a list's item.
var hiddenByScreen = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^[ \t>]*(?:[-*+] +|\\d+[.)] +)?(?:```|~~~).*" +
		`|!\[[^\]]*\]|\]\([^)]*\)|\]\[[^\]]*\]|^ *\[[^\]]+\]: .*|(?s:<!--.*?-->)|</?\w[^>]*>|&#?\w+;|^[ \t>]*\d+[.)] |\[[xX]\]`)
})

// shows reports whether text from the screen can be a rendering of the written text, that is, whether it adds no word. Order
// is ignored, because a wide table is drawn in another order. A longer word may be part of one written word, or span several:
//
//	written: see __init__.py, **very**long
//	shown:   see init.py, verylong
func shows(shown, written string) bool {
	writtenWords := words(written)
	known := make(map[string]bool, len(writtenWords))
	for _, word := range writtenWords {
		known[word] = true
	}
	const shortest = 3 // bytes; a shorter word is a substring of too many others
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

// sameAnswer reports whether the screen's answer adds no word to the written text, and omits none unless it is truncated.
func sameAnswer(shown claude.Report, written string) bool {
	if !shows(shown.Result, written) {
		return false
	}
	return shown.Truncated || shows(hiddenByScreen().ReplaceAllString(written, " "), shown.Result)
}

// isDrawingOf reports whether the screen's answer can be a rendering of a, when no session id links the two.
// Apart from Markdown syntax, both must have the same characters in the same order:
//
//	written: 1 + 2 is __3__
//	shown:   1 + 2 is 3      yes
//	shown:   1 2 is 3        no
//	shown:   2 + 1 is 3      no
func isDrawingOf(shown claude.Report, a transcript.Answer) bool {
	written := a.Text
	if showsJoined(shown.Result, a) {
		written = a.AllText
	}
	visible := hiddenByScreen().ReplaceAllString(a.Text, " ")
	if len(tableRule().FindAllString(written, -1)) > len(tableRule().FindAllString(shown.Result, -1)) { // a wide table is drawn as a list of fields
		return sameAnswer(shown, a.Text) && !slices.ContainsFunc(strings.Split(visible, "|"), func(cell string) bool { return !hasInOrder(shown.Result, cell) })
	}
	return hasInOrder(written, addedByScreen().ReplaceAllString(shown.Result, " ")) && (shown.Truncated || hasInOrder(shown.Result, visible))
}

// tableRule matches the delimiter row under a table's header.
var tableRule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ >|:-]*(?:-[ :]*\||\|[ :]*-)[ |:-]*$`) })

// markdownMarks matches Markdown syntax that is not drawn as written.
var markdownMarks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^[ \t>|:=+-]+$|^[ \t>#]*(?:[+-] +)+|^[ \t>#]+|[*_`~\\\\[\\]()|]")
})

// hasInOrder reports whether text, without its Markdown syntax, is a subsequence of whole.
func hasInOrder(whole, text string) bool {
	rest := transcript.Visible(whole)
	for _, char := range transcript.Visible(markdownMarks().ReplaceAllString(text, "")) {
		_, after, isThere := strings.Cut(rest, string(char))
		switch {
		case isThere:
			rest = after
		case char < utf8.RuneSelf || unicode.IsLetter(char): // any other symbol may be a decoration or an entity
			return false
		}
	}
	return true
}

// showsJoined reports whether the screen joins the last message to earlier ones, as it does if the call between them is not drawn:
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

// ShowsPrompt reports whether a prompt on the screen can be the prompt that was sent. Only the start of a long prompt may be drawn.
func ShowsPrompt(shown, sent string) bool { return promptStart(shown) == promptStart(sent) }

// promptStart returns enough of a prompt's visible characters to tell it from another.
func promptStart(prompt string) string {
	const enough = 200 // bytes
	visible := transcript.Visible(prompt)
	return visible[:min(len(visible), enough)]
}
