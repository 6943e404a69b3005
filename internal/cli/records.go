package cli

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"runtime/debug"
)

// MaxRecord is the most that a tool holds of one record.
const MaxRecord = 64 << 20

// ErrRecordSize is the refusal of a longer record.
var ErrRecordSize = errors.New("a record is longer than the limit of 64 MiB")

// LimitHeap makes the collector work harder as the heap nears what the longest records need,
// instead of letting it double. It leaves a lower GOMEMLIMIT alone.
func LimitHeap() {
	current := debug.SetMemoryLimit(-1) // a negative limit only asks
	debug.SetMemoryLimit(min(current, 10*MaxRecord))
}

// EachRecord calls use on each NUL-ended record as soon as it has arrived. A
// last record without its NUL counts. The record is only valid during the call.
func EachRecord(r io.Reader, use func(record []byte) error) error {
	return EachEndedBy(r, 0, use)
}

// EachEndedBy is EachRecord for records that end with another byte.
func EachEndedBy(r io.Reader, end byte, use func(record []byte) error) error {
	records := bufio.NewScanner(r)
	records.Buffer(make([]byte, 64<<10), MaxRecord+1) // with room for the end
	records.Split(splitAt(end))
	for records.Scan() {
		record := records.Bytes()
		if len(record) > MaxRecord { // a last one, which has used that room
			return ErrRecordSize
		}
		if err := use(record); err != nil {
			return err
		}
	}
	if errors.Is(records.Err(), bufio.ErrTooLong) {
		return ErrRecordSize
	}
	return records.Err()
}

// splitAt returns the split function for one Scanner's records.
func splitAt(end byte) bufio.SplitFunc {
	// A Scanner offers the whole record again after each read. To search all of
	// it each time would take quadratic time.
	searched := 0
	return func(data []byte, atEOF bool) (advance int, record []byte, err error) {
		if i := bytes.IndexByte(data[searched:], end); i >= 0 {
			length := searched + i
			searched = 0
			return length + 1, data[:length:length], nil
		}
		if atEOF && len(data) > 0 {
			searched = 0
			return len(data), data, nil
		}
		searched = len(data)
		return 0, nil, nil
	}
}
