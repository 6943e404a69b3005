package echo

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terminal-capture/internal/strip"
)

// PasteOff turns bracketed paste off. A line editor prints it when it releases the terminal to run the line.
const PasteOff = "\x1b[?2004l"

// Sent describes a line at the moment when Enter is pressed. Its methods find where the command's output starts in the later bytes.
type Sent struct {
	Prompt, Text string
	// IsHidden means that the line has not been echoed. IsLocal means that no remote link can be delaying the echo.
	IsHidden, IsLocal bool
	// HidesEnter means that Enter will not be echoed either.
	HidesEnter bool
	// InEditor means that bracketed paste is on.
	InEditor bool
	// FillsRow means that the line ends at the right margin, so that the cursor is already in the row below it.
	FillsRow bool
}

var (
	// lineEnd matches the ways to move to the next line. Some network switches delete the top line instead.
	lineEnd      = regexp.MustCompile(`\n|\x1b[DE]|\x1b\[\d*[BEMS]`)
	goesUp       = regexp.MustCompile(`\x1b\[\d*[AF]|\x1bM`)
	verticalMove = regexp.MustCompile(lineEnd.String() + "|" + goesUp.String())
	movesCursor  = regexp.MustCompile(`\x1b\[[\d;]*[A-K]`)
	// erasesBack matches output that ends by moving left and erasing.
	erasesBack = regexp.MustCompile(`\x1b\[\d*[DG]\x1b\[0?[JK](\x1b\[[\d;]*[A-Za-z]|\r)*\z`)
)

// End returns how many bytes at the start of data are the rest of the echo, if that is known yet. isAll means that data is complete.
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
	if goesDownFirst && !e.mayBeCommand(data[:first[0]]) {
		return 0, true
	}
	return e.endOfLine(data, isAll)
}

// isRedrawn reports whether the line editor may have printed all of data. Text below the line is not from the editor,
// unless the cursor has moved up, or that text is the line's last row.
func (e Sent) isRedrawn(data []byte) bool {
	_, below, _ := bytes.Cut(data, []byte("\n"))
	return goesUp.Match(data) || strings.HasSuffix(compact(e.Text), compact(strip.Text(below)))
}

// endAfterRelease finds the end of the echo, given the offset of PasteOff. Readline ends the line and then prints
// PasteOff. zsh and rlwrap print PasteOff first, and may then redraw the command and its prompt.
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

// endOfLine finds the last move that takes the cursor below the command. Before that move, an editor may move up to
// redraw the command, and down to draw or erase a hint or a menu.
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
		case wentUp && e.hasEndOfCommand(row): // the redrawn command has wrapped or scrolled, and now ends in this row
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

// rowsDown returns how many rows a sequence moves the cursor down. The result is negative for a move up.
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

// mayBeCommand reports whether the text before the first line end may be the echo of the command.
//
//	\rsh> echo 42              the command, redrawn
//	unknown command: reboot    the output of a device that does not echo
func (e Sent) mayBeCommand(row []byte) bool {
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

// tail returns the last keys of the command, which identify it however a line editor has spaced it.
func (e Sent) tail() string { return lastKeys(compact(e.Text), tailKeys) }

// Strays returns the unrelated lines that were printed while the command was typed. It returns nil for a command of
// several lines, or if a line editor has moved the cursor, because such lines cannot then be distinguished from the echo.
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

// HasText reports whether terminal output prints anything other than white space.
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

// IsEchoedAgain reports whether an output has the prompt and the line once more, as it does if the line was typed ahead.
func (e Sent) IsEchoedAgain(prompt, output string) bool {
	if compact(prompt) == "" || compact(e.Text) == "" {
		return false
	}
	return strings.Contains(output, prompt+e.firstKeys()) && strings.Contains(compact(output), e.tail())
}

// FollowsNewPrompt reports whether data has the prompt and then the start of the line, other than as a redraw.
// data is everything that was printed between an earlier prompt and the end of the echo.
func (e Sent) FollowsNewPrompt(prompt string, data []byte) bool {
	start := prompt + e.firstKeys()
	return compact(prompt) != "" && !strings.Contains(e.Text, start) && PrintsOutsideRedraw(data, start)
}

// FollowsOutput reports whether the program printed a line of output and then the prompt while the line was typed.
// If a line editor has moved the cursor, the first line counts as output only if it cannot be the echo.
func (e Sent) FollowsOutput(prompt string, typing []byte) bool {
	first, rest, hasLine := bytes.Cut(typing, []byte("\n"))
	mayBeEcho := movesCursor.Match(first) || strings.Contains(compact(e.Prompt+e.Text), compact(strip.Text(first)))
	mayBeRedraw := mayBeEcho && movesCursor.Match(typing)
	return hasLine && !mayBeRedraw && strings.Contains(strip.Text(rest), prompt)
}

// PrintsOutsideRedraw reports whether terminal output prints a non-blank text, other than to redraw a line.
func PrintsOutsideRedraw(data []byte, text string) bool {
	if compact(text) == "" || movesCursor.Match(data) {
		return false
	}
	for line := range bytes.Lines(data) {
		if firstDrawn, _, _ := bytes.Cut(line, []byte("\r")); strings.Contains(strip.Text(firstDrawn), text) {
			return true
		}
	}
	return false
}

// firstKeys returns the start of the line. An editor may break the rest of a long line.
func (e Sent) firstKeys() string { return e.Text[:min(len(e.Text), tailKeys)] }
