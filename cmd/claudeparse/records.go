package main

import (
	"bytes"
	"fmt"
	"io"

	"terminal-capture/internal/cli"
)

// A line or a style takes far more memory than its bytes, so only this much
// is read of a record. A snapshot's 16 MiB of scrollback holds less.
const maxLines, maxSequences, maxBytes = 400_000, 1_200_000, 24 << 20

// eachScreen is cli.EachRecord for records that are cut to their last lines if they are too large.
func eachScreen(env *cli.Env, in io.Reader, use func(record []byte) error) error {
	cli.LimitHeap()
	warned := false
	return cli.EachRecord(in, func(record []byte) error {
		record = bytes.TrimRight(record, "\n")
		kept := lastLines(record)
		if len(kept) == 0 && len(record) > 0 {
			return fmt.Errorf("the last line has over %d escape sequences or %d MiB, so the input is not a screen", maxSequences, maxBytes>>20)
		}
		if len(kept) < len(record) && !warned {
			env.Warn(fmt.Sprintf("a screen has over %d lines, %d escape sequences or %d MiB, so its start is not read",
				maxLines, maxSequences, maxBytes>>20))
			warned = true
		}
		return use(kept)
	})
}

func lastLines(record []byte) []byte {
	start, sequences := len(record)+1, 0
	for lines := 0; lines < maxLines && start > 0; lines++ {
		lineStart := bytes.LastIndexByte(record[:start-1], '\n') + 1
		sequences += bytes.Count(record[lineStart:start-1], []byte{'\x1b'})
		if sequences > maxSequences || len(record)-lineStart > maxBytes {
			break
		}
		start = lineStart
	}
	return record[min(start, len(record)):]
}
