// Package trace writes what a run does, and why, as a line of JSON for each event. docs/formats.md has the fields.
package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/secret"
)

// A Log masks secrets as it writes. Its methods may be called concurrently, and do nothing on a nil Log.
type Log struct {
	secrets *secret.Set
	start   time.Time

	mu      sync.Mutex
	file    *os.File // or nil after the end
	failure error
}

// Open starts a trace, or returns nil if the path is "".
func Open(path string, secrets *secret.Set) (*Log, error) {
	if path == "" {
		return nil, nil
	}
	file, err := cli.Create(path, 0o600) // a trace contains everything that is typed
	if err != nil {
		return nil, explain(err)
	}
	_, writeErr := file.Write(nil) // a device may refuse every write
	if err := cmp.Or(writeErr, cli.MakePrivate(file)); err != nil {
		file.Close()
		return nil, explain(err)
	}
	return &Log{secrets: secrets, start: time.Now(), file: file}, nil
}

func explain(err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("cannot write the trace %s: %w", failure.Path, failure.Err)
	}
	return err
}

// An event has the fields of all kinds of event. Each kind uses a few.
type event struct {
	Seconds   float64  `json:"t"`
	Event     string   `json:"event"`
	Step      int      `json:"step,omitempty"`
	Rule      string   `json:"rule,omitempty"`
	Text      string   `json:"text,omitempty"`
	MS        *float64 `json:"ms,omitempty"`
	HeldMS    *float64 `json:"held_ms,omitempty"`
	OK        *bool    `json:"ok,omitempty"`
	Status    *int     `json:"status,omitempty"`
	Reason    string   `json:"reason,omitempty"`
	WaitedFor string   `json:"waited_for,omitempty"`
	Method    string   `json:"method,omitempty"`
	Match     string   `json:"match,omitempty"`
	Error     string   `json:"error,omitempty"`
	Program   string   `json:"program,omitempty"`
	Screen    []string `json:"screen,omitempty"`
}

// A Why explains a wait.
type Why struct {
	// Reason is why the wait ended or, if it failed, why it was still waiting.
	Reason string
	// WaitedFor is what delayed the wait for the longest time.
	WaitedFor string
}

// A Failure is an error, with the program's state and the screen at that time.
type Failure struct {
	Error   string
	Program string
	Screen  []string
}

// A Step describes a step that has finished.
type Step struct {
	// Number counts from 1, among the steps of the run or of the Rule.
	Number int
	Rule   string
	Text   string
	Took   time.Duration
	Match  string
	Why
	Failure *Failure
}

// Step writes a step's event. A rule's step is written as a "rule" event, so that the "step" events can be counted.
func (l *Log) Step(step Step) {
	if l == nil {
		return
	}
	e := event{Event: "step", Step: step.Number, Rule: step.Rule, Text: step.Text, MS: milliseconds(step.Took)}
	if step.Rule != "" {
		e.Event = "rule"
	}
	if masked, isSafe := l.secrets.Screen(step.Match); isSafe {
		e.Match = masked
	}
	l.write(e.because(step.Why).after(step.Failure))
}

// Input writes the event for one key, paste or click. held is how long it was delayed, and method says why text was chunked that way.
func (l *Log) Input(text, method string, held time.Duration, why Why) {
	l.write(event{Event: "input", Text: text, Method: method, HeldMS: milliseconds(held)}.because(why))
}

// Rule writes that a rule has fired.
func (l *Log) Rule(rule string) { l.write(event{Event: "rule", Rule: rule}) }

// Notice writes a message for the user, even if --quiet hides it.
func (l *Log) Notice(message string) { l.write(event{Event: "notice", Text: message}) }

// End writes the last event, closes the trace, and returns the first write error.
func (l *Log) End(status int, why Why, failure *Failure) error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return nil
	}
	l.writeLocked(event{Event: "end", Status: &status}.because(why).after(failure))
	err := cmp.Or(l.failure, l.file.Close())
	l.file = nil
	return explain(err)
}

func (e event) because(why Why) event {
	e.Reason = why.Reason
	e.WaitedFor = why.WaitedFor
	return e
}

func (e event) after(failure *Failure) event {
	e.OK = new(failure == nil)
	if failure != nil {
		e.Error = failure.Error
		e.Program = failure.Program
		e.Screen = failure.Screen
	}
	return e
}

func milliseconds(d time.Duration) *float64 { return new(float64(d.Microseconds()) / 1000) }

func (l *Log) write(e event) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		l.writeLocked(e)
	}
}

func (l *Log) writeLocked(e event) {
	e.Seconds = float64(time.Since(l.start).Microseconds()) / 1e6
	for _, text := range []*string{&e.Text, &e.Rule, &e.Error} {
		*text = l.secrets.Message(*text)
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // it has only plain fields
	_, err := l.file.Write(line.Bytes())
	l.failure = cmp.Or(l.failure, err)
}
