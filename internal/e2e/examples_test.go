package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

// These tests run the examples of the help and of the manual. recipes_test.go and testing_page_test.go run those of two more pages.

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

func TestTroubleshootingExamples(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "vim", "htop", "jq")
	const page = "docs/troubleshooting.md"
	scripts := codeBlocks(t, page, "sh")
	sh := newShell(t)

	// The delay of the first key depends on the machine, but the delay after Escape does not.
	_, afterEscape, _ := strings.Cut(strings.Split(codeBlocks(t, page, "text")[0], "\n")[1], " ms")
	if delayed := sh.run(scripts[0]); !strings.Contains(delayed, afterEscape) {
		t.Errorf("the delayed inputs lack %q:\n%s", afterEscape, delayed)
	}
	slowest := regexp.MustCompile("`(jq -s .*)`").FindSubmatch(fixture.Read(t, fixture.Root, page))[1]
	sh.prints(string(slowest)+" | jq length", "3\n")

	// htop wakes on a timer, so what the program is doing varies.
	want, _, _ := strings.Cut(codeBlocks(t, page, "json")[0], `"program"`)
	if failed := sh.run("set +e\n" + scripts[1]); !strings.HasPrefix(failed, want) {
		t.Errorf("the failed step is\n%s", failed)
	}
}

func TestInstallAsTheREADMESays(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "make")
	sh := newShell(t)
	install := regexp.MustCompile(`(?m)^make install [^#]*`).FindString(codeBlocks(t, "README.md", "sh")[0])
	// Without a go command, make installs the binaries that are already in bin.
	sh.run("ln -s '" + fixture.Root + "'/{Makefile,cmd,internal,man} .; ln -s '" + binDir + "' bin\n" + install + " GO=no-go")
	sh.prints("cd ~/.local; printf '\\033[1mhi' | bin/stripansi; test -s share/man/man1/ptycap.1 -a -s share/zsh/site-functions/_ptyctl", "hi")
}

func TestTheSkillIsInstalledAsTheREADMESays(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run("ln -s '" + filepath.Join(fixture.Root, "skills") + "' skills\n" + codeBlocks(t, "README.md", "sh")[2])
	sh.prints("cd ~; ls .claude/skills/*/SKILL.md .claude/agents .agents/skills/*/SKILL.md .gemini/agents | grep -c '[.]md$'", "4\n")
}

func TestTheMemoryExample(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "python3", "/usr/bin/time")
	sh := newShell(t)
	oneMegabyte := strings.Replace(codeBlocks(t, "docs/performance.md", "sh")[1], "sgr 1000", "sgr 1", 1)
	sh.run("ln -s '" + filepath.Join(fixture.Root, "bench") + "' bench; ln -s '" + binDir + "' bin")
	if peak := sh.run("exec 2>&1\n" + oneMegabyte); !regexp.MustCompile(`^\d+ kB\n$`).MatchString(peak) {
		t.Errorf("the example prints %q", peak)
	}
}
