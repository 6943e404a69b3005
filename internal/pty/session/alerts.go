package session

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode"

	"terminal-capture/internal/pty/match"
)

// An Alert is text to look out for, whatever else is going on.
type Alert struct {
	Pattern match.Pattern
	// Fatal puts it before all others, even those that are already waiting for an answer.
	Fatal bool
}

// maxRaised bounds the alerts that wait for an answer.
const maxRaised = 1024

// alerts follow each frame. While one is open, other input waits.
type alerts struct {
	all       []alert
	raised    []int // indexes in all, in the order in which to answer
	answering bool
	news      signal
	onFatal   func()

	// What has been typed, and the lines in which it is echoed.
	typed     string
	entered   bool
	echoLines []int
}

type alert struct {
	Alert
	search *match.NewSearch
	// asked is a prompt that raises it if the program turns out to be waiting there.
	asked *match.Match
}

// LookOut sets the alerts. Call it before any input, and then call NextAlert until the session ends.
func (s *Session) LookOut(all []Alert) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, a := range all {
		s.alerts.all = append(s.alerts.all, alert{Alert: a, search: s.log.NewSearch(a.Pattern)})
	}
	if s.frames.whole() {
		s.alerts.check(s)
	}
}

// check raises an alert for each new match. The caller holds mu.
func (a *alerts) check(s *Session) {
	if len(a.all) == 0 {
		return
	}
	view := s.view()
	for i := range a.all {
		a.checkOne(s, view, i)
	}
}

func (a *alerts) checkOne(s *Session, view match.View, i int) {
	one := &a.all[i]
	one.asked = nil
	for len(a.raised) < maxRaised || one.Fatal && !a.hasFatal() {
		m, verdict := one.search.Next(view)
		if verdict == match.NewIfWaiting && !a.isEcho(s, m) {
			one.asked = &m
			a.news.raise()
		}
		if verdict != match.New {
			return
		}
		one.search.Accept(m)
		if !a.isEcho(s, m) {
			a.raise(i)
		}
	}
}

// fatalText finds a fatal alert's text in output that has not been drawn yet, and returns the
// length of the output up to the next control character. The screen must be checked
// at that point, because the rest may erase the text before the frame is whole:
//
//	ERROR: no space\r\x1b[Kretrying
func (a *alerts) fatalText(output []byte) (index, length int, found bool) {
	if a.hasFatal() {
		return 0, 0, false
	}
	for i, one := range a.all {
		if !one.Fatal {
			continue
		}
		start, end, matches := one.Pattern.FirstIn(string(output))
		if !matches || strings.Contains(a.typed, string(output[start:end])) {
			continue // only a whole frame can tell an echo
		}
		if rest := bytes.IndexFunc(output[end:], unicode.IsControl); rest >= 0 {
			return i, end + rest, true
		}
	}
	return 0, 0, false
}

func (a *alerts) raise(i int) {
	if a.all[i].Fatal {
		a.raised = slices.Insert(a.raised, 0, i)
		if a.onFatal != nil {
			a.onFatal()
		}
	} else {
		a.raised = append(a.raised, i)
	}
	a.news.raise()
}

// raiseAsked is called when the program waits for input.
func (a *alerts) raiseAsked() {
	for i := range a.all {
		if one := &a.all[i]; one.asked != nil {
			one.search.Accept(*one.asked)
			one.asked = nil
			a.raise(i)
		}
	}
}

func (a *alerts) open() bool { return len(a.raised) > 0 || a.answering }

func (a *alerts) isAsked() bool {
	return slices.ContainsFunc(a.all, func(one alert) bool { return one.asked != nil })
}

// claimTurn is called when other input is about to go, and reports whether an alert comes first.
// The program has finished drawing by then, even if its last frame has not yet paused.
func (a *alerts) claimTurn(s *Session) bool {
	if !s.frames.whole() {
		a.check(s)
	}
	a.raiseAsked()
	return a.open()
}

// noteTyped notes where a stroke will be echoed. The caller holds mu.
func (a *alerts) noteTyped(s *Session, st stroke) {
	const maxEchoLines = 256
	if len(a.all) == 0 {
		return
	}
	if st.part != "" && st.first {
		if a.entered {
			a.typed, a.echoLines = "", nil
		}
		a.typed, a.entered = a.typed+st.text, false
	}
	if st.part != "" && !st.submits() {
		line, _, _ := s.visible().Cursor()
		for i := range min(strings.Count(strings.TrimRight(st.part, "\r\n"), "\n")+1, maxEchoLines) {
			if !slices.Contains(a.echoLines, line+i) {
				a.echoLines = append(a.echoLines, line+i)
			}
		}
	}
	a.entered = a.entered || st.kind != pasted && (st.kind != typed || strings.ContainsAny(st.part, "\r\n"))
}

// isEcho reports whether a match is only there because of what we have typed: it
// is a part of that, where that is shown, or of a suggestion of how it may go on.
func (a *alerts) isEcho(s *Session, m match.Match) bool {
	isTyped := m.Text != "" && strings.Contains(a.typed, m.Text)
	if !a.entered {
		cursor := s.cursor()
		isSuggested := a.typed != "" && m.Line == cursor.Line && m.End() > len(cursor.Before)
		return isTyped || isSuggested
	}
	if !isTyped || !slices.Contains(a.echoLines, m.Line) {
		return false
	}
	for line := range strings.FieldsFuncSeq(a.typed, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if strings.Contains(line, m.Text) && strings.Contains(m.LineText, strings.TrimSpace(line)) {
			return true
		}
	}
	return false
}

// NextAlert takes the last alert as answered, and returns the index of the next.
// After the program has ended it returns those that are left, and then ErrEnded.
func (s *Session) NextAlert(ctx context.Context) (int, error) {
	a := &s.alerts
	s.mu.Lock()
	defer s.mu.Unlock()
	a.answering = false
	a.news.raise()
	for len(a.raised) == 0 {
		news, isAsked := a.news.next(), a.isAsked()
		if s.reading.Err() != nil {
			return 0, ErrEnded
		}
		s.mu.Unlock()
		if isAsked {
			_ = s.observe(ctx, onOutput, s.settleAsked) // why it has ended shows below
		} else {
			select {
			case <-news:
			case <-s.reading.Done():
			case <-ctx.Done():
			}
		}
		s.mu.Lock()
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
	}
	next := a.raised[0]
	a.raised, a.answering = a.raised[1:], true
	return next, nil
}

func (s *Session) settleAsked(o observation) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if o.asks() && s.frames.whole() {
		s.alerts.raiseAsked()
	}
	return len(s.alerts.raised) > 0 || !s.alerts.isAsked()
}

// FatalAlert returns a fatal alert that has been raised, and has not been taken by NextAlert.
func (s *Session) FatalAlert() (index int, raised bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := &s.alerts
	if a.hasFatal() {
		return a.raised[0], true
	}
	return 0, false
}

// UntilFatal returns a context that also ends when a fatal alert is raised.
func (s *Session) UntilFatal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alerts.onFatal = cancel
	if s.alerts.hasFatal() {
		cancel()
	}
	return ctx, cancel
}

func (a *alerts) hasFatal() bool { return len(a.raised) > 0 && a.all[a.raised[0]].Fatal }

// AwaitAnswered returns when no alert is open.
func (s *Session) AwaitAnswered(ctx context.Context) error {
	for {
		s.mu.Lock()
		open, news := s.alerts.open(), s.alerts.news.next()
		s.mu.Unlock()
		if !open {
			return nil
		}
		select {
		case <-news:
		case <-s.reading.Done():
			return ErrEnded
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (s *Session) alerted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.alerts.open()
}
