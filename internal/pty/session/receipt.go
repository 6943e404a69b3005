package session

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The echo is the receipt. Through any link, and where the system shows nothing, a program
// that echoes says what it has taken and when. This file keeps the one account of that.
// Pacing reads it (pace.go), and so do new text and the rules (entry.go).

const (
	// proofKeys is how many keys must come back in a row to show that the program takes them for text.
	proofKeys = 3
	// tailKeys is how many of the last keys stand for a text, whose start may have been cropped or wrapped away.
	tailKeys = 16
)

// A receipt is what has been typed, and how much of it has come back. The session's mu guards it.
type receipt struct {
	entry entry
	run   run
	// knownPrompt is the last at which a whole line has been echoed, and entered.
	knownPrompt string

	// The last reading, which holds until the screen changes or a stroke goes.
	reading   echo
	isRead    bool
	readAfter int // the screen's version
}

// A run is printable keys that have been typed one after another.
type run struct {
	// sent has those that are seen, and so no spaces.
	sent string
	last string // the last stroke, as it went

	// From before its first key:
	prompt  string // what stood before the cursor
	screen  string // what is seen of the screen's text
	updates int    // the count of synchronized updates

	// echoedFrom is where in sent the keys start that have come back, if isEchoed. Vim's i is not among them.
	echoedFrom int
	isEchoed   bool
	// hurriedFrom is where the keys start that have gone on the strength of the echo, if isHurried and until they are back.
	hurriedFrom int
	isHurried   bool
	hurriedOn   string // the screen as they went
}

// An echoPlace is where the last keys have come back.
type echoPlace uint8

const (
	nowhere   echoPlace = iota
	atCursor            // as a line editor has them
	elsewhere           // as in a box that draws its own cursor
)

// An echo is one reading of the receipt.
type echo struct {
	// place is where the last keys are. If they are somewhere, all that was typed has been taken.
	place echoPlace
	// isProven means that some keys of the run have come back, though perhaps not the last.
	isProven bool
	// isOwed means that keys have gone on the strength of the echo, and the screen stands as it did part of the way through them.
	isOwed bool
	// mayBeOff means that none of the run has come back. It has gone on the strength of the line before, and stty -echo may have been that line.
	mayBeOff bool
	// isOnCommandLine means that they are at the cursor in the last row of the alternate screen, as in vim and less.
	isOnCommandLine bool
	// isAtKnownPrompt means that the cursor is just after the known prompt.
	isAtKnownPrompt bool
	// takesPastes means that the program has asked for bracketed paste.
	takesPastes bool
	// showsCursor means that the terminal's cursor is the one that the program moves.
	showsCursor bool
}

// seen returns a text without white space and the lines of boxes, which wrapping and redrawing add and take away.
func seen(text string) string {
	return strings.Map(func(r rune) rune {
		isBoxOrBlock := r >= 0x2500 && r <= 0x259f
		if unicode.IsSpace(r) || isBoxOrBlock {
			return -1
		}
		return r
	}, text)
}

// lastKeys returns the last count characters of a text, or all if it has fewer.
func lastKeys(text string, count int) string {
	start := len(text)
	for ; start > 0 && count > 0; count-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

// note takes a stroke that is about to go. The caller holds mu.
func (r *receipt) note(s *Session, st stroke) {
	if st.submits() {
		r.noteEnter(s, st)
	}
	r.entry.note(s, st)
	r.isRead = false
	if !st.isPrintable() {
		r.run = run{}
		return
	}
	if st.first || r.run.last == "" {
		r.run = run{prompt: s.cursor().Before, screen: seen(s.visible().Text()), updates: s.frames.updates}
		r.run.isEchoed = st.isHurried // at the known prompt
	}
	if st.isHurried && !r.run.isHurried {
		r.run.isHurried = true
		r.run.hurriedFrom = len(r.run.sent)
		r.run.hurriedOn = seen(s.visible().Text())
	}
	r.run.sent += seen(st.part)
	r.run.last = st.part
}

// noteEnter learns the prompt of a line that has come back whole, or notes that its echo may yet come.
func (r *receipt) noteEnter(s *Session, enter stroke) {
	if !enter.discipline.Raw || r.entry.entered || r.entry.typed == "" {
		return
	}
	before := seen(s.cursor().Before)
	isWhole := before == seen(r.entry.prompt+r.entry.typed)
	r.entry.isLate = !isWhole
	if !isWhole && r.run.prompt == r.knownPrompt {
		r.knownPrompt = ""
	}
	// A program that hides the cursor or draws in updates has more of a screen than a line, and keeps its own time.
	isLineEditor := !s.term.Modes().CursorHidden && s.frames.updates == r.run.updates
	isOneRun := r.run.prompt == r.entry.prompt && len(r.run.sent) > proofKeys
	if isWhole && isLineEditor && isOneRun && seen(r.run.prompt) != "" {
		r.knownPrompt = r.run.prompt
	}
}

// read compares the screen with what has been typed. The caller holds mu.
func (r *receipt) read(s *Session) echo {
	if r.isRead && r.readAfter == s.frames.version {
		return r.reading
	}
	modes := s.term.Modes()
	e := echo{takesPastes: modes.BracketedPaste, showsCursor: !modes.CursorHidden}
	if r.run.last != "" || r.knownPrompt != "" {
		shown := s.term.Screen()
		before := s.cursor().Before
		e.isAtKnownPrompt = r.run.last == "" && before == r.knownPrompt && !modes.CursorHidden
		if modes.CursorHidden || before == r.run.prompt && r.run.sent != "" {
			before = ""
		}
		r.run.find(&e, seen(before), func() string { return seen(s.visible().Text()) })
		e.isOnCommandLine = e.place == atCursor && shown.Alternate && shown.Cursor.Row == shown.Rows-1
	}
	r.reading = e
	r.isRead = true
	r.readAfter = s.frames.version
	return e
}

// find looks for the run in what is seen before the cursor, which is "" if that shows nothing, and else on the screen.
func (r *run) find(e *echo, before string, screen func() string) {
	if utf8.RuneCountInString(r.sent) < proofKeys && !r.isEchoed {
		return
	}
	tail := lastKeys(r.sent, proofKeys)
	if r.isEchoed {
		tail = lastKeys(r.sent[r.echoedFrom:], tailKeys)
	}
	switch {
	case strings.HasSuffix(before, tail):
		e.place = atCursor
	case strings.Count(screen(), tail) > strings.Count(r.screen, tail):
		e.place = elsewhere
	}
	switch {
	case e.place != nowhere && !r.isEchoed:
		r.isEchoed = true
		r.echoedFrom = len(r.sent) - len(tail)
	case !r.isEchoed: // the echo may be on its way, with the first keys back already
		r.isEchoed = r.isBackInPart(before, proofKeys)
	}
	r.isHurried = r.isHurried && e.place == nowhere
	e.isProven = r.isEchoed
	isUnchanged := r.isHurried && screen() == r.hurriedOn
	e.isOwed = isUnchanged || r.isHurried && r.isBackInPart(before, r.hurriedFrom)
	e.mayBeOff = isUnchanged && r.hurriedFrom == 0
}

// isBackInPart reports whether the cursor is after the run's first bytes, which are no fewer than least, and not all.
func (r *run) isBackInPart(before string, least int) bool {
	for end := len(r.sent) - 1; end >= max(least, r.echoedFrom+1); end-- {
		if strings.HasSuffix(before, lastKeys(r.sent[r.echoedFrom:end], tailKeys)) {
			return true
		}
	}
	return false
}
