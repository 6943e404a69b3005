package session

import (
	"strings"
	"testing"
	"time"

	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
)

// failsOn reports whether a fatal alert is raised by a program that makes some reads' worth of output, and ends.
func failsOn(t *testing.T, pattern match.Pattern, reads ...string) (raised bool) {
	driveWith(t, failOn(pattern), func(p *scripted) {
		for _, read := range reads {
			p.say(read)
		}
	}, func(r *rig) {
		<-r.Terminal.Drained()
		_, raised = r.Terminal.FatalTrigger()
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

func TestARuleThatFallsBehindDoesNotReadTheSameLinesAgain(t *testing.T) {
	pattern, _ := match.Literal("Again?")
	driveWith(t, Options{Triggers: []live.Trigger{{Pattern: pattern}}}, func(p *scripted) {
		p.say(strings.Repeat("Again?\r\n", 3*maxRaised) + strings.Repeat("\r\n", 5))
		p.spend(time.Second, asleep)
		p.say("done")
	}, func(r *rig) {
		count := 0
		for ; ; count++ {
			if _, err := r.Terminal.NextTrigger(r.ctx); err != nil {
				break
			}
		}
		if count != maxRaised {
			r.t.Errorf("%d alerts were raised", count)
		}
	})
}
