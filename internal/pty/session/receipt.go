package session

import "sync"

// The echo is the receipt. Through any link, and where the system shows nothing, a program
// that echoes says what it has taken and when. This file keeps the one account of that.
// Pacing reads it (pace.go), and so do new text and the rules (entry.go, late.go). run.go compares keys with the screen.

// A receipt is what has been typed, and how much of it has come back. The session's mu guards it.
type receipt struct {
	entry entry
	late  lateLines
	run   run
	// knownPrompt is the last at which a line has been echoed whole, with several keys from one read, and entered.
	knownPrompt string
	// lastEcho is what AwaitEcho has last found.
	lastEcho arrival
	// lastEnter is how things stood as the last input went, if that was Enter.
	lastEnter *enterPlace

	// The last reading, which holds until the screen changes or a stroke goes.
	reading   echo
	isRead    bool
	readAfter int // the screen's version
}

// An enterPlace is where Enter was pressed.
type enterPlace struct {
	line     int // the cursor's
	version  int // of the screen
	releases int // the terminal's count
}

// An echo is one reading of the receipt.
type echo struct {
	// place is where the last keys are. If they are somewhere, all that was typed has been taken.
	place echoPlace
	// isProven means that some keys of the run have come back, though perhaps not the last.
	isProven bool
	debt     debt
	// isOnCommandLine means that they are at the cursor in the last row of the alternate screen, as in vim and less.
	isOnCommandLine bool
	// isAtKnownPrompt means that the cursor is just after the known prompt.
	isAtKnownPrompt bool
	// takesPastes means that the program has asked for bracketed paste.
	takesPastes bool
	// showsCursor means that the terminal's cursor is the one that the program moves.
	showsCursor bool
}

// note takes a stroke that is about to go. The caller holds mu.
func (r *receipt) note(s *Session, st stroke) {
	if st.first {
		r.late.forgetPast(s)
	}
	if st.submits() {
		r.late.noteEnter(s, st)
		r.learnPrompt(s, st)
	}
	staysInLine := !st.first && r.run.last != ""
	r.entry.note(s, st, staysInLine)
	r.lastEnter = nil
	if st.submits() {
		r.lastEnter = &enterPlace{line: s.cursor().Line, version: s.frames.version, releases: s.releases}
	}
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

// learnPrompt notes the prompt of a line that has come back whole, as Enter goes.
func (r *receipt) learnPrompt(s *Session, enter stroke) {
	if !enter.discipline.Raw || !r.entry.isOpen() {
		return
	}
	if !r.entry.isBack(s) {
		if r.run.prompt == r.knownPrompt {
			r.knownPrompt = ""
		}
		return
	}
	// A program that hides the cursor or draws in updates has more of a screen than a line, and keeps its own time.
	drawsOneLine := !s.term.Modes().CursorHidden && s.frames.updates == r.run.updates
	isOneRun := r.run.prompt == r.entry.prompt
	if drawsOneLine && isOneRun && r.run.tookSeveral && seen(r.run.prompt) != "" {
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
	switch {
	case r.run.last != "":
		now := s.term.Screen()
		shown := sight{
			screen:       sync.OnceValue(func() string { return seen(s.visible().Text()) }),
			isFullScreen: now.Alternate,
			isCropped:    func() bool { return isCropped(now) },
		}
		if before := s.cursor().Before; e.showsCursor && before != r.run.prompt {
			shown.before = seen(before)
		}
		e.place = r.run.placeIn(shown)
		e.debt = r.run.debtIn(shown, e.place)
		r.run.advance(shown, e.place, e.debt)
		e.isProven = r.run.isEchoed
		e.isOnCommandLine = e.place == atCursor && now.Alternate && now.Cursor.Row == now.Rows-1
	case r.knownPrompt != "":
		e.isAtKnownPrompt = e.showsCursor && s.cursor().Before == r.knownPrompt
	}
	r.reading = e
	r.isRead = true
	r.readAfter = s.frames.version
	return e
}
