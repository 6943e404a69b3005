package ask

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"terminal-capture/internal/claude/transcript"
)

const (
	// Claude Code takes a larger paste for an attachment, and tells Claude that it is not the user's own words.
	maxPasteBytes  = 500
	maxPasteBreaks = 2
	// maxPastes is how many pieces are worth the time, which grows with their square. A longer prompt goes as an attachment.
	maxPastes = 200
)

// pastes divides a prompt into pieces that Claude Code takes as typed text.
func pastes(prompt string) []string {
	prompt = strings.TrimRight(prompt, "\r\n")
	// Without a space, Enter would complete @READ or /stat, and after a backslash start a new line.
	lastWord := prompt[strings.LastIndexAny(prompt, " \n")+1:]
	if strings.ContainsAny(lastWord, `@/\:#`) {
		prompt += " "
	}
	var pieces []string
	for _, rest := range cutInsidePictures(prompt) {
		for rest != "" {
			n := pasteLength(rest)
			pieces = append(pieces, rest[:n])
			rest = rest[n:]
		}
	}
	if len(pieces) <= maxPastes {
		return pieces
	}
	// The first line is likely to say what to do with the rest, so it stays the user's own.
	if end := strings.IndexByte(prompt, '\n') + 1; end > 0 && end <= maxPasteBytes {
		return slices.Concat(cutInsidePictures(prompt[:end]), cutInsidePictures(prompt[end:]))
	}
	return cutInsidePictures(prompt)
}

// cutInsidePictures divides a text so that no part has the whole path of a picture, which Claude Code would attach:
//
//	See /tmp/shot.p|ng
func cutInsidePictures(text string) []string {
	var parts []string
	from := 0
	for _, ending := range regexp.MustCompile(`(?i)\.(?:png|jpe?g|gif|webp)\b`).FindAllStringIndex(text, -1) {
		inside := ending[0] + len(".p")
		parts = append(parts, text[from:inside])
		from = inside
	}
	return append(parts, text[from:])
}

// pasteLength returns how many bytes at the start of text go in one paste. It splits no character, and no CR from its LF.
func pasteLength(text string) int {
	breaks := 0
	for at, char := range text {
		if char == '\n' && strings.HasSuffix(text[:at], "\r") {
			continue
		}
		if char == '\n' || char == '\r' {
			breaks++
		}
		if at >= maxPasteBytes || breaks > maxPasteBreaks {
			return at
		}
	}
	return len(text)
}

// noticeChangedPrompt tells the user if Claude has not had the prompt byte for byte.
func (r *run) noticeChangedPrompt(turn *transcript.Turn) {
	if r.Await || r.IsCommand {
		return
	}
	if turn.IsPasted() {
		r.Notice("the prompt is too long to type, so Claude has had most of it inside <pasted_content>, and not as your own words; " +
			"put the bulk in a file, and name that")
		return
	}
	if changes := changes(r.Prompt, turn.Prompt); len(changes) > 0 {
		r.Notice(fmt.Sprintf("Claude Code has changed %s in the prompt, as it does in what is typed; claude -p does not",
			strings.Join(changes, " and ")))
	}
}

// changes says how the prompt that arrived differs from the one that was sent, but for white space at its ends.
func changes(sent, arrived string) []string {
	sent = strings.TrimSpace(sent)
	arrived = strings.TrimSpace(arrived)
	var all []string
	apply := func(what, changed string) {
		if changed != sent && sent != arrived {
			all = append(all, what)
			sent = changed
		}
	}
	if norm.NFC.IsNormalString(arrived) {
		apply("decomposed accents to composed ones", norm.NFC.String(sent))
	}
	if !strings.Contains(arrived, "\t") {
		apply("tabs to spaces", strings.ReplaceAll(sent, "\t", "    "))
	}
	if !strings.Contains(arrived, "\r") {
		apply("CRLF to LF", strings.ReplaceAll(sent, "\r\n", "\n"))
	}
	apply("white space or control characters", arrived)
	return all
}
