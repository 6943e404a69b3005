package echo

import (
	"strings"
	"unicode/utf8"

	"terminal-capture/internal/pty/match"
)

// This file is the fallback for an echo that does not follow a prompt: in a box
// that draws its own cursor, in a full-screen program, or in a line that has scrolled.

const (
	// tailKeys is how many of the last keys identify a text whose start may have been cropped or wrapped out of view.
	tailKeys = 16
	// longestGutter is the most bytes that an editor draws before the text of a wrapped row.
	longestGutter = 8
)

// compareAnywhere searches for the keys at the cursor, and then in the text that is new on the screen since the first key.
func (l *inputLine) compareAnywhere(s Screen) Result {
	text := s.Text()
	screen := compact(text)
	isNew := func(keys string) bool {
		return keys != "" && strings.Count(screen, keys) > strings.Count(l.screen, keys)
	}
	var before string
	if !s.CursorHidden && s.Before != l.prompt {
		before = compact(s.Before)
	}
	endsAtCursor := func(keys string) bool { return keys != "" && strings.HasSuffix(before, keys) }

	if last := lastKeys(l.keys, proofKeys); !l.isProven && l.isKeyByKey && utf8.RuneCountInString(last) == proofKeys && (endsAtCursor(last) || isNew(last)) {
		l.isProven = true
		l.skipped = len(l.keys) - len(last)
		l.otherText = len(screen) - len(last)
	}
	keys := l.keys[l.skipped:]
	tail := lastKeys(keys, tailKeys)
	atCursor := endsAtCursor(tail) || endsAfterGutter(before, keys)
	if !isNew(keys) {
		if state, isLost := l.compareGain(screen, keys); isLost && !s.IsCropped() {
			return Result{State: state}
		}
	} else if l.lacksSpaceIn(text, screen, keys) {
		return Result{State: Partial}
	}
	switch {
	case atCursor || isNew(tail):
		return Result{State: Confirmed, AtCursor: atCursor}
	case !s.Alternate && !l.isTypedAhead && len(before) >= tailKeys && strings.Contains(keys, lastKeys(before, tailKeys)):
		return Result{State: Pending}
	case screen == l.screen:
		return Result{State: Hidden}
	}
	return Result{State: Rewritten}
}

// compareGain reports whether the screen has gained only some of the keys, and
// no other text. A spinner or a clock changes the screen, but keeps its length.
func (l *inputLine) compareGain(screen, keys string) (state State, isLost bool) {
	start := keys[:len(keys)-len(skipKeys(keys, proofKeys))]
	at := strings.LastIndex(screen, start)
	end := at + len(screen) - l.otherText
	if strings.Count(screen, start) <= strings.Count(l.screen, start) || end < at+len(start) || end > len(screen) || end-at >= len(keys) {
		return state, false
	}
	gained := screen[at:end]
	if strings.HasPrefix(keys, gained) {
		hasMore := strings.HasPrefix(screen[at:], keys[:len(gained)+1]) // if so, other text has changed too
		return Pending, !hasMore
	}
	return Partial, isSubsequence(gained, keys)
}

// lacksSpaceIn reports whether the screen's text has all the keys, but fewer spaces between them than were typed.
func (l *inputLine) lacksSpaceIn(text, screen, keys string) bool {
	typed := strings.TrimFunc(afterCompact(l.text, l.skipped), isFiller)
	if !strings.Contains(typed, " ") {
		return false
	}
	for from := 0; strings.Contains(screen[from:], keys); from++ { // a list may show the same keys in another form
		from += strings.Index(screen[from:], keys)
		if !align(strings.Split(afterCompact(text, from), "\n"), 0, 0, typed, false).lacksSpace {
			return false
		}
	}
	return true
}

// endsAfterGutter reports whether a row contains only the last few keys of a long text, after an optional gutter.
func endsAfterGutter(row, keys string) bool {
	if len(keys) <= tailKeys {
		return false
	}
	for gutter := range min(len(row), longestGutter+1) {
		if strings.HasSuffix(keys, row[gutter:]) && (gutter == 0 || !isWord(row[:gutter])) {
			return true
		}
	}
	return false
}

// mayShowInRow reports whether a match may be in an echo whose cells are not known. It may be if it is in the line of a visible
// cursor, in a row that contains the whole typed text, or in a row that contains only an optional gutter and a part of that text.
func (l *inputLine) mayShowInRow(m match.Match, s Screen) bool {
	matched := compact(m.Text)
	if matched == "" || !strings.Contains(l.keys, matched) {
		return false
	}
	if !s.CursorHidden && m.Line == s.Line {
		return true
	}
	row := compact(m.LineText)
	if strings.Contains(row, l.keys[l.skipped:]) && (s.CursorHidden || len(l.keys) > len(matched)) {
		return true
	}
	part := strings.TrimLeftFunc(row, func(r rune) bool { return !isWord(string(r)) })
	return (s.CursorHidden || s.Alternate) && strings.Contains(l.keys, part)
}

// Appeared reports whether a screen shows a text more often than an earlier screen did, however the text is spaced or wrapped.
func Appeared(text, before, after string) bool {
	return strings.Count(compact(after), compact(text)) > strings.Count(compact(before), compact(text))
}

// Follows reports whether a line has the whole echo of a text after its prompt.
func Follows(line, prompt, text string) bool {
	return strings.HasPrefix(line, prompt) && align([]string{line}, 0, len(prompt), text, false).matched == len(compact(text))
}
