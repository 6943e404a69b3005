package main

import (
	"fmt"
	"slices"
	"strings"
)

// expectCommands sends each line of stdin to the program that its arguments name, and prints what it answers.
const expectCommands = `
	log_user 0
	expect "READY> "
	while {[gets stdin line] >= 0} {
		send -- "$line\r"
		expect -re {\x1b\[\?2004l\r(.*)\x1b\[\?2004hREADY> $}
		puts -nonewline [string map {\r {}} $expect_out(1,string)]
	}
	send "\004"
	expect eof`

const largeOutput = "yes 'a line of a log, which goes on for a usual while' | head -c 1000000000"

func shortCommands(count int) string {
	var commands strings.Builder
	for i := range count {
		fmt.Fprintf(&commands, "echo $((%d*7))\n", i)
	}
	return commands.String()
}

// commands times ptyrepl, and measures its memory.
func (b *bench) commands() {
	input := b.write("commands", shortCommands(1000))
	script := b.write("commands.exp", fmt.Sprintf(expectStart, answerTimeout.Seconds())+expectCommands)
	b.race(race{
		work: "`ptyrepl`, 1,000 short commands in bash", rounds: 9, target: 3,
		agree: equal,
		ours:  b.ours(input, slices.Concat([]string{"ptyrepl", "--"}, bash)...),
		peers: []runner{b.process("expect", input, slices.Concat([]string{"expect", "--", script}, bash)...)},
	})
	b.replMemory("10,000 commands", shortCommands(10_000))
	b.replMemory("one command with 1 GB of lines", largeOutput+"\n")
}

func (b *bench) replMemory(name, commands string) {
	const mostMegabytes = 50
	work := "`ptyrepl`, " + name
	if !b.wants(work) {
		return
	}
	args := slices.Concat([]string{"time", "-f", "%M", "-o", "repl.kb", "ptyrepl", "--timeout", "0", "--"}, bash)
	took := b.medians(1, b.ours(b.write("commands", commands), args...))[0]
	megabytes := float64(b.numberAfter("", "repl.kb")) / 1000
	b.print(row{
		work:   work,
		ours:   fmt.Sprintf("%s, %.0f MB", millis(took), megabytes),
		aim:    fmt.Sprintf("under %d MB", mostMegabytes),
		aimMet: megabytes < mostMegabytes,
	})
}
