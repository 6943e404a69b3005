package input

import (
	"strings"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/keys"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// An Input is one thing to send. The zero value sends nothing.
type Input struct {
	kind     inputKind
	text     string
	secret   bool
	isAnswer bool // sent by a rule
	key      keys.Key
	mouse    keys.Mouse
	at       match.Place
	target   *match.Pattern // if set, at is the position of this text
}

type inputKind uint8

const (
	typed inputKind = iota
	pasted
	pressed
	clicked
	forwarded
)

// Text is bytes, sent as a person would type them.
func Text(text string) Input { return Input{kind: typed, text: text} }

// Secret is like Text, but is sent only when the program asks for it, and is kept out of messages and recordings.
func Secret(text string) Input { return Input{kind: typed, text: text, secret: true} }

// Paste is pasted text. It is bracketed if the program has enabled bracketed paste.
func Paste(text string) Input { return Input{kind: pasted, text: text} }

// Key is a key press.
func Key(key keys.Key) Input { return Input{kind: pressed, key: key} }

// Forward is bytes from a person's keyboard, which need no pacing.
func Forward(text string) Input { return Input{kind: forwarded, text: text} }

// Line is text and Enter. A text of several lines is sent as a paste, so that no line is entered early.
func Line(text string) []Input {
	if strings.ContainsAny(text, "\r\n") {
		return []Input{Paste(text), Key(keys.Enter)}
	}
	return []Input{Text(text), Key(keys.Enter)}
}

// encode returns the bytes to send in the given modes. For typed text it encodes only part.
func (in Input) encode(part string, modes term.Modes, size screen.Size) (string, error) {
	switch in.kind {
	case typed:
		return keys.Type(part, modes), nil
	case pasted:
		return keys.Paste(in.text, modes), nil
	case pressed:
		return in.key.Encode(modes), unsupported(in.key.Check(modes))
	case clicked:
		return in.encodeMouse(modes, size)
	}
	return in.text, nil
}

// An Unsupported error is an input that the program cannot receive in the modes that it has set.
type Unsupported struct{ error }

func unsupported(err error) error {
	if err == nil {
		return nil
	}
	return Unsupported{err}
}

const escape = "\x1b"

// NextKey returns the start of text that one key, or one paste, would send.
func NextKey(text string) string {
	const maxCluster = 64
	switch {
	case text == "":
		return ""
	case strings.HasPrefix(text, keys.PasteStart):
		inside, _, closed := strings.Cut(text, keys.PasteEnd)
		if closed {
			return inside + keys.PasteEnd
		}
		return text
	case strings.HasPrefix(text, escape):
		return text[:sequenceLength(text)]
	case text[0] < ' ':
		return text[:1]
	}
	printable := text[:min(len(text), maxCluster)]
	if end := strings.IndexFunc(printable, func(r rune) bool { return r < ' ' }); end >= 0 {
		printable = printable[:end]
	}
	for cluster := range screen.Clusters(printable) {
		return cluster
	}
	return printable
}

// sequenceLength returns the length of the escape sequence, or the key with Alt, that text starts with.
func sequenceLength(text string) int {
	const (
		mouseReport  = "\x1b[M" // and a byte each for the button, the column and the row
		reportLength = len(mouseReport) + 3
	)
	switch {
	case len(text) == 1:
		return 1
	case strings.HasPrefix(text, mouseReport):
		return min(reportLength, len(text))
	case text[1] == '[':
		length, _ := keys.SequenceLength(text)
		return max(length, 2)
	case text[1] == 'O':
		return min(3, len(text))
	case strings.ContainsRune("]P_^", rune(text[1])): // a control string, or Alt with that key
		if end := strings.Index(text, "\x1b\\"); end >= 0 {
			return end + 2
		}
		return max(strings.IndexByte(text, '\a')+1, 2)
	}
	return 1 + len(NextKey(text[1:]))
}

// nextLine returns the start of text that a program in canonical mode would get in one read.
func nextLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end+1]
	}
	return text
}
