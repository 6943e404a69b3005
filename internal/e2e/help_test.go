package e2e

import (
	"os"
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
