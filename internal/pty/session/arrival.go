package session

import (
	"context"
	"strings"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/strip"
)

// An arrival is what its echo says of a text that has gone in one piece.
type arrival uint8

const (
	untried     arrival = iota
	whole               // all of it has come back, or its end has, in a field that is too small for it
	absent              // nothing has come back
	partial             // only some of it has
	transformed         // no less has come back, but it is other text, such as stars or escapes
)

// An Echo is what has come back of a text.
type Echo struct {
	// IsAbsent means that nothing has.
	IsAbsent bool
	// Lines returns those from the prompt's to the cursor's.
	Lines func() []string
}

// AwaitEcho returns when the text since the last Enter, which was sent as Checked, has all come back, or
// when it is clear that the program does not show it as it is. If keys are missing, the error is ErrNotEchoed.
func (s *Session) AwaitEcho(ctx context.Context) (Echo, error) {
	s.awaitReplyInTurn()
	var found arrival
	err := s.await(ctx, wakeOnOutput, func(o observation) verdict {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !o.Raw { // the terminal has it whole, whatever it shows
			found = absent
			if o.Echo {
				found = whole
			}
			return over("the terminal is in canonical mode")
		}
		found = s.comeback().arrival()
		if found == whole && (o.isCalm || o.waitsWithoutTimer()) {
			return over("it has echoed the text")
		}
		isSeen := o.Waiting == child.Yes && !o.WakesItself && !s.mayRelay(o)
		return echoIsOver(o, patienceFor(found, s.receipt.lastEcho, isSeen))
	})
	if err == nil && found == partial {
		err = ErrNotEchoed
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if seen(s.receipt.entry.typed) != "" {
		s.receipt.lastEcho = found
	}
	return Echo{IsAbsent: s.receipt.lastEcho == absent, Lines: s.echoedLines}, err
}

// patienceFor returns how long a program must be calm for an echo that is not whole to stay so. last is that of the text before.
func patienceFor(found, last arrival, isSeen bool) time.Duration {
	switch {
	case found == whole:
		return 0
	case found == partial && isSeen:
		return echoWindow
	case isSeen, found == absent && last == absent:
		return 0
	case found == partial, found == absent && last != untried:
		return maxEchoDelay
	}
	return echoWindow
}

func echoIsOver(o observation, patience time.Duration) verdict {
	isAtRest := o.isCalm && o.mayWait() && o.calm >= patience
	onlyOthersWork := o.mayWait() && !o.unread && o.silent >= maxEchoDelay
	if isAtRest || onlyOthersWork {
		return over("it has not echoed the text as it was typed")
	}
	return notYet("the text has yet to come back")
}

func (s *Session) echoedLines() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.linesToCursor()
}

// linesToCursor returns the lines in which the entry is echoed. What is after the cursor may be a suggestion. The caller holds mu.
func (s *Session) linesToCursor() []string {
	at := s.cursor()
	if typedIn := s.receipt.entry.lines; len(typedIn) > 0 && typedIn[0] < at.Line {
		return append(s.linesFrom(typedIn[0], at.Line), at.Before)
	}
	return []string{at.Before}
}

// A comeback is a text, and what the program has made of it.
type comeback struct {
	typed string
	// shown is what is seen between the prompt and the cursor.
	shown string
	// lastRow is what is seen of the cursor's line.
	lastRow string
	// redrawn is what is seen after the prompt in the cursor's line, if the prompt has been drawn again below.
	redrawn string
	// written returns what is seen of all that the program has written since, even if it has drawn over that.
	written func() string
}

// comeback returns that of the entry. The caller holds mu.
func (s *Session) comeback() comeback {
	entry := &s.receipt.entry
	lines := s.linesToCursor()
	prompt := seen(entry.prompt)
	c := comeback{
		typed:   entry.typed,
		lastRow: seen(lines[len(lines)-1]),
		shown:   strings.TrimPrefix(seen(strings.Join(lines, "")), prompt),
		written: func() string { return seen(strip.Text(entry.returned)) },
	}
	last, hasPrompt := strings.CutPrefix(c.lastRow, prompt)
	if len(lines) > 1 && prompt != "" && hasPrompt && !strings.ContainsFunc(entry.typed, isLineEnd) {
		c.redrawn = last
	}
	return c
}

func (c comeback) arrival() arrival {
	sent := seen(c.typed)
	// A router takes ? for a key: it lists what may follow, and draws the line again without it.
	if c.redrawn != "" && isSubsequence(c.redrawn, sent) && !strings.HasSuffix(sent, c.redrawn) {
		return partial
	}
	if c.showsEachLine() {
		return whole
	}
	written := c.written()
	tail := lastKeys(sent, tailKeys)
	// A line editor that crops shows the end. One that is full shows the start, which in "aaaa" is the end too.
	isStart := strings.HasPrefix(sent, c.shown)
	hasGaps := isSubsequence(c.shown, sent) && !strings.HasSuffix(sent, c.shown)
	switch {
	case strings.Contains(written, sent):
		return whole
	case c.shown == "" && written == "":
		return absent
	case isStart || hasGaps:
		return partial
	case strings.HasSuffix(c.shown, tail), isEndAfterGutter(c.lastRow, sent):
		return whole
	case len(c.shown) >= len(sent):
		return transformed
	}
	return partial
}

// showsEachLine allows for a prompt before each.
func (c comeback) showsEachLine() bool {
	rest := c.shown
	for line := range strings.FieldsFuncSeq(c.typed, isLineEnd) {
		_, after, isShown := strings.Cut(rest, seen(line))
		if !isShown {
			return false
		}
		rest = after
	}
	return true
}
