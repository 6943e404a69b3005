package repl

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"time"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/pty/session"
	"terminal-capture/internal/stopwatch"
)

// An echo is the line in which a command was entered.
type echo struct {
	prompt string
	shown  session.Cursor // just before Enter
	sent   string
}

// output returns what a line that has the echo's number holds beside the prompt and the
// command. If it has neither, the command has cleared the screen, and drawn in its place.
func (e echo) output(text string) (rest string, cleared bool) {
	const enough = 16
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	tail := squeeze(e.sent[strings.LastIndexByte(e.sent, '\n')+1:])
	tail = tail[max(len(tail)-enough, 0):]
	rest, hasPrompt := strings.CutPrefix(text+" ", e.prompt)
	wasEchoed := e.shown.Before != e.prompt
	switch {
	case strings.Contains(squeeze(text), tail), hasPrompt && wasEchoed:
		return "", false
	case hasPrompt:
		return strings.TrimSuffix(rest, " "), false
	}
	return text, true
}

// An output turns the lines that a command draws into its record. They are
// written as they scroll off the screen, so there can be any number of them.
type output struct {
	out           io.Writer
	json, records bool
	raw           rawTail
	blocked       stopwatch.Stopwatch // runs during each write

	writing sync.Mutex // held for a write, which may block
	mu      sync.Mutex
	pending []byte
	open    bool     // a record has been begun
	echo    *echo    // or nil while no line is output
	above   []string // what has been written above the echo, which is output if the screen has been cleared
}

func newOutput(opts Options) *output {
	return &output{out: opts.Output, json: opts.JSON, records: opts.Records}
}

// begin starts a command's record.
func (o *output) begin(command string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.open = true
	if o.json {
		o.pending = append(o.pending, `{"input":"`+inJSON(command)+`","output":"`...)
	}
}

// expect says that the lines after an echo are output.
func (o *output) expect(e echo) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.echo, o.above = &e, nil
	o.raw.reset()
}

// scrolled takes a line, or a piece of a very long one.
func (o *output) scrolled(line match.Line) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.echo == nil {
		return
	}
	text, end := session.WithBlanks(line.Text), "\n"
	if line.GoesOn {
		end = ""
	}
	switch at := o.echo.shown.Line; {
	case line.Number > at:
		o.add(text + end)
	case line.Number < at && (line.Written || len(o.above) > 0):
		o.above = append(o.above, text+end)
	case line.Number == at:
		if rest, cleared := o.echo.output(text); cleared {
			o.add(strings.Join(o.above, "") + text + end)
		} else if rest != "" {
			o.add(rest + end)
		}
		o.above = nil
	}
}

func (o *output) add(text string) {
	if o.json {
		text = inJSON(text)
	}
	o.pending = append(o.pending, text...)
}

// take adds the lines that are still on the screen. Of the prompt's line, if there is one, it adds prompt.Before.
func (o *output) take(s *session.Session, prompt *session.Cursor) {
	var blanks []match.Line // which count only if text follows
	s.Lines(func(line match.Line) {
		isLast := prompt != nil && line.Number == prompt.Line
		switch {
		case prompt != nil && line.Number > prompt.Line:
			return
		case isLast:
			line.Text, line.GoesOn = strings.TrimRight(prompt.Before, " "), false
		}
		if line.Text == "" && (prompt == nil || isLast) {
			blanks = append(blanks, line)
			return
		}
		for _, taken := range append(blanks, line) {
			o.scrolled(taken)
		}
		blanks = nil
	})
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.echo != nil && (prompt == nil || prompt.Line <= o.echo.shown.Line && o.echo.shown.Before != o.echo.prompt) {
		o.add(strings.Join(o.above, "")) // the echo has not come, so the screen has been cleared
	}
	o.echo, o.above = nil, nil
}

// finish ends the record, if one has been begun.
func (o *output) finish(s *session.Session, prompt *session.Cursor, complete bool) error {
	o.take(s, prompt)
	o.mu.Lock()
	switch {
	case !o.open:
	case o.json && complete:
		o.pending = append(o.pending, "\"}\n"...)
	case o.json:
		o.pending = append(o.pending, "\",\"unfinished\":true}\n"...)
	case o.records:
		o.pending = append(o.pending, 0)
	}
	o.open = false
	o.mu.Unlock()
	_, err := o.Write(nil)
	return err
}

// Write is the session's output. It writes the lines that data has finished, and
// not data itself, so that a slow reader holds the program up.
func (o *output) Write(data []byte) (n int, err error) {
	o.raw.add(data)
	o.writing.Lock()
	defer o.writing.Unlock()
	o.mu.Lock()
	pending := o.pending
	o.pending = nil
	o.mu.Unlock()
	if len(pending) > 0 {
		o.blocked.Start(time.Now())
		_, err = o.out.Write(pending)
		o.blocked.Stop()
	}
	return len(data), err
}

// inJSON returns text as it stands between the quotes of a JSON string.
func inJSON(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return string(quoted.Bytes()[1 : quoted.Len()-len("\"\n")])
}
