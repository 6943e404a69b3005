package echo

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terminal-capture/internal/strip"
)

// PasteOff turns bracketed paste off, which a line editor does as it hands a line over.
const PasteOff = "\x1b[?2004l"

// A Sent line is what is known of a line when Enter is pressed. It tells where the output starts in the bytes that follow.
type Sent struct {
	Prompt, Text string
	// IsHidden means that the line has not been echoed, and IsLocal that no link can be delaying its echo.
	IsHidden, IsLocal bool
	// HidesEnter means that Enter will not be echoed either.
	HidesEnter bool
	// InEditor means that bracketed paste is on.
	InEditor bool
	// FillsRow means that the line ends at the right margin, so that the cursor is already in the row below it.
	FillsRow bool
}

var (
	// lineEnd has the ways to get to the next line. Some switches delete the top line instead.
	lineEnd      = regexp.MustCompile(`\n|\x1b[DE]|\x1b\[\d*[BEMS]`)
	goesUp       = regexp.MustCompile(`\x1b\[\d*[AF]|\x1bM`)
	verticalMove = regexp.MustCompile(lineEnd.String() + "|" + goesUp.String())
	movesCursor  = regexp.MustCompile(`\x1b\[[\d;]*[A-K]`)
	// erasesBack goes back and erases, with no text after that.
	erasesBack = regexp.MustCompile(`\x1b\[\d*[DG]\x1b\[0?[JK](\x1b\[[\d;]*[A-Za-z]|\r)*\z`)
)

// End returns how much of data is the rest of the echo, if that can be told yet. With isAll, no more need be waited for.
func (e Sent) End(data []byte, isAll bool) (length int, isKnown bool) {
	if e.HidesEnter {
		return 0, true
	}
	if e.InEditor {
		release := bytes.Index(data, []byte(PasteOff))
		if release < 0 && !isAll {
			return 0, false
		}
		if release >= 0 && !e.IsHidden && e.isRedrawn(data[:release]) {
			return e.endAfterRelease(data, release, isAll)
		}
	}
	first := verticalMove.FindIndex(data)
	goesDownFirst := first != nil && rowsDown(data[first[0]:first[1]]) > 0
	if goesDownFirst && !e.mayBe(data[:first[0]]) {
		return 0, true
	}
	return e.endOfLine(data, isAll)
}

// isRedrawn reports whether all of data can be the editor's. Text below the line is not, unless
// the editor has gone up first, or that text is the line's last row.
func (e Sent) isRedrawn(data []byte) bool {
	_, below, _ := bytes.Cut(data, []byte("\n"))
	return goesUp.Match(data) || strings.HasSuffix(compact(e.Text), compact(strip.Text(below)))
}

// endAfterRelease allows for both orders: readline ends the line and then lets go.
// zsh and rlwrap let go first, and may then draw the command and its prompt once more.
func (e Sent) endAfterRelease(data []byte, release int, isAll bool) (length int, isKnown bool) {
	if ends := lineEnd.FindAllIndex(data[:release], -1); ends != nil {
		last := data[ends[len(ends)-1][1]:release]
		if !HasText(last) && !goesUp.Match(last) {
			return release, true
		}
	}
	length, isKnown = e.endOfLine(data[release:], isAll)
	return release + length, isKnown
}

// endOfLine looks for the move that takes the cursor below the command for good. Before it, an
// editor may go up to draw the command again, and down to draw or erase a hint or a menu.
func (e Sent) endOfLine(data []byte, isAll bool) (length int, isKnown bool) {
	below := 0 // how far the cursor is below the command's last row
	wentUp := false
	for at := 0; ; {
		found := verticalMove.FindIndex(data[at:])
		if found == nil {
			return length, below > 0 && isAll
		}
		row, move := data[at:at+found[0]], data[at+found[0]:at+found[1]]
		isFeed := move[0] == '\n'
		rows := rowsDown(move)
		switch {
		case at == 0 && rows == -1 && e.FillsRow: // readline goes back up to draw the last key again
			below = 1
		case below > 0 && isFeed && HasText(row): // a line of output
			return length, true
		case wentUp && e.hasEndOfCommand(row): // it has wrapped or scrolled on the way
			below = 0
		}
		at += found[1]
		if below <= 0 {
			length = at
		}
		below += rows
		wentUp = wentUp || below < 0
	}
}

// rowsDown returns how far a move goes, which is negative if it goes up.
func rowsDown(move []byte) int {
	count, _ := strconv.Atoi(string(bytes.Trim(move, "\n\x1b[ABDEFMS")))
	if goesUp.Match(move) {
		return -max(count, 1)
	}
	return max(count, 1)
}

func (e Sent) hasEndOfCommand(row []byte) bool {
	return e.tail() != "" && strings.Contains(compact(strip.Text(row)), e.tail())
}

// mayBe reports whether what is drawn before the first line end can be the command.
//
//	\rsh> echo 42              it is drawn again
//	unknown command: reboot    output, of a device that does not echo
func (e Sent) mayBe(row []byte) bool {
	text := compact(strip.Text(row))
	sent := compact(e.Text)
	if text == "" || text == sent && (!e.IsHidden || !e.IsLocal) { // a remote device may echo the line only at Enter
		return true
	}
	if e.IsHidden {
		return false
	}
	goesBack := bytes.ContainsAny(bytes.TrimRight(row, "\r"), "\r\b\x1b")
	isPart := strings.Contains(compact(e.Prompt)+sent, text)
	hasCommand := goesBack && strings.Contains(text, e.tail())
	return isPart || hasCommand || erasesBack.Match(row)
}

// tail returns enough of the end of the command to know it by, however a line editor has spaced it.
func (e Sent) tail() string { return lastKeys(compact(e.Text), tailKeys) }

// Strays returns the lines that something else has printed while the command was typed.
// Where a line editor draws more than the text, they cannot be told.
func (e Sent) Strays(typing []byte) []string {
	whole := typing[:bytes.LastIndexByte(typing, '\n')+1]
	if len(whole) == 0 || strings.Contains(e.Text, "\n") || movesCursor.Match(typing) {
		return nil
	}
	text := strings.Replace(strip.Text(whole), e.Text, "", 1)
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.Contains(compact(e.Text), compact(line))
	})
}

// HasText reports whether terminal output prints anything but white space.
func HasText(data []byte) bool { return strings.TrimSpace(strip.Text(data)) != "" }

// GoesUp reports whether terminal output moves the cursor up.
func GoesUp(data []byte) bool { return goesUp.Match(data) }

// Ends reports whether a row ends with the line's last keys.
func (e Sent) Ends(row string) bool {
	return e.tail() != "" && strings.HasSuffix(compact(row), e.tail())
}

// MaxBytes returns how many bytes one drawing of the line and its prompt can take, however they are coloured.
func (e Sent) MaxBytes() int {
	const bytesPerKey, forPrompt = 16, 16 << 10
	return bytesPerKey*len(e.Text) + forPrompt
}

// Redraws reports whether terminal output moves the cursor, as a line editor does to draw its line again.
func Redraws(data []byte) bool { return movesCursor.Match(data) }

// IsEchoedAgain reports whether an output has the prompt and the line once more, as it does if the line was typed ahead.
func (e Sent) IsEchoedAgain(output string) bool {
	if compact(e.Prompt) == "" || compact(e.Text) == "" {
		return false
	}
	firstKeys := e.Text[:min(len(e.Text), tailKeys)] // an editor may break a long line
	return strings.Contains(output, e.Prompt+firstKeys) && strings.Contains(compact(output), e.tail())
}
