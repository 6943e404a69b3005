package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const (
	inputRounds = 5
	longLine    = 60 // characters

	// rowsFile has the lines row-0001- to row-0500-.
	rowsFile = "rows"
)

// input times typing at real programs, from the first prompt to the last answer.
// Each row's name starts with "input", and no other row's has that word.
func (b *bench) input() {
	var rows strings.Builder
	for i := range 500 {
		fmt.Fprintf(&rows, "row-%04d-\n", i+1)
	}
	b.write(rowsFile, rows.String())

	b.longCommands()
	b.singleLines()
	b.macmodelInput()
}

var bash = []string{"env", "PS1=READY> ", "bash", "--norc", "-i"}

const bashSum = "echo $((%d+1))zz"

func (b *bench) longCommands() {
	for _, repl := range []struct {
		name    string
		program []string
		prompt  string
		sum     string // ends in an open comment
	}{
		{"bash", bash, "READY>", bashSum + " #"},
		{"Python", []string{b.python(), "-q"}, ">>>", `print(%d+1,end='zz\n') #`},
		{"sqlite3", []string{"sqlite3"}, "sqlite>", "select (%d+1)||'zz'; --"},
	} {
		talk := dialogue{repl.program, repl.prompt, sums(50, lengthen(repl.sum))}
		b.raceInput("50 long commands in "+repl.name, 4, talk, b.byExpect)
	}
}

func (b *bench) singleLines() {
	colonLine := sums(1, lengthen(`:echo (%d+1).'zz' | "`))
	b.raceInput("a `:` line in vim", 2, b.inEditor("vim", colonLine), b.byTmux)
	b.raceInput("a `:` line in Neovim", 2, b.inEditor("nvim", colonLine), b.byTmux)

	// The query matches nothing, so fzf prints only the query.
	fzf := []string{"sh", "-c", "echo picked=$(fzf --print-query <" + rowsFile + "); read -r _"}
	query := strings.Repeat("x", longLine)
	b.raceInput("a line in fzf", 10, dialogue{fzf, "500/500", ask(query, "picked="+query)}, b.byTmux)

	greeting := ask(lengthen("hello"), fmt.Sprintf("got1:%d;", longLine))
	tea := []string{filepath.Join(b.peers, "tea")}
	b.raceInput("a line in Bubble Tea", 20, dialogue{tea, "READY", greeting}, b.byTmux)

	// The target is what typing key by key takes.
	ink := []string{"node", filepath.Join(b.peers, "ink/input.mjs")}
	b.raceInput("a line in Ink", 12, dialogue{ink, "READY", greeting}, b.byTmux)
}

func (b *bench) macmodelInput() {
	commands := sums(10, bashSum)
	b.raceMacmodel("ten commands in bash", dialogue{bash, "READY>", commands})

	const remote = "ten commands in bash behind ssh"
	if b.wants(macmodelWork(remote)) {
		b.withSSH(func(ssh []string) {
			program := slices.Concat(ssh, []string{"PS1='READY> ' bash --norc -i"})
			b.raceMacmodel(remote, dialogue{program, "READY>", commands})
		})
	}

	arrows := slices.Repeat([]step{{pressKey, "Down"}}, 20)
	inVim := slices.Concat(arrows, []step{{typeText, "Q"}, {waitFor, "pos=21;"}})
	b.raceMacmodel("20 arrows in vim", b.inEditor("vim", inVim))
	inLess := slices.Concat(arrows, []step{{waitFor, "row-0059-"}})
	b.raceMacmodel("20 arrows in less", dialogue{[]string{"less", rowsFile}, "row-0039-", inLess})
}

// inEditor opens rowsFile in vim or Neovim, where Q shows the cursor's line, as in "pos=21;".
func (b *bench) inEditor(editor string, steps []step) dialogue {
	program := []string{
		"env", "HOME=" + b.dir, // Neovim would make the missing home, and others would keep a history there
		editor, "--clean", "-n", "-i", "NONE",
		"-c", "nmap Q :echo 'pos='.line('.').';'<CR>",
		rowsFile,
	}
	return dialogue{program, "row-0001-", steps}
}

// sums asks for 1000+1, 1001+1 and so on. The command prints the sum and then "zz", which its echo does not hold.
func sums(count int, command string) (steps []step) {
	for i := range count {
		number := 1000 + i
		steps = append(steps, ask(fmt.Sprintf(command, number), fmt.Sprintf("%dzz", number+1))...)
	}
	return steps
}

// lengthen adds words to a line until it has longLine characters, with four digits in place of any %d.
func lengthen(line string) string {
	const words = " the quick brown fox jumps over the lazy dog and runs far away"
	typed := strings.ReplaceAll(line, "%d", "1000")
	return line + words[:longLine-len(typed)-1] + "x" // never a space at the end, which no echo shows
}

func (b *bench) raceInput(work string, target float64, talk dialogue, peer func(dialogue) runner) {
	b.race(race{
		work: "input, " + work, rounds: inputRounds, target: target,
		agree: bothAnswered,
		ours:  b.byPtycap(func() string { return "ptycap" }, talk),
		peers: []runner{peer(talk)},
	})
}

func macmodelWork(work string) string { return "input, `macmodel`, " + work }

func (b *bench) raceMacmodel(work string, talk dialogue) {
	b.race(race{
		work: macmodelWork(work), rounds: inputRounds, target: 2,
		withoutBase: b.base != nil && !isProgram(b.base.macmodel()),
		agree:       bothAnswered,
		ours:        b.byPtycap(func() string { return b.inUse.macmodel() }, talk),
		peers:       []runner{b.byTmux(talk)},
	})
}

// bothAnswered has nothing to compare, because each run of a dialogue fails if an answer is missing.
func bothAnswered(string, string) bool { return true }
