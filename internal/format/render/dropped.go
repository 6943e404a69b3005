package render

import (
	"bytes"
	"fmt"
	"strconv"
)

// A snapshot in a series may end with the number of rows that have left the
// scrollback. That is in an APC, which terminals ignore.
const (
	droppedStart = "\x1b_terminal-capture;dropped="
	droppedEnd   = "\x1b\\"
)

// AppendDropped ends a snapshot with the number of rows that have left the scrollback, if any have.
func AppendDropped(snapshot []byte, rows int) []byte {
	if rows == 0 {
		return snapshot
	}
	return fmt.Appendf(snapshot, "%s%d%s", droppedStart, rows, droppedEnd)
}

// Dropped returns the number that AppendDropped has added, or 0.
func Dropped(snapshot []byte) int {
	const longestAPC = 64
	tail := snapshot[max(len(snapshot)-longestAPC, 0):]
	_, number, _ := bytes.Cut(tail, []byte(droppedStart))
	number = bytes.TrimSuffix(number, []byte(droppedEnd))
	rows, _ := strconv.Atoi(string(number)) // zero if there is none
	return rows
}
