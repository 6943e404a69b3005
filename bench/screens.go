package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// goldenScreens times a whole test, from the program's start to its end: ten keys, and after each a screen that must be a stored one.
func (b *bench) goldenScreens() {
	const work, screens = "a test of ten keys and ten golden screens in less", 10
	if !b.wants(work) {
		return
	}
	var rows, script strings.Builder
	for i := range 500 {
		fmt.Fprintf(&rows, "line %d of the file\n", i+1)
	}
	program := dialogue{program: []string{"less", b.write("paged", rows.String())}}.command()
	script.WriteString("wait line 39 of\n")
	for i := range screens {
		fmt.Fprintf(&script, "key Space\ncheck page%d.txt\n", i)
	}
	ours := []string{"ptycap", "-q", "--script", b.write("pages", script.String())}
	b.do(slices.Concat(ours, []string{"--update", "--"}, program)...)
	var goldens []string
	for i := range screens {
		goldens = append(goldens, b.output(noInput, "cat", fmt.Sprintf("page%d.txt", i)))
	}
	byTmux := func(io.Writer) {
		socket := fmt.Sprint("tmux", time.Now().UnixNano())
		b.do(append(tmux(socket, "new-session", "-d", "-x", "120", "-y", "40"), program...)...)
		b.pollTmux(socket, "line 39 of")
		for _, golden := range goldens {
			b.do(tmux(socket, "send-keys", "Space")...)
			b.pollTmux(socket, golden)
		}
		b.do(tmux(socket, "kill-server")...)
	}
	b.race(race{
		work: work, rounds: 21, target: 0.5, withoutBase: true,
		agree: unrelated, // each fails unless it sees every screen
		ours:  b.ours(noInput, slices.Concat(ours, []string{"--"}, program)...),
		peers: []runner{{name: "tmux", run: byTmux}},
	})
}
