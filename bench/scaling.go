package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// scaling gives each tool an input, and then ten copies of it.
func (b *bench) scaling(claudeRecording string) {
	const (
		maxTime = 11
		// The collector lets a heap swing between one and two times what is live.
		maxMemory = 1.5
	)
	log := func() string { return b.output(b.workload("sgr"), "cat") }
	windows := func() string { // of a log, each scrolled by one line
		var texts strings.Builder
		lines := strings.SplitAfter(b.output(b.workload("ascii"), "head", "-n", "5040"), "\n")
		for i := range len(lines) - 40 {
			texts.WriteString(strings.Join(lines[i:i+40], "") + "\x00")
		}
		return texts.String()
	}
	screens := func() string {
		return strings.Repeat(b.output(claudeRecording, "vtrender", "-z", "--format", "ansi"), 1000)
	}
	for _, c := range []struct {
		command string
		input   func() string
	}{
		{"vtrender", log}, {"stripansi", log}, {"prefixdelta", windows}, {"claudeparse -z --follow", screens}, {"ptycap -z -q -- cat", log},
	} {
		work := "ten times the input, `" + c.command + "`"
		if !b.wants(work) {
			continue
		}
		var runners []runner
		for copies, input := 1, c.input(); copies <= 10; copies *= 10 {
			file := b.write(fmt.Sprint("input", copies), strings.Repeat(input, copies))
			args := append([]string{"time", "-f", "%M", "-o", fmt.Sprint("memory", copies)}, strings.Fields(c.command)...)
			runners = append(runners, b.process("", "", append(args, file)...))
		}
		times, small, large := b.medians(5, runners...), b.peak("memory1"), b.peak("memory10")
		ratio := float64(times[1]) / float64(times[0])
		b.row(work, fmt.Sprintf("%s, %.0f MB", millis(times[1]), large), fmt.Sprintf("once, %s, %.0f MB", millis(times[0]), small),
			fmt.Sprintf("%.1f× the time", ratio), "11×; the same memory", ratio <= maxTime && large <= small*maxMemory)
	}
}

// peak returns the megabytes that GNU time has noted.
func (b *bench) peak(file string) float64 {
	content, err := os.ReadFile(file)
	b.fail(err)
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(content)), 64)
	b.fail(err)
	return kilobytes / 1000
}
