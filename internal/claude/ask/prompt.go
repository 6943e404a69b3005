package ask

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/textenc"
)

const (
	// maxPrompt is the longest prompt that Claude Code accepts.
	maxPrompt = 10 << 20
	// maxArgument is well below every system's limit on the length of one argument.
	maxArgument = 30000
)

// maxStdinWait is how long to wait for the first byte of stdin when there is also a prompt. claude -p waits
// equally long. For example: a caller leaves stdin open and writes nothing, as in "sleep 60 | claude-pipe Why?".
const maxStdinWait = 3 * time.Second

// AddStdin appends piped stdin to a prompt, as claude -p does. Call checkLate after the run: it returns an error
// if data arrived on stdin only after maxStdinWait.
func AddStdin(prompt string, warn func(message string)) (whole string, checkLate func() error, err error) {
	inTime := func() error { return nil }
	if cli.IsTerminal(os.Stdin) {
		return prompt, inTime, nil
	}
	in := bufio.NewReader(os.Stdin)
	var hasBegun atomic.Bool
	peeked := make(chan struct{})
	go func() { // a read cannot be interrupted, so at worst this ends with the process
		head, _ := in.Peek(1) // a read error recurs in ReadPrompt
		hasBegun.Store(len(head) > 0)
		close(peeked)
	}()
	select {
	case <-peeked:
	case <-time.After(maxStdinWait):
		warn(fmt.Sprintf("no data arrived on stdin for %v, so the prompt is sent without stdin; save slow input to a file first, or add </dev/null if there is none", maxStdinWait))
		return prompt, func() error {
			if !hasBegun.Load() {
				return nil
			}
			return errors.New("data arrived on stdin too late, so Claude answered without it; save the data to a file first, or put the prompt on stdin too")
		}, nil
	}
	piped, err := ReadPrompt(in)
	if prompt != "" && piped != "" {
		prompt += "\n"
	}
	return prompt + piped, inTime, err
}

// ReadPrompt reads a prompt to the end of the input.
func ReadPrompt(in io.Reader) (string, error) {
	prompt, err := io.ReadAll(io.LimitReader(textenc.Decode(in), maxPrompt+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the prompt from stdin: %w", cli.Cause(err))
	case len(prompt) > maxPrompt:
		return "", fmt.Errorf("the prompt is longer than the limit of %d MiB", maxPrompt>>20)
	}
	return string(prompt), nil
}

// CheckPrompt refuses a prompt that Claude Code would not send to Claude.
func CheckPrompt(prompt string) error {
	// Claude Code trims white space as JavaScript defines it, and then looks for a command.
	start := strings.TrimLeftFunc(prompt, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	word := strings.TrimSpace(start)
	switch {
	case start == "":
		return errors.New("the prompt is empty")
	case slices.Contains([]string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}, word):
		return fmt.Errorf("the prompt %q would make Claude Code quit; put a word before it", word)
	case start[0] == '/' || start[0] == '!':
		return errors.New("a prompt that starts with / or ! would run as a command; put a word before it, or use claude-pipe --command")
	}
	return nil
}

// fitsArgument reports whether the prompt can be an argument. One lower-case word, such as "update", could be read as a subcommand.
func fitsArgument(prompt string) bool {
	isWord := strings.Trim(prompt, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	return !isWord && len(prompt) <= maxArgument && !strings.Contains(prompt, "\x00")
}

// withPrompt adds the prompt to "claude --verbose ...". If possible the prompt precedes the other flags, so that
// no flag consumes it as a value, and so that a wrapper script named claude can still append flags.
func withPrompt(args []string, prompt string) []string {
	if strings.HasPrefix(prompt, "-") {
		return append(args, "--", prompt)
	}
	return slices.Insert(args, 2, prompt)
}

// promptFile returns an open, unlinked file that contains the prompt.
func promptFile(prompt string) (*os.File, error) {
	file, err := os.CreateTemp("", "claude-pipe")
	if err != nil {
		return nil, fmt.Errorf("cannot store the prompt: %w", err)
	}
	_, writeErr := file.WriteAt([]byte(prompt), 0) // leaves the offset at the start, for the reader
	if err := errors.Join(writeErr, os.Remove(file.Name())); err != nil {
		file.Close()
		return nil, fmt.Errorf("cannot store the prompt: %w", err)
	}
	return file, nil
}
