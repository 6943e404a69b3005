package main

// endings times the waits that a blocked program cuts short. Each row compares two runs of ptycap.
func (b *bench) endings() {
	list := b.write("list", shortCommands(100))
	b.race(race{
		work: "endings, `ptycap -- less FILE`", rounds: 3, target: 0.35, withoutBase: true,
		agree: equal,
		ours:  b.ours(noInput, "ptycap", "-q", "--", "less", list),
		peers: []runner{b.process("the same with `--idle 4s`", noInput, "ptycap", "-q", "--idle", "4s", "--", "less", list)},
	})
	firstLine := func(name, prompt string) runner {
		return b.process(name, noInput, "ptycap", "--env", "PS1="+prompt, "--line", "exit", "--", "bash", "--norc")
	}
	b.race(race{
		work: "endings, a first line at an empty prompt", rounds: 21, target: 3, withoutBase: true,
		agree: unrelated,
		ours:  firstLine("ours", ""),
		peers: []runner{firstLine("the same at a visible prompt", "$ ")},
	})
}
