package main

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

func (b *bench) rendering() {
	for _, workload := range []string{"ascii", "sgr", "unicode", "tui", "ink"} {
		peers := []runner{
			b.process("Ghostty", workload, "render-ghostty", "40", "120"),
			b.process("libvterm", workload, "render-vterm", "40", "120"),
			b.process("xterm.js", workload, "render-xterm", "40", "120"),
			b.process("tmux", workload, "render-tmux", "40", "120"),
		}
		b.race(race{
			work: "`vtrender`", workload: workload, rounds: 5, target: 0.4,
			agree: strings.HasSuffix, // ours has the scrollback too
			ours:  b.ours(workload, "vtrender"),
			peers: peers,
		})
		b.race(race{
			work: "`vtrender --screen`", workload: workload, rounds: 5, target: 0.5,
			agree: equal,
			ours:  b.ours(workload, "vtrender", "--screen"),
			peers: peers,
		})
		if repaints := workload == "tui" || workload == "ink"; !repaints {
			continue
		}
		b.race(race{
			work: "`vtrender --screen`", workload: workload, rounds: 5, target: 0.67,
			agree: equal,
			ours:  b.ours(workload, "vtrender", "--screen"),
			peers: []runner{b.process("bare vt10x", workload, "barevt10x")},
		})
	}
}

// snapshots times a series of wide screens against a new vt10x for each.
func (b *bench) snapshots() {
	const (
		work  = "`vtrender -z`, 500 snapshots of 40×1000, "
		count = 500
		rows  = 40
		cols  = 1000
	)
	rule := strings.Repeat("─", cols)
	for _, kind := range []string{"scrolling", "typing"} {
		if !b.wants(work + kind) {
			continue
		}
		log := strings.Split(b.output(b.workload("sgr"), "head", "-n", strconv.Itoa(count+rows)), "\r\n")
		if b.err != nil {
			return
		}
		var series strings.Builder
		for i := range count {
			shown := log[i : i+rows]
			if kind == "typing" {
				shown = slices.Concat(log[:rows-3], []string{rule, "> " + strings.Repeat("x", i), rule})
			}
			fmt.Fprintf(&series, "\x1b[8;%d;%dt\x1b[H\x1b[2J%s\x00", rows, cols, strings.Join(shown, "\r\n"))
		}
		file := b.write(kind, series.String())
		b.race(race{
			work: work + kind, rounds: 11, target: 0.25,
			agree: equal,
			ours:  b.ours(file, "vtrender", "-z"),
			peers: []runner{b.process("bare vt10x", file, "barevt10x", "-z", "-cols", strconv.Itoa(cols))},
		})
	}
}

func (b *bench) stripping() {
	equalButForCR := func(ours, theirs string) bool {
		return strings.ReplaceAll(ours, "\r", "") == strings.ReplaceAll(theirs, "\r", "")
	}
	targets := map[string]float64{"ascii": 0.33, "sgr": 0.25}
	for _, workload := range []string{"ascii", "sgr"} {
		b.race(race{
			work: "`stripansi`", workload: workload, rounds: 21, target: targets[workload],
			agree: equalButForCR,
			ours:  b.ours(workload, "stripansi"),
			peers: []runner{
				b.process("ansi2txt", workload, "ansi2txt"),
				b.process("sed", workload, "env", "LC_ALL=C", "sed", `s/\x1b\[[0-9;]*[a-zA-Z]//g`),
			},
		})
		b.race(race{
			work: "`stripansi`", workload: workload, rounds: 21,
			agree: unrelated,
			ours:  b.ours(workload, "stripansi"),
			peers: []runner{b.process("cat", workload, "cat")},
		})
	}
}

func (b *bench) starting() {
	for _, tool := range []string{"vtrender", "stripansi", "prefixdelta", "claudeparse"} {
		ours := b.ours(noInput, tool)
		if tool == "claudeparse" { // empty input is no answer, so its status is 1
			ours.run = func(io.Writer) { _ = exec.Command(tool).Run() }
		}
		b.race(race{
			work: "start-up of `" + tool + "`", rounds: 501, target: 1.5,
			agree: unrelated,
			ours:  ours,
			peers: []runner{b.process("an empty kong program", noInput, "emptykong")},
		})
	}
}
