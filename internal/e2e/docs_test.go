package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

// allHelp returns the help of a tool, and of each command that it lists.
func allHelp(sh shell, tool string) string {
	help := sh.run(tool + " --help")
	if _, commands, ok := strings.Cut(help, "\nCommands:\n"); ok {
		commands, _, _ = strings.Cut(commands, "\n\n")
		for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+(?: [a-z]+)?)  `).FindAllStringSubmatch(commands, -1) {
			help += sh.run(tool + " " + command[1] + " --help")
		}
	}
	return help
}

func TestEveryFlagIsInItsManPage(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	flagLine := regexp.MustCompile(`(?m)^ +(?:(-[a-z]), )?(--[a-z-]+)`)
	for _, entry := range must(os.ReadDir(binDir)) {
		tool := entry.Name()
		page := regexp.MustCompile(`\\f.|\\`).ReplaceAllString(string(fixture.Read(t, fixture.Root, "man", tool+".1")), "")
		help := allHelp(sh, tool)
		flags := flagLine.FindAllStringSubmatch(help, -1)
		if len(flags) < 3 || !strings.Contains(help, "\nExamples:\n") || !strings.Contains(page, ".SH EXAMPLES") {
			t.Errorf("%s lacks flags or examples", tool)
		}
		for _, names := range flags {
			for _, name := range names[1:] {
				if name != "" && !regexp.MustCompile(`[^\w-]`+name+`[^\w-]`).MatchString(page) {
					t.Errorf("man/%s.1 lacks %s", tool, name)
				}
			}
		}
		if version := sh.run(tool + " --version"); !regexp.MustCompile(`^` + tool + ` \d+\.\d+\.\d+\n$`).MatchString(version) {
			t.Errorf("%s --version prints %q", tool, version)
		}
	}
}

func TestShortHelpFitsOnAScreen(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	commands := []string{"ptyctl run", "ptyctl do", "ptyctl wait"}
	for _, entry := range must(os.ReadDir(binDir)) {
		commands = append(commands, entry.Name())
	}
	for _, command := range commands {
		if lines := strings.Count(sh.run(command+" -h"), "\n"); lines > 45 {
			t.Errorf("%s -h has %d lines", command, lines)
		}
	}
}

// helpExampleFiles makes the files that the examples in the help read.
const helpExampleFiles = `
printf 'all:\n\t@echo built\n' >Makefile
printf '10%%\r100%%\n' | tee build.log >download.log
echo one >before.txt; printf 'one\ntwo\n' >after.txt
echo 'select 42;' >queries.sql
printf '{"version":2,"width":9,"height":2}\n[1,"o","one"]\n[4,"o","two"]\n' >demo.cast
`

func TestHelpExamplesRun(t *testing.T) {
	t.Parallel()
	// These need an account, a remote host or the user's program, or never end.
	cannotRun := regexp.MustCompile(`(?m)^.*(claude|ssh |\./app|tail -f).*\n`)
	for _, tool := range []string{"ptycap", "ptyrepl", "ptyctl", "vtrender", "stripansi", "prefixdelta"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t)
			_, examples, _ := strings.Cut(sh.run(tool+" --help"), "\nExamples:\n")
			examples = cannotRun.ReplaceAllString(examples, "")
			fixture.Need(t, regexp.MustCompile(`\b(python3|jq|htop|top|make|sqlite3)\b`).FindAllString(examples, -1)...)
			if sh.run(helpExampleFiles+examples) == "" {
				t.Errorf("these examples print nothing:\n%s", examples)
			}
		})
	}
}

// codeBlocks returns the fenced blocks of one language in a Markdown file.
func codeBlocks(t *testing.T, file, language string) (blocks []string) {
	t.Helper()
	for _, block := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllSubmatch(fixture.Read(t, fixture.Root, file), -1) {
		blocks = append(blocks, string(block[1]))
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block", file, language)
	}
	return blocks
}

// A console block has commands after "$ ", each followed by its stdout.
func TestExamplesPrintWhatTheyShow(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"README.md", "docs/recipes.md", "docs/terminal.md"} {
		for _, block := range codeBlocks(t, file, "console") {
			t.Run(file, func(t *testing.T) {
				t.Parallel()
				fixture.Need(t, regexp.MustCompile(`\b(python3|jq|vim|dialog|fzf|sqlite3)\b`).FindAllString(block, -1)...)
				checkConsole(newShell(t), block)
			})
		}
	}
}

func checkConsole(sh shell, block string) {
	sh.t.Helper()
	example := regexp.MustCompile(`(?s)^((?:[^\n]*[\\|]\n)*[^\n]*)\n(.*)$`)
	for _, text := range regexp.MustCompile(`(?m)^\$ `).Split(block, -1)[1:] {
		parts := example.FindStringSubmatch(text)
		sh.prints("export REPLAY=2.1.358-short; "+parts[1], parts[2])
	}
}

func TestDemo(t *testing.T) {
	t.Parallel()
	got := newShell(t).run("'" + filepath.Join(fixture.Root, "scripts/demo.sh") + "' 2>&1")
	for _, want := range []string{
		"REPLAYED RECORDING",
		`"state":"complete"`,
		`"result":"It printed three numbers."`,
		`{"input":"echo \"$answer\"","output":"42\n"}`,
		`"output":"this is a terminal\n"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the demo lacks %s in\n%s", want, got)
		}
	}
	if strings.Contains(got, "ptycap: ") {
		t.Errorf("the capture did not end by the reported status:\n%s", got)
	}
}

func TestSkillCommandsWork(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "vim")
	sh := newShell(t)
	out := sh.run(strings.Join(codeBlocks(t, "skills/tui-testing/SKILL.md", "sh"), ""))
	if saved := fixture.Read(t, sh.dir, "note.txt"); string(saved) != "Hello\n" || !strings.Contains(out, "-- INSERT --") {
		t.Errorf("the file holds %q, after\n%s", saved, out)
	}
	if left := sh.run("ptyctl sessions"); left != "" {
		t.Errorf("this is left open: %s", left)
	}
}

func TestCompletions(t *testing.T) {
	t.Parallel()
	for shell, script := range map[string]string{
		"bash": `ptyctl --completion bash >c; . ./c; COMP_WORDS=(ptyctl wait --stab); COMP_CWORD=2; _ptyctl ptyctl --stab wait; echo "${COMPREPLY[@]}"`,
		"fish": `ptyctl --completion fish >c; fish --no-config -c 'source c; complete -C "ptyctl wait --stab"'`,
		"zsh": `ptyctl --completion zsh >_ptyctl; ptycap --env 'PS1=> ' --expect '>' --line 'fpath+=($PWD); autoload compinit; compinit -u -D' \
			--expect '>' --send 'ptyctl wait --stab' --key Tab --until --stable -- zsh -f | vtrender`,
		"zsh, sourced": `ptyctl --completion zsh >c; ptycap --env 'PS1=> ' --expect '>' --line 'autoload compinit; compinit -u -D; . ./c' \
			--expect '>' --send 'ptyctl -s x wait --stab' --key Tab --until --stable -- zsh -f | vtrender`,
	} {
		t.Run(shell, func(t *testing.T) {
			program, _, _ := strings.Cut(shell, ",")
			fixture.Need(t, program)
			if got := newShell(t).run(script); !strings.Contains(got, "--stable") {
				t.Errorf("--stab is completed to %q", got)
			}
		})
	}
}
