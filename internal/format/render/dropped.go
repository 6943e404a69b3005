package render

import (
	"bytes"
	"fmt"
	"strconv"
)

// A snapshot in a series may end with the number of rows that have left the
// scrollback. That is in an APC, which terminals ignore.
const droppedStart, droppedEnd = "\x1b_terminal-capture;dropped=", "\x1b\\"

// IsSnapshot reports whether a record starts as a snapshot does.
func IsSnapshot(record []byte) bool { return bytes.HasPrefix(record, []byte("\x1b[8;")) }

// AppendDropped ends a snapshot with the number of rows that have left the scrollback, if any have.
func AppendDropped(snapshot []byte, rows int) []byte {
	if rows == 0 {
		return snapshot
	}
	return fmt.Appendf(snapshot, "%s%d%s", droppedStart, rows, droppedEnd)
}

// Dropped returns the number that AppendDropped has added, or 0.
func Dropped(snapshot []byte) int {
	const longest = 64
	_, number, _ := bytes.Cut(snapshot[max(len(snapshot)-longest, 0):], []byte(droppedStart))
	rows, _ := strconv.Atoi(string(bytes.TrimSuffix(number, []byte(droppedEnd)))) // zero if there is none
	return rows
}
