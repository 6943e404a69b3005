// Package secret keeps typed secrets out of messages and recordings.
//
// A whole secret is replaced by asterisks. But a program may wrap a secret in a box, crop it, or draw it
// key by key, and then it cannot be masked. The masked text is therefore searched for pieces of the secret,
// and the caller is told if any are found. For the secret Zq81xLmP0aa7:
//
//	token: Zq81xLmP0aa7     masked
//
//	│ Zq8 │                 cannot be masked, and has the piece Zq81
//	│ 1xL │
//
// A [Set] does this for a string, and a [Stream] for a program's output as it arrives.
package secret

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// pieceLength is how many consecutive characters of a secret count as a leak. Shorter sequences occur in too much other text.
const pieceLength = 4

// A Set is the secrets of one session. Its methods may be called concurrently. The zero value is empty.
type Set struct {
	mu     sync.Mutex
	lines  [][]byte        // one secret per line, because an echo changes the line endings
	typed  []string        // the lines that have been typed; only those can be drawn in pieces
	pieces map[string]bool // every sequence of pieceLength characters in the typed secrets
	short  []string        // the typed secrets that are shorter than a piece
}

func linesOf(secret string) []string {
	return strings.FieldsFunc(secret, func(r rune) bool { return r == '\r' || r == '\n' })
}

// Add adds a secret, which is masked from now on wherever it appears whole.
func (s *Set) Add(secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range linesOf(secret) {
		if !slices.ContainsFunc(s.lines, func(known []byte) bool { return string(known) == line }) {
			s.lines = append(s.lines, []byte(line))
		}
	}
}

// NoteTyped starts the search for pieces of a secret that is being typed. Pieces that are already on the
// screen are ignored as the program's own text, such as "Pass" in "Password:" for the secret Passw0rd.
func (s *Set) NoteTyped(secret, shownBefore string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pieces == nil {
		s.pieces = map[string]bool{}
	}
	s.typed = append(s.typed, linesOf(secret)...)
	slices.Sort(s.typed)
	s.typed = slices.Compact(s.typed)
	characters, before := withoutFiller(secret), string(withoutFiller(shownBefore))
	for i := 0; i+pieceLength <= len(characters); i++ {
		if piece := string(characters[i : i+pieceLength]); !strings.Contains(before, piece) {
			s.pieces[piece] = true
		}
	}
	if len(characters) > 0 && len(characters) < pieceLength {
		s.short = append(s.short, string(characters))
	}
}

// typedLines returns a copy of the secrets that have been typed, one line each.
func (s *Set) typedLines() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.typed)
}

// Empty reports whether there is no secret.
func (s *Set) Empty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.lines) == 0
}

// allLines returns a copy of the secrets, one line each.
func (s *Set) allLines() (lines []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range s.lines {
		lines = append(lines, string(line))
	}
	return lines
}

// Mask replaces each whole secret with as many asterisks.
func (s *Set) Mask(text string) string {
	masked := []byte(text)
	s.mask([]byte(text), masked)
	return string(masked)
}

// Message is Mask for a message, in which a secret may also appear with the escapes of a quoted string.
func (s *Set) Message(text string) string {
	for _, line := range s.allLines() {
		quoted := strconv.Quote(line)
		text = strings.ReplaceAll(s.Mask(text), quoted[1:len(quoted)-1], string(asterisks(len(line))))
	}
	return text
}

// mask writes asterisks in masked wherever data has a secret. Secrets may overlap.
func (s *Set) mask(data, masked []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, secret := range s.lines {
		from := 0
		for {
			at := bytes.Index(data[from:], secret)
			if at < 0 {
				break
			}
			start := from + at
			copy(masked[start:], asterisks(len(secret)))
			from = start + 1
		}
	}
}

func asterisks(count int) []byte { return bytes.Repeat([]byte("*"), count) }

// partialLength returns the length of the longest suffix of data that is a proper prefix of a secret.
func (s *Set) partialLength(data []byte) (longest int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, secret := range s.lines {
		for n := min(len(secret)-1, len(data)); n > longest; n-- {
			if bytes.HasSuffix(data, secret[:n]) {
				longest = n
			}
		}
	}
	return longest
}

// HasPiece reports whether text has a piece of a secret, even with spaces or a box's lines in between.
func (s *Set) HasPiece(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	characters := withoutFiller(text)
	for i := 0; i+pieceLength <= len(characters); i++ {
		if s.pieces[string(characters[i:i+pieceLength])] {
			return true
		}
	}
	return slices.ContainsFunc(s.short, func(secret string) bool { return strings.Contains(string(characters), secret) })
}

// MaskPieces is Mask for a screen on which a typed secret may be wrapped, boxed or cropped. It also masks each piece.
func (s *Set) MaskPieces(text string) string {
	var characters []rune
	var offsets []int
	for offset, r := range text {
		if !isFiller(r) {
			characters, offsets = append(characters, r), append(offsets, offset)
		}
	}
	masked := []byte(s.Mask(text))
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := 0; i+pieceLength <= len(characters); i++ {
		if !s.pieces[string(characters[i:i+pieceLength])] {
			continue
		}
		for j := i; j < i+pieceLength; j++ {
			copy(masked[offsets[j]:], asterisks(utf8.RuneLen(characters[j])))
		}
	}
	return string(masked)
}

// Screen returns a screen's text with the secrets masked. ok is false if a part of a secret may still be visible.
func (s *Set) Screen(text string) (masked string, ok bool) {
	masked = s.Mask(text)
	// The top row may be the last few characters of a secret that has wrapped, and scrolled off.
	top, _, _ := strings.Cut(masked, "\n")
	return masked, !s.HasPiece(masked) && !s.isSuffix(strings.TrimSpace(top))
}

// isSuffix reports whether text is the end of a secret.
func (s *Set) isSuffix(text string) bool {
	if text == "" {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.typed, func(secret string) bool { return strings.HasSuffix(secret, text) })
}

func withoutFiller(text string) []rune { return slices.DeleteFunc([]rune(text), isFiller) }

// isFiller reports whether r is the mask character, or a character that a program may draw between those of a secret.
func isFiller(r rune) bool {
	return screen.IsFiller(r) || r == '|' || r == '*'
}
