package session

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

const (
	// proofKeys is how many keys must come back in a row to show that the program takes them for text.
	proofKeys = 3
	// tailKeys is how many of the last keys stand for a text, whose start may have been cropped or wrapped away.
	tailKeys = 16
)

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
	// tookSeveral means that keys which went together have come back.
	tookSeveral bool
}

// A debt says how it stands with the keys that have gone on the strength of the echo.
type debt uint8

const (
	settled debt = iota // they are back, or there are none
	owed                // the screen has only some of them
	// unclear means that the screen does not tell. The program may have rewritten them, or have turned its echo off.
	unclear
)

// An echoPlace is where the last keys have come back.
type echoPlace uint8

const (
	nowhere   echoPlace = iota
	atCursor            // as a line editor has them
	elsewhere           // as in a box that draws its own cursor
)

// A sight is what is seen of the screen.
type sight struct {
	before string // the cursor; it is "" if that is hidden, or has not moved
	screen func() string
	// isFullScreen means that keys may be commands, and that text may be anywhere.
	isFullScreen bool
	// isCropped reports whether some row has text up to the margin, where more may be cut off.
	isCropped func() bool
}

// tail returns the keys by which the end of the run is known, or "" if there are too few yet.
func (r *run) tail() string {
	switch {
	case r.isEchoed:
		return lastKeys(r.sent[r.echoedFrom:], tailKeys)
	case utf8.RuneCountInString(r.sent) >= proofKeys:
		return lastKeys(r.sent, proofKeys)
	}
	return ""
}

// placeIn says where the run's last keys are.
func (r *run) placeIn(shown sight) echoPlace {
	tail := r.tail()
	switch {
	case tail == "" && !r.isEchoed:
		return nowhere
	case strings.HasSuffix(shown.before, tail), r.endsInNewRow(shown):
		return atCursor
	case r.isNewIn(shown, tail):
		return elsewhere
	}
	return nowhere
}

// endsInNewRow reports whether the cursor's row has only the last few keys, after at most a gutter:
//
//	In [1]: print("a long te
//	   ...: xt")█
func (r *run) endsInNewRow(shown sight) bool {
	return r.isEchoed && isEndAfterGutter(shown.before, r.sent) && !r.lacksKeys(shown)
}

func isEndAfterGutter(row, sent string) bool {
	const longestGutter = 8
	if len(sent) <= tailKeys {
		return false
	}
	for gutter := range min(len(row), longestGutter+1) {
		if strings.HasSuffix(sent, row[gutter:]) {
			return true
		}
	}
	return false
}

func (r *run) isNewIn(shown sight, keys string) bool {
	return strings.Count(shown.screen(), keys) > strings.Count(r.screen, keys)
}

// debtIn says whether the hurried keys are back, given the place of the last ones.
func (r *run) debtIn(shown sight, place echoPlace) debt {
	isPlainLine := !shown.isFullScreen && !strings.ContainsFunc(r.sent, isJoined)
	switch {
	case !r.isHurried:
		return settled
	case r.lacksKeys(shown) && isPlainLine:
		return owed
	case place != nowhere:
		return settled
	}
	// A whole line has gone on the strength of the one before, which may have been stty -echo.
	mayBeOff := r.hurriedFrom == 0 && shown.before == ""
	stopsShort := isPlainLine && r.endsAtCursor(shown, r.hurriedFrom) || r.stopsShortInABox(shown)
	if stopsShort && !mayBeOff {
		return owed
	}
	return unclear
}

// isJoined reports whether a character joins the one before. Programs and terminals differ on the width of the two.
func isJoined(r rune) bool {
	return unicode.In(r, unicode.Mn, unicode.Cf, unicode.Sk) && r >= utf8.RuneSelf
}

// lacksKeys reports whether the cursor's line has the run with gaps. A field that has scrolled has only lost its start.
//
//	$ rm -r /tmpx█    of "rm -r /tmp/x"
func (r *run) lacksKeys(shown sight) bool {
	back, hasPrompt := strings.CutPrefix(shown.before, seen(r.prompt))
	echoed := r.sent[r.echoedFrom:]
	if !hasPrompt || strings.Contains(back, echoed) || strings.HasSuffix(r.sent, back) {
		return false
	}
	return isSubsequence(back, r.sent) && !strings.Contains(shown.screen(), echoed)
}

// endsAtCursor reports whether the cursor is after the run's first bytes, which are no fewer than least, and not all.
func (r *run) endsAtCursor(shown sight, least int) bool {
	for end := len(r.sent) - 1; end >= max(least, r.echoedFrom+proofKeys); end-- {
		if strings.HasSuffix(shown.before, lastKeys(r.sent[r.echoedFrom:end], tailKeys)) {
			return true
		}
	}
	return false
}

// stopsShortInABox reports whether the screen has gained some of the hurried keys or none, and no other text.
// A spinner or a clock changes, but keeps its length.
func (r *run) stopsShortInABox(shown sight) bool {
	end := r.hurriedFrom + len(shown.screen()) - len(r.hurriedOn)
	if end < r.hurriedFrom || end >= len(r.sent) {
		return false
	}
	if shown.screen() == r.hurriedOn {
		return !shown.isCropped()
	}
	hasKeysTo := func(end int) bool { return r.isNewIn(shown, r.sent[r.echoedFrom:end]) }
	return hasKeysTo(end) && !hasKeysTo(end+1) && !shown.isCropped()
}

// advance notes what a sight has proved.
func (r *run) advance(shown sight, place echoPlace, d debt) {
	switch {
	case r.isEchoed:
	case place != nowhere:
		r.echoedFrom = len(r.sent) - len(r.tail())
		r.isEchoed = true
	default: // the echo may be on its way, with the first keys back already
		r.isEchoed = r.endsAtCursor(shown, proofKeys)
	}
	if r.isHurried && d == settled {
		r.isHurried = false
		r.tookSeveral = true
	}
}

// seen returns a text without white space and the lines of boxes, which wrapping and redrawing add and take away.
func seen(text string) string {
	return strings.Map(func(r rune) rune {
		if isUnseen(r) {
			return -1
		}
		return r
	}, text)
}

func isUnseen(r rune) bool {
	isBoxOrBlock := r >= 0x2500 && r <= 0x259f
	return unicode.IsSpace(r) || isBoxOrBlock
}

// isCropped reports whether a row that does not wrap has text in its last columns.
func isCropped(shown screen.Screen) bool {
	return slices.ContainsFunc(shown.Lines, func(row screen.Line) bool {
		return !row.Wrapped && screen.Width(strings.TrimRightFunc(row.Text, isUnseen)) >= shown.Cols-1
	})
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

// isSubsequence reports whether text is whole with some of its bytes left out, or none.
func isSubsequence(text, whole string) bool {
	for i := range len(text) {
		at := strings.IndexByte(whole, text[i])
		if at < 0 {
			return false
		}
		whole = whole[at+1:]
	}
	return true
}
