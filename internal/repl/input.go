package repl

import (
	"fmt"
	"io"
	"strings"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/textenc"
)

// startReading returns a channel that yields each command, and is closed after the last. On a read error, it calls
// fail and leaves the channel open. A read cannot be interrupted, so the goroutine may last until the process exits.
func startReading(input io.Reader, records bool, fail func(error)) <-chan string {
	commands := make(chan string)
	go func() {
		if err := readCommands(input, records, commands); err != nil {
			fail(fmt.Errorf("stdin: %w", cli.Cause(err)))
			return
		}
		close(commands)
	}()
	return commands
}

func readCommands(input io.Reader, records bool, commands chan<- string) error {
	end := byte('\n')
	if records {
		end = 0
	}
	lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n") // a program treats CR as Enter
	return cli.EachEndedBy(textenc.Decode(input), end, func(record []byte) error {
		text := lineEnds.Replace(strings.TrimSuffix(string(record), "\r"))
		if records {
			commands <- text
			return nil
		}
		for line := range strings.SplitSeq(text, "\n") {
			commands <- line
		}
		return nil
	})
}
