package repl

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terminal-capture/internal/strip"
)

// An echo is what is known of a line as its Enter goes. It tells where in the bytes that follow the output starts.
type echo struct {
	prompt, sent string
	// isAbsent means that nothing has come back for the line.
	isAbsent bool
	// isNever means that nothing will for Enter either.
	isNever bool
	// inEditor means that bracketed paste is on, which a line editor turns off as it hands the line over.
	inEditor bool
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

// end returns how much of data is the rest of the echo, if that can be told yet. With isAll, no more need be waited for.
func (e echo) end(data []byte, isAll bool) (length int, isKnown bool) {
	if e.isNever {
		return 0, true
	}
	if e.inEditor {
		release := bytes.Index(data, []byte(pasteOff))
		if release < 0 && !isAll {
			return 0, false
		}
		if release >= 0 && !e.isAbsent && isRedrawn(data[:release]) {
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

// isRedrawn reports whether all of data can be the editor's. Text below the line is not, unless it has gone up first.
func isRedrawn(data []byte) bool {
	_, below, _ := bytes.Cut(data, []byte("\n"))
	return goesUp.Match(data) || !hasText(below)
}

// endAfterRelease allows for both orders: readline ends the line and then lets go.
// zsh and rlwrap let go first, and may then draw the command and its prompt once more.
func (e echo) endAfterRelease(data []byte, release int, isAll bool) (length int, isKnown bool) {
	if ends := lineEnd.FindAllIndex(data[:release], -1); ends != nil {
		last := data[ends[len(ends)-1][1]:release]
		if !hasText(last) && !goesUp.Match(last) {
			return release, true
		}
	}
	length, isKnown = e.endOfLine(data[release:], isAll)
	return release + length, isKnown
}

// endOfLine looks for the move that takes the cursor below the command for good. Before it, an
// editor may go up to draw the command again, and down to draw or erase a hint or a menu.
func (e echo) endOfLine(data []byte, isAll bool) (length int, isKnown bool) {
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
		case below > 0 && isFeed && hasText(row): // a line of output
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
	count, _ := strconv.Atoi(string(digits.Find(move)))
	if goesUp.Match(move) {
		return -max(count, 1)
	}
	return max(count, 1)
}

func (e echo) hasEndOfCommand(row []byte) bool {
	return e.tail() != "" && strings.Contains(withoutSpace(strip.Text(row)), e.tail())
}

// mayBe reports whether what is drawn before the first line end can be the command.
//
//	\rsh> echo 42              it is drawn again
//	unknown command: reboot    output, of a device that does not echo
func (e echo) mayBe(row []byte) bool {
	text := withoutSpace(strip.Text(row))
	sent := withoutSpace(e.sent)
	if text == "" || text == sent {
		return true
	}
	if e.isAbsent {
		return false
	}
	goesBack := bytes.ContainsAny(bytes.TrimRight(row, "\r"), "\r\b\x1b")
	isPart := strings.Contains(withoutSpace(e.prompt)+sent, text)
	hasCommand := goesBack && strings.Contains(text, e.tail())
	return isPart || hasCommand || erasesBack.Match(row)
}

// tail returns enough of the end of the command to know it by, however a line editor has spaced it.
func (e echo) tail() string {
	const enough = 16
	sent := withoutSpace(e.sent)
	return sent[max(len(sent)-enough, 0):]
}

// strays returns the lines that something else has printed while the command was typed.
// Where a line editor draws more than the text, they cannot be told.
func (e echo) strays(typing []byte) []string {
	whole := typing[:bytes.LastIndexByte(typing, '\n')+1]
	if len(whole) == 0 || strings.Contains(e.sent, "\n") || movesCursor.Match(typing) {
		return nil
	}
	text := strings.Replace(strip.Text(whole), e.sent, "", 1)
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.Contains(withoutSpace(e.sent), withoutSpace(line))
	})
}

func hasText(data []byte) bool { return strings.TrimSpace(strip.Text(data)) != "" }

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
