package main

import (
	"fmt"
	"os"
	"strings"
)

func (b *bench) capturing() {
	for _, workload := range []string{"ascii", "sgr"} {
		b.race(race{
			work: "`ptycap -- cat`", workload: workload, rounds: 21, target: 1,
			agree: equal,
			ours:  b.ours(noInput, "ptycap", "--", "cat", workload),
			peers: []runner{b.process("script", noInput, "script", "-qc", "cat "+workload, os.DevNull)},
		})
	}
}

// piping gives unbuffer -p less than a terminal buffers, because with more it can block for ever. Its
// output is not compared, because it stops when its stdin ends, and drops what the program has yet to write.
func (b *bench) piping() {
	text := strings.Repeat("a line of a build's log, of a usual length\n", 80)
	lines := b.write("lines", text)
	b.race(race{
		work: "`ptycap --pipe -- cat`, 80 lines on stdin", rounds: 101, target: 1,
		agree: func(ours, _ string) bool { return ours == text },
		ours:  b.ours(lines, "ptycap", "--pipe", "--", "cat"),
		peers: []runner{b.process("unbuffer -p", lines, "unbuffer", "-p", "cat")},
	})
	b.race(race{
		work: "`ptycap --pipe -- cat FILE`", workload: "ascii", rounds: 7, target: 1,
		agree: equal,
		ours:  b.ours(noInput, "ptycap", "--pipe", "--", "cat", "ascii"),
		peers: []runner{b.process("unbuffer", noInput, "unbuffer", "cat", "ascii")},
	})
}

// expectScript has a number of rounds with the Python that is its argument.
const expectScript = `
	set stty_init "rows 40 cols 120"
	set env(TERM) xterm-256color
	spawn -noecho [lindex $argv 0] -q
	for {set i 0} {$i < %d} {incr i} { expect ">>> "; send "$i*7\r" }
	expect ">>> "
	send "\004"
	expect eof`

// python returns the interpreter itself, because a version manager's shim would take longer than the work.
func (b *bench) python() string {
	return b.output(noInput, "python3", "-c", "import sys; print(sys.executable, end='')")
}

// typing compares two steps that type key by key with expect, which writes the text and Enter at once.
func (b *bench) typing() {
	const sums = 200
	python := b.python()
	theirScript := b.write("steps.exp", fmt.Sprintf(expectScript, sums))
	for _, step := range []struct{ name, text string }{{"send", `"%d*7\r"`}, {"line", "%d*7"}} {
		var script strings.Builder
		for i := range sums {
			fmt.Fprintf(&script, "expect >>>\n%s %s\n", step.name, fmt.Sprintf(step.text, i))
		}
		script.WriteString("expect >>>\nkey Ctrl+D\n")
		b.race(race{
			work: "200 rounds with the Python REPL, `--" + step.name + "`", rounds: 31, target: 1.25,
			agree: equal,
			ours:  b.ours(noInput, "ptycap", "--script", b.write("steps", script.String()), "--", python, "-q"),
			peers: []runner{b.process("expect", noInput, "expect", theirScript, python)},
		})
	}
}
