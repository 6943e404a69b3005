package session

import (
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/screen"
)

// failsOn reports whether a fatal alert is raised by a program that makes some reads' worth of output, and ends.
func failsOn(t *testing.T, pattern match.Pattern, reads ...string) (raised bool) {
	driveWith(t, failOn(pattern), func(p *scripted) {
		for _, read := range reads {
			p.say(read)
		}
	}, func(r *rig) {
		<-r.Drained()
		_, raised = r.FatalAlert()
	})
	return raised
}

func TestAFatalAlertSeesTextThatIsErasedAtOnce(t *testing.T) {
	drawings := map[string]string{
		"plain":         "error: boom",
		"in colour":     "\x1b[31m\x1b[Kerror\x1b[m\x1b[K: boom",
		"with a move":   "error:\x1b[Cboom",
		"right to left": "\x1b[8Gboom\rerror:",
		"over old text": "working on it\rerror: boom\x1b[K",
		"wrapped":       strings.Repeat(".", 35) + "error: boom",
	}
	erasures := map[string]string{
		"EL":                      "\r\x1b[K",
		"EL to the start":         "\x1b[1K",
		"ED":                      "\r\n" + clearScreen,
		"ED from above":           "\r\n\x1b[2A\x1b[J",
		"CR":                      "\rall is well again",
		"backspaces":              "\b\b  ",
		"ECH":                     "\r\x1b[20X",
		"DCH":                     "\r\x1b[20P",
		"DL":                      "\x1b[M",
		"scrolling down":          "\x1b[9T",
		"a reset":                 "\x1bc",
		"a wipe of what scrolled": strings.Repeat("\r\n", 9) + clearScreen + "\x1b[3J",
		"leaving the screen":      "\x1b[?1049l",
	}
	literal, _ := match.Literal("error: boom")
	for _, pattern := range []match.Pattern{literal, mustRegexp(t, `error: bo+m$`)} {
		for how, drawing := range drawings {
			for by, erasure := range erasures {
				output := "\x1b[?1049h" + drawing + erasure
				middle := strings.Index(output, "oom")
				if !failsOn(t, pattern, output) || !failsOn(t, pattern, output[:middle], output[middle:]) {
					t.Errorf("text that is drawn %s, and erased by %s, is missed", how, by)
				}
			}
		}
	}
}

func TestAFatalAlertSeesLinesThatAreErasedTogether(t *testing.T) {
	if !failsOn(t, mustRegexp(t, `error:\n +boom`), "error:\r\n  boom\r\n"+clearScreen) {
		t.Error("they are missed")
	}
}

func TestAFatalAlertSeesNoMixtureOfTwoDrawings(t *testing.T) {
	if failsOn(t, mustRegexp(t, `1 failed`), "0 failed\r1 \x1b[Kpassed\r\n") {
		t.Error("it was raised")
	}
}

// flood passes count copies of a line through a session that has a rule for "Again?". Each alert is answered at once.
func flood(line string, count int) (answered int) {
	const perRead = 500
	pattern, _ := match.Literal("Again?")
	opts := Options{Alerts: []Alert{{Pattern: pattern}}}
	opts.Size = screen.Size{Rows: 24, Cols: 80}
	s := open(play((*scripted).listen), opts)
	defer func() { _ = s.Stop(0) }()
	s.mu.Lock()
	s.showFrame(time.Now(), false) // so that the blank screen does not count as a repaint
	s.mu.Unlock()
	read := []byte(strings.Repeat(line, perRead))
	for range count / perRead {
		s.takeIn(read)
		s.mu.Lock()
		answered += len(s.alerts.raised)
		s.alerts.raised = nil
		s.mu.Unlock()
	}
	return answered
}

func TestARuleSpendsLittleOnEachOfManyMatches(t *testing.T) {
	const lines = 10000
	var answered int
	allocations := testing.AllocsPerRun(1, func() { answered = flood("Again?\r\n", lines) })
	if answered != lines || allocations > 10*lines {
		t.Errorf("%d lines raised %d alerts, with %.0f allocations", lines, answered, allocations)
	}
}

func TestARuleThatFallsBehindDoesNotReadTheSameLinesAgain(t *testing.T) {
	pattern, _ := match.Literal("Again?")
	driveWith(t, Options{Alerts: []Alert{{Pattern: pattern}}}, func(p *scripted) {
		p.say(strings.Repeat("Again?\r\n", 3*maxRaised) + strings.Repeat("\r\n", 5))
		p.spend(time.Second, asleep)
		p.say("done")
	}, func(r *rig) {
		count := 0
		for ; ; count++ {
			if _, err := r.NextAlert(r.ctx); err != nil {
				break
			}
		}
		if count != maxRaised {
			r.t.Errorf("%d alerts were raised", count)
		}
	})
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
