package input

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/pty/echo"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
)

// maxBatch is the most bytes of text in one write. Some programs treat a longer write as a paste, and show a placeholder.
const maxBatch = 256

// fileEnding matches the end of a text that may be a file's name.
var fileEnding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.[A-Za-z]{3,4}$`) })

// batch returns the part of the remaining text to send in the next write to a program in raw mode, and the reason.
//
// Many small prompts treat each read as one key, and drop a longer read. No probe for that is harmless, and a key is never
// sent twice. So keys are batched only with evidence of two things. The program must split a read into keys: bracketed
// paste, synchronized output or a line editor shows that. It must also treat these keys as text: the echo shows that.
func batch(rest string, p pacing, isFirst bool) (part, reason string) {
	e, hasLineEditor := p.echo, p.HasLineEditor
	key := NextKey(rest)
	isProven := e.IsProven && !isFirst || e.IsAtKnownPrompt && isFirst
	switch {
	case !isPrintable(key):
		return key, ""
	case !p.takesPastes && !hasLineEditor && !p.IsSynchronized:
		return key, "key by key: the program has no bracketed paste, synchronized output or line editor, so it may treat each read as one key"
	case !isProven:
		return key, "key by key: the program has not yet echoed three keys"
	}
	part = printableStart(rest)
	if !hasLineEditor {
		part = cmp.Or(beforeKeyName(part), key)
	}
	// An input box may mistake a write that ends in a file name for a drag and drop of that file.
	if e.State == echo.Confirmed && !e.AtCursor && len(part) > len(key) && fileEnding().MatchString(part) {
		part = part[:len(part)-1]
	}
	switch {
	case isFirst:
		return part, "batched: the program has echoed a line at this prompt"
	case p.takesPastes:
		return part, "batched: the program echoes, and has turned bracketed paste on"
	case !hasLineEditor:
		return part, "batched: the program echoes, and draws with synchronized output"
	}
	return part, "batched: the program echoes, and has the terminal settings of a line editor"
}

// beforeKeyName returns a text up to its first word that is the name of a key. Bubble Tea delivers each word of a
// read as one event, and its widgets identify keys by name:
//
//	"please delete it"    "please ", Delete, " it"
func beforeKeyName(text string) string {
	length := 0
	for word := range strings.SplitSeq(text, " ") {
		if isKeyName(word) {
			return text[:length]
		}
		length += len(word) + len(" ")
	}
	return text
}

func isKeyName(word string) bool {
	_, err := keys.Parse(word)
	isShortName := slices.Contains([]string{"esc", "pgup", "pgdown"}, word)
	return isShortName || err == nil && utf8.RuneCountInString(word) > 1
}

func isPrintable(text string) bool {
	return text != "" && !strings.ContainsFunc(text, unicode.IsControl)
}

// printableStart returns the start of a text up to its first control character, limited to maxBatch bytes of whole clusters.
func printableStart(text string) string {
	if end := strings.IndexFunc(text, unicode.IsControl); end >= 0 {
		text = text[:end]
	}
	if len(text) <= maxBatch {
		return text
	}
	length := 0
	for cluster := range screen.Clusters(text) {
		if length > 0 && length+len(cluster) > maxBatch {
			break
		}
		length += len(cluster)
	}
	return text[:length]
}
