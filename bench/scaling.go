package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// scaling gives each tool an input, and then ten copies of it.
func (b *bench) scaling() {
	b.scale("vtrender", b.log)
	b.scale("stripansi", b.log)
	b.scale("prefixdelta", b.scrollingTexts)
	b.scale("claudeparse -z --follow", b.claudeScreens)
	b.scale("ptycap -z -q -- cat", b.log)
}

func (b *bench) log() string { return b.output(b.workload("sgr"), "cat") }

// scrollingTexts returns 5,000 screens of a log, each one line further on.
func (b *bench) scrollingTexts() string {
	var texts strings.Builder
	lines := strings.SplitAfter(b.output(b.workload("ascii"), "head", "-n", "5040"), "\n")
	for i := range len(lines) - 40 {
		texts.WriteString(strings.Join(lines[i:i+40], "") + "\x00")
	}
	return texts.String()
}

func (b *bench) claudeScreens() string {
	recording := filepath.Join(b.root, "testdata/claude/corpus/2.1.358-inline-markup/raw.bin")
	return strings.Repeat(b.output(recording, "vtrender", "-z", "--format", "ansi"), 1000)
}

func (b *bench) scale(command string, makeInput func() string) {
	const (
		maxTime = 11
		// The collector lets a heap swing between one and two times what is live.
		maxMemory = 1.5
	)
	work := "ten times the data, `" + command + "`"
	if !b.wants(work) {
		return
	}
	// Each run leaves its peak memory, by GNU time, in the file NAME.kb.
	measured := func(name, input string) runner {
		args := append([]string{"time", "-f", "%M", "-o", name + ".kb"}, strings.Fields(command)...)
		return b.ours(noInput, append(args, b.write(name, input))...)
	}
	input := makeInput()
	tenfold := strings.Repeat(input, 10)
	runners := []runner{measured("small", input), measured("large", tenfold)}
	if b.base != nil {
		runners = append(runners, b.onBase(measured("large-base", tenfold)))
	}
	times := b.medians(5, runners...)
	small := float64(b.numberAfter("", "small.kb")) / 1000
	large := float64(b.numberAfter("", "large.kb")) / 1000
	ratio := float64(times[1]) / float64(times[0])
	result := row{
		work:    work,
		ours:    fmt.Sprintf("%s, %.0f MB", millis(times[1]), large),
		against: fmt.Sprintf("once, %s, %.0f MB", millis(times[0]), small),
		ratio:   fmt.Sprintf("%.1f×", ratio),
		aim:     "at most 11× the time, in the same memory",
		aimMet:  ratio <= maxTime && large <= small*maxMemory,
	}
	if b.base != nil {
		result.compareWithBase(times[1], times[2])
	}
	b.print(result)
}
