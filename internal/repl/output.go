package repl

import (
	"bytes"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"terminal-capture/internal/stopwatch"
)

// An output formats each command's text as a record. Records are written incrementally, so they can have any length.
type output struct {
	out     io.Writer
	json    bool // see Options
	records bool
	// ignoresWriteErrors means that a failed write does not end the capture, because the program outlives each reader.
	ignoresWriteErrors bool
	blocked            stopwatch.Stopwatch // runs during each write

	writing sync.Mutex // held for a write, which may block
	failure error      // the first write error; guarded by writing

	mu      sync.Mutex // guards the rest
	pending []byte     // what flush has yet to write
	open    bool       // a record has been begun
	inLine  bool       // the record's text does not end with a newline
}

// An ending is how a record ends. The zero value means that the command returned to the prompt.
type ending struct {
	isUnfinished bool
	status       *int // the result of --status
}

// begin starts a command's record.
func (o *output) begin(command string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.open = true
	o.inLine = false
	if o.json {
		o.pending = append(o.pending, `{"input":"`+InJSON(command)+`","output":"`...)
	}
}

// add appends text to the record.
func (o *output) add(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.inLine = !strings.HasSuffix(text, "\n")
	if o.json {
		text = InJSON(text)
	}
	o.pending = append(o.pending, text...)
}

// endLine adds a newline, unless the text has one.
func (o *output) endLine() {
	o.mu.Lock()
	inLine := o.inLine
	o.mu.Unlock()
	if inLine {
		o.add("\n")
	}
}

// finish ends the record if one has been begun, and writes it.
func (o *output) finish(how ending) error {
	o.mu.Lock()
	switch {
	case !o.open:
	case o.json:
		o.pending = append(o.pending, `"`+how.fields()+"}\n"...)
	case o.records:
		o.pending = append(o.pending, 0)
	}
	o.open = false
	o.mu.Unlock()
	return o.flush()
}

func (e ending) fields() string {
	switch {
	case e.isUnfinished:
		return `,"unfinished":true`
	case e.status != nil:
		return `,"status":` + strconv.Itoa(*e.status)
	}
	return ""
}

// redirect sends later records to another writer.
func (o *output) redirect(out io.Writer) {
	o.writing.Lock()
	defer o.writing.Unlock()
	o.out, o.failure = out, nil
}

// flush writes the pending bytes. After a write error, every call returns that error.
func (o *output) flush() error {
	o.writing.Lock()
	defer o.writing.Unlock()
	o.mu.Lock()
	pending := o.pending
	o.pending = nil
	o.mu.Unlock()
	if len(pending) == 0 || o.failure != nil {
		return o.failure
	}
	o.blocked.Start(time.Now())
	defer o.blocked.Stop()
	_, o.failure = o.out.Write(pending)
	return o.failure
}

// InJSON escapes text for a JSON string, without the surrounding quotes.
func InJSON(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return string(quoted.Bytes()[1 : quoted.Len()-len("\"\n")])
}
