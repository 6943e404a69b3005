package cli

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"runtime/debug"
)

// MaxRecord is the maximum size of a record, in bytes.
const MaxRecord = 64 << 20

// ErrRecordSize is returned for a record longer than MaxRecord.
var ErrRecordSize = errors.New("a record is longer than the limit of 64 MiB")

// LimitHeap sets a soft memory limit that fits the longest records, so that the garbage collector runs more
// often instead of letting the heap double. A lower GOMEMLIMIT is kept.
func LimitHeap() {
	current := debug.SetMemoryLimit(-1) // a negative argument only reads the limit
	debug.SetMemoryLimit(min(current, 10*MaxRecord))
}

// EachRecord calls use on each NUL-terminated record as soon as the record has arrived. The last record may lack
// its NUL. The record is valid only during the call.
func EachRecord(r io.Reader, use func(record []byte) error) error {
	return EachEndedBy(r, 0, use)
}

// EachEndedBy is EachRecord for records that end with another byte.
func EachEndedBy(r io.Reader, end byte, use func(record []byte) error) error {
	records := bufio.NewScanner(r)
	records.Buffer(make([]byte, 64<<10), MaxRecord+1) // one more byte for the terminator
	records.Split(splitAt(end))
	for records.Scan() {
		record := records.Bytes()
		if len(record) > MaxRecord { // an unterminated last record can fill that extra byte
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
	// A Scanner passes the whole record again after each read. Searching all of the record each time would take quadratic time.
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
