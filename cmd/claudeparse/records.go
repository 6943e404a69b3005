package main

import (
	"bytes"
	"fmt"
	"io"

	"terminal-capture/internal/cli"
)

// A line or a style takes far more memory than its bytes, so only this much
// is read of a record. A snapshot's 16 MiB of scrollback holds less.
const (
	maxLines     = 400_000
	maxSequences = 1_200_000
	maxBytes     = 24 << 20
)

// eachScreen is cli.EachRecord for records that are cut to their last lines if they are too large.
func eachScreen(env *cli.Env, in io.Reader, use func(record []byte) error) error {
	cli.LimitHeap()
	warned := false
	return cli.EachRecord(in, func(record []byte) error {
		record = bytes.TrimRight(record, "\n")
		kept := lastLines(record)
		if len(kept) == 0 && len(record) > 0 {
			return fmt.Errorf("the last line has over %d escape sequences or %d MiB, so the input is not a screen",
				maxSequences, maxBytes>>20)
		}
		if len(kept) < len(record) && !warned {
			env.Warn(fmt.Sprintf("a screen has over %d lines, %d escape sequences or %d MiB, so its start is not read",
				maxLines, maxSequences, maxBytes>>20))
			warned = true
		}
		return use(kept)
	})
}

// lastScreen returns the last record that is not blank.
func lastScreen(env *cli.Env, in io.Reader) ([]byte, error) {
	var last []byte
	err := eachScreen(env, in, func(record []byte) error {
		if len(bytes.TrimSpace(record)) > 0 {
			last = append(last[:0], record...)
		}
		return nil
	})
	return last, err
}

// lastLines returns as many whole lines from the end of a record as are within the limits.
func lastLines(record []byte) []byte {
	var kept []byte
	sequences := 0
	end := len(record) // of the line above those that are kept
	for lines := 0; lines < maxLines && end >= 0; lines++ {
		start := bytes.LastIndexByte(record[:end], '\n') + 1
		sequences += bytes.Count(record[start:end], []byte{'\x1b'})
		if sequences > maxSequences || len(record)-start > maxBytes {
			break
		}
		kept = record[start:]
		end = start - 1
	}
	return kept
}
