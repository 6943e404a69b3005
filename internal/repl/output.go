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

// An output turns the lines that a command draws into its record. They are
// written as they scroll off the screen, so there can be any number of them.
type output struct {
	out     io.Writer
	json    bool // see Options
	records bool
	raw     rawTail
	blocked stopwatch.Stopwatch // runs during each write
	writing sync.Mutex          // held for a write, which may block

	mu      sync.Mutex // guards the rest
	pending []byte     // what flush has yet to write
	open    bool       // a record has been begun
	echo    *echo      // or nil while no line is output
	above   []string   // what has been written above the echo, which is output if the screen has been cleared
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
	o.echo = &e
	o.above = nil
	o.raw.reset()
}

// addLine takes a finished line, or a piece of a very long one, and keeps what is output of it.
func (o *output) addLine(line match.Line) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.echo == nil {
		return
	}
	text := line.Text
	end := "\n"
	if line.Continues {
		end = ""
	}
	switch echoLine := o.echo.cursor.Line; {
	case line.Number > echoLine:
		o.add(text + end)
	case line.Number < echoLine:
		if line.Written || len(o.above) > 0 {
			o.above = append(o.above, text+end)
		}
	default:
		rest, cleared := o.echo.outputIn(text)
		if cleared {
			o.add(strings.Join(o.above, "") + text + end)
		} else if rest != "" {
			o.add(rest + end)
		}
		o.above = nil
	}
}

// add appends text to the record. The caller holds mu.
func (o *output) add(text string) {
	if o.json {
		text = inJSON(text)
	}
	o.pending = append(o.pending, text...)
}

// addScreen adds the lines that are still on the screen, up to end, where the prompt
// begins. If end is nil there is no prompt, and blank lines at the bottom are left out.
func (o *output) addScreen(s *session.Session, end *session.Cursor) {
	var blanks []match.Line // which count only if text follows
	s.Lines(func(line match.Line) {
		if end != nil && line.Number > end.Line {
			return
		}
		isLast := end != nil && line.Number == end.Line
		if isLast {
			line.Text = strings.TrimRight(end.Before, " ")
			line.Continues = false
		}
		mayBeLast := end == nil || isLast
		if line.Text == "" && mayBeLast {
			blanks = append(blanks, line)
			return
		}
		for _, blank := range blanks {
			o.addLine(blank)
		}
		blanks = nil
		o.addLine(line)
	})
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.echo != nil && o.echo.mayBeCleared(end) {
		o.add(strings.Join(o.above, ""))
	}
	o.echo = nil
	o.above = nil
}

// finish adds the screen up to end, ends the record if one has been begun, and writes it.
func (o *output) finish(s *session.Session, end *session.Cursor, complete bool) error {
	o.addScreen(s, end)
	o.endRecord(complete)
	return o.flush()
}

func (o *output) endRecord(complete bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.open {
		return
	}
	switch {
	case o.json && complete:
		o.pending = append(o.pending, "\"}\n"...)
	case o.json:
		o.pending = append(o.pending, "\",\"unfinished\":true}\n"...)
	case o.records:
		o.pending = append(o.pending, 0)
	}
	o.open = false
}

// Write is the session's output. It writes the lines that data has finished, and
// not data itself, so that a slow reader holds the program up.
func (o *output) Write(data []byte) (int, error) {
	o.raw.add(data)
	return len(data), o.flush()
}

func (o *output) flush() error {
	o.writing.Lock()
	defer o.writing.Unlock()
	o.mu.Lock()
	pending := o.pending
	o.pending = nil
	o.mu.Unlock()
	if len(pending) == 0 {
		return nil
	}
	o.blocked.Start(time.Now())
	defer o.blocked.Stop()
	_, err := o.out.Write(pending)
	return err
}

// inJSON returns text as it stands between the quotes of a JSON string.
func inJSON(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return string(quoted.Bytes()[1 : quoted.Len()-len("\"\n")])
}
