package live

import (
	"io"
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/screen"
)

// silent is a program that prints nothing until it is closed.
type silent struct {
	Program
	closed chan struct{}
}

func (p silent) Read([]byte, time.Time) (int, error) {
	<-p.closed
	return 0, io.EOF
}

func (p silent) Exited() <-chan struct{} { return p.closed }
func (silent) OutputPending() bool       { return false }
func (silent) Activity() child.Activity  { return child.Activity{} }

// flood passes count copies of a line through a terminal that has a rule for "Again?". Each trigger is answered at once.
func flood(line string, count int) (answered int) {
	const perRead = 500
	pattern, _ := match.Literal("Again?")
	program := silent{closed: make(chan struct{})}
	defer close(program.closed)
	s := Open(program, Options{Size: screen.Size{Rows: 24, Cols: 80}, Triggers: []Trigger{{Pattern: pattern}}})
	s.mu.Lock()
	s.showFrame(time.Now(), false) // so that the blank screen does not count as a repaint
	s.mu.Unlock()
	read := []byte(strings.Repeat(line, perRead))
	for range count / perRead {
		s.emulate(read)
		s.mu.Lock()
		answered += len(s.triggers.fired)
		s.triggers.fired = nil
		s.mu.Unlock()
	}
	return answered
}

func TestARuleSpendsLittleOnEachOfManyMatches(t *testing.T) {
	const lines = 10000
	var answered int
	allocations := testing.AllocsPerRun(1, func() { answered = flood("Again?\r\n", lines) })
	if answered != lines || allocations > 10*lines {
		t.Errorf("%d lines raised %d triggers, with %.0f allocations", lines, answered, allocations)
	}
}

// BenchmarkRuleOverTenTimesTheOutput reports the ratio of the two times, which is 10 if the cost is linear.
func BenchmarkRuleOverTenTimesTheOutput(b *testing.B) {
	const lines = 100_000 // enough to fill the log
	for name, line := range map[string]string{"many matches": "Again?\r\n", "no match": "Working\r\n"} {
		b.Run(name, func(b *testing.B) {
			var short, long time.Duration
			for b.Loop() {
				start := time.Now()
				flood(line, lines)
				short += time.Since(start)
				start = time.Now()
				flood(line, 10*lines)
				long += time.Since(start)
			}
			b.ReportMetric(float64(long)/float64(short), "ratio")
		})
	}
}
