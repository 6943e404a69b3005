//go:build live

package e2e

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

// race takes turns between the ways to ask, and prints "NAME START END" for each.
// In the runs that are named lag, each read of the terminal is printed first, with its time.
const race = `
	export LC_NUMERIC=C
	prompt='What is six times seven?'
	session=11111111-2222-4333-8444-555555555555
	timed() { local start=$EPOCHREALTIME; eval "$2" >answer; local end=$EPOCHREALTIME; grep -q 42 answer; wait; echo "$1 $start $end"; }
	stamp='import os, time
for data in iter(lambda: os.read(0, 1 << 16), b""): print("read", time.time(), data.hex())'
	mkfifo raw
	claude -p "$prompt" >/dev/null </dev/null
	for _ in {1..9}; do
		timed print 'claude -p "$prompt" </dev/null'
		timed pipe 'claude-pipe "$prompt"'
		timed plain 'ptycap -- claude "$prompt" | vtrender --rows 40 --cols 120 | claudeparse'
		timed bare 'ptycap --until "is 42" -- claude "$prompt" | vtrender'
		python3 -c "$stamp" <raw &
		timed lag 'claude-pipe --raw raw "$prompt"'
	done
	timed recipe 'ptycap --warmup 4s --send "$prompt" --key Enter --step-delay 600ms --idle 4s --timeout 60s -- claude | vtrender | claudeparse'`

// followUps continues race, on a release that takes follow-up prompts.
const followUps = `
	claude -p --session-id $session "$prompt" >/dev/null </dev/null
	claude-pipe --keep chat "$prompt" >/dev/null
	for _ in {1..9}; do
		timed resume 'claude -p --resume $session "$prompt" </dev/null'
		timed keep 'claude-pipe --keep chat "$prompt"'
	done` + endChat

// targets are the most time that each way may take, as a multiple of its peer's.
var targets = []struct {
	name, peer string
	what, unit string
	most       float64
}{
	{"pipe", "print", "claude-pipe over claude -p", "x-claude-p", 2},
	{"plain", "print", "the plain pipeline over claude -p", "x-claude-p-plain-pipeline", 2},
	{"keep", "resume", "a --keep follow-up over claude -p --resume", "x-claude-p-resume", 0.7},
}

// BenchmarkLive reports the medians that docs/performance.md has. It logs each
// beside its target, which is set for the first release, and does not fail on a miss.
func BenchmarkLive(b *testing.B) {
	for _, release := range releases {
		b.Run(release, func(b *testing.B) {
			script := race
			if slices.Contains(hooked, release) {
				script += followUps
			}
			out, _ := live(b, release, shortAnswer, script)
			seconds := raceTimes(out)
			median := func(name string) float64 { return slices.Sorted(slices.Values(seconds[name]))[len(seconds[name])/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median("pipe"), "s-claude-pipe")
			for _, target := range targets {
				if len(seconds[target.name]) == 0 {
					continue
				}
				ours, theirs := median(target.name), median(target.peer)
				b.ReportMetric(ours/theirs, target.unit)
				b.Logf("%s: %.2f s / %.2f s = %.2f× (target: at most %g× on %s)", target.what, ours, theirs, ours/theirs, target.most, releases[0])
			}
			b.ReportMetric(median("bare")/median("print"), "x-claude-p-with-no-parsing")
			b.ReportMetric(median("pipe")/median("recipe"), "x-recipe")
			b.ReportMetric(median("lag")*1000, "ms-after-last-frame")
		})
	}
}

// raceTimes counts a lag from the first read after which the screen is complete.
func raceTimes(out string) map[string][]float64 {
	seconds, completed := map[string][]float64{}, 0.0
	blank := term.Options{Size: screen.Size{Rows: screen.DefaultRows, Cols: 1000}}
	terminal := term.New(blank)
	for line := range strings.Lines(out) {
		var name, last string
		var start, end float64
		must(fmt.Sscan(line, &name, &start, &last))
		if name == "read" {
			terminal.Write(must(hex.DecodeString(last)))
			if completed == 0 && !claude.Parse([]byte(render.Text(terminal.Screen()))).Report(claude.Options{}).IsError {
				completed = start
			}
			continue
		}
		must(fmt.Sscan(last, &end))
		if name == "lag" {
			start = completed
			completed = 0
			terminal = term.New(blank)
		}
		seconds[name] = append(seconds[name], end-start)
	}
	return seconds
}
