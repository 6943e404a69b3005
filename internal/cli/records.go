package cli

import (
	"bufio"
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
func LimitHeap() { debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), 10*MaxRecord)) }

// EachRecord calls use on each NUL-ended record as soon as it has arrived. A
// last record without its NUL counts. The record is only valid during the call.
func EachRecord(r io.Reader, use func(record []byte) error) error { return EachEndedBy(r, 0, use) }

// EachEndedBy is EachRecord for records that end with another byte.
func EachEndedBy(r io.Reader, end byte, use func(record []byte) error) error {
	in := bufio.NewReaderSize(r, 64<<10)
	var record []byte
	for {
		piece, err := in.ReadSlice(end)
		if err == nil {
			piece = piece[:len(piece)-1]
		}
		if len(record)+len(piece) > MaxRecord {
			return ErrRecordSize
		}
		record = append(record, piece...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err == nil || len(record) > 0:
			if err := use(record); err != nil {
				return err
			}
			record = record[:0]
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
