package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// workload returns a file of the peers' terminal output.
func (b *bench) workload(name string) string {
	if _, err := os.Stat(name); err != nil {
		b.write(name, b.output("", "python3", b.workloads, name, strconv.Itoa(*megabytes)))
	}
	return name
}

func (b *bench) write(name, content string) string {
	b.fail(os.WriteFile(name, []byte(content), 0o600))
	return name
}

// raceOn makes the workload only if the race is wanted.
func (b *bench) raceOn(workload string, r race) {
	if r.work += ", " + workload; b.wants(r.work) {
		b.workload(workload)
		b.race(r)
	}
}

func (b *bench) rendering() {
	for _, name := range []string{"ascii", "sgr", "unicode", "tui", "ink"} {
		peers := []runner{
			b.process("Ghostty", name, "render-ghostty", "40", "120"),
			b.process("libvterm", name, "render-vterm", "40", "120"),
			b.process("xterm.js", name, "render-xterm", "40", "120"),
			b.process("tmux", name, "render-tmux", "40", "120"),
		}
		screen := b.process("", name, "vtrender", "--screen")
		if name == "tui" || name == "ink" {
			b.raceOn(name, race{"`vtrender --screen`", 5, 1.5, equal, screen, []runner{b.process("bare vt10x", name, "barevt10x")}})
		} else {
			b.raceOn(name, race{"`vtrender --screen`", 5, 2, equal, screen, peers})
		}
		b.raceOn(name, race{"`vtrender`", 5, 2.5, strings.HasSuffix, b.process("", name, "vtrender"), peers})
	}
}

// snapshots times a series of wide screens against the release that made a new grid for each.
func (b *bench) snapshots(root string) {
	const count, rows, cols, release = 500, 40, 1000, "7d6ae2b"
	const work = "`vtrender -z`, 500 snapshots of 40×1000, "
	if !b.wants(work+"scrolling") && !b.wants(work+"typing") {
		return
	}
	const build = `mkdir old && git -C "$1" archive "$2" | tar -xC old && cd old && go build -buildvcs=false -o vtrender ./cmd/vtrender`
	b.output("", "env", "HOME="+b.home, "sh", "-c", build, "sh", root, release)
	log := strings.Split(b.output(b.workload("sgr"), "head", "-n", strconv.Itoa(count+rows)), "\r\n")
	if b.err != nil {
		return
	}
	rule := strings.Repeat("─", cols)
	for _, c := range []struct {
		name   string
		screen func(i int) []string
	}{
		{"scrolling", func(i int) []string { return log[i : i+rows] }},
		{"typing", func(i int) []string { return append(log[:rows-3:rows-3], rule, "> "+strings.Repeat("x", i), rule) }},
	} {
		var series strings.Builder
		for i := range count {
			fmt.Fprintf(&series, "\x1b[8;%d;%dt\x1b[H\x1b[2J%s\x00", rows, cols, strings.Join(c.screen(i), "\r\n"))
		}
		file := b.write(c.name, series.String())
		old := b.process("release 0.1.0", file, "old/vtrender", "-z")
		b.race(race{work + c.name, 11, 4, equal, b.process("", file, "vtrender", "-z"), []runner{old}})
	}
}

func (b *bench) stripping() {
	butForCR := func(ours, theirs string) bool {
		return strings.ReplaceAll(ours, "\r", "") == strings.ReplaceAll(theirs, "\r", "")
	}
	for _, name := range []string{"ascii", "sgr"} {
		ours := b.process("", name, "stripansi")
		target := map[string]float64{"ascii": 3, "sgr": 4}[name]
		b.raceOn(name, race{"`stripansi`", 21, target, butForCR, ours, []runner{
			b.process("ansi2txt", name, "ansi2txt"), b.process("sed", name, "env", "LC_ALL=C", "sed", `s/\x1b\[[0-9;]*[a-zA-Z]//g`),
		}})
		b.raceOn(name, race{"`stripansi`", 21, 0, unrelated, ours, []runner{b.process("cat", name, "cat")}})
	}
}

func (b *bench) capturing() {
	for _, name := range []string{"ascii", "sgr"} {
		b.raceOn(name, race{"`ptycap -- cat`", 21, 1, equal, b.process("", "", "ptycap", "--", "cat", name), []runner{
			b.process("script", "", "script", "-qc", "cat "+name, os.DevNull),
		}})
	}
	b.piping()

	const rounds = 200
	// A version manager's shim would take longer than the rounds.
	python := b.output("", "python3", "-c", "import sys; print(sys.executable, end='')")
	b.write("steps.exp", fmt.Sprintf(`set stty_init "rows 40 cols 120"; set env(TERM) xterm-256color; spawn -noecho [lindex $argv 0] -q
		for {set i 0} {$i < %d} {incr i} { expect ">>> "; send "$i*7\r" }
		expect ">>> "; send "\004"; expect eof`, rounds))
	// expect writes the text and Enter at once. Both of our steps type key by key.
	for _, step := range [][2]string{{"send", `"%d*7\r"`}, {"line", "%d*7"}} {
		steps := ""
		for i := range rounds {
			steps += "expect >>>\n" + step[0] + " " + fmt.Sprintf(step[1], i) + "\n"
		}
		ours := b.process("", "", "ptycap", "--script", b.write("steps", steps+"expect >>>\nkey Ctrl+D\n"), "--", python, "-q")
		b.race(race{"200 rounds with the Python REPL, `--" + step[0] + "`", 31, 0.8, equal, ours, []runner{b.process("expect", "", "expect", "steps.exp", python)}})
	}
}

// piping gives unbuffer -p less than a terminal buffers, because with more it can block for ever. Its
// output is not compared, because it stops when its stdin ends, and drops what the program has yet to write.
func (b *bench) piping() {
	text := strings.Repeat("a line of a build's log, of a usual length\n", 80)
	lines := b.write("lines", text)
	isWhole := func(ours, _ string) bool { return ours == text }
	b.race(race{"`ptycap --pipe -- cat`, 80 lines on stdin", 101, 1, isWhole, b.process("", lines, "ptycap", "--pipe", "--", "cat"), []runner{
		b.process("unbuffer -p", lines, "unbuffer", "-p", "cat"),
	}})
	b.raceOn("ascii", race{"`ptycap --pipe -- cat FILE`", 7, 1, equal, b.process("", "", "ptycap", "--pipe", "--", "cat", "ascii"), []runner{
		b.process("unbuffer", "", "unbuffer", "cat", "ascii"),
	}})
}

func (b *bench) starting() {
	for _, tool := range []string{"vtrender", "stripansi", "prefixdelta", "claudeparse"} {
		ours := b.process("", "", tool)
		if tool == "claudeparse" { // empty input is no answer, so its status is 1
			ours.run = func(io.Writer) { _ = exec.Command(tool).Run() }
		}
		b.race(race{"start-up of `" + tool + "`", 501, 1 / 1.5, unrelated, ours, []runner{b.process("an empty kong program", "", "emptykong")}})
	}
}
