//go:build live

package e2e

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

const skillFolder = "skills/tui-testing"

// agentBlocks returns the commands under a heading of the skill's page on CLI agents.
func agentBlocks(t *testing.T, heading string) []string {
	t.Helper()
	const page = skillFolder + "/references/agents.md"
	before, section, _ := strings.Cut(string(fixture.Read(t, fixture.Root, page)), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	const fence = "```sh\n"
	return codeBlocks(t, page, "sh")[strings.Count(before, fence):][:strings.Count(section, fence)]
}

func toolCall(name, input string) string {
	return `[{"type":"tool_use","name":"` + name + `","input":` + input + `}]`
}

func TestLiveSkillDrivesAgents(t *testing.T) {
	const (
		paused = `{"text":"One comes first.\n\nTwo follows a pause.","pause":{"after":"first.\n\n","seconds":3}}`
		// The mock is named in the lab's own home, and goes above the table that the skill wrote.
		codexMock = `skill=$(cat "$settings/config.toml")
			{ sed '/^\["projects"/,$d' ~/.codex/config.toml; echo "$skill"; } >"$settings/config.toml"
			`
		next = "echo '<next>'\n"
	)
	for _, c := range []struct{ program, heading, before, afterFirst, touch, dialog string }{
		{"gemini", "Gemini CLI", "", "", `{"command":"touch new.txt"}`, "Allow once"},
		{
			"codex", "Codex", "git init -q; export OPENAI_API_KEY=dummy\n", codexMock,
			`{"command":"touch new.txt","sandbox_permissions":"require_escalated","justification":"May I?"}`, "Yes, proceed",
		},
		{"claude", "Claude Code", "", "", `{"command":"touch new.txt"}`, "1. Yes"},
	} {
		t.Run(c.program, func(t *testing.T) {
			blocks := agentBlocks(t, c.heading)
			n := len(blocks)
			if n < 4 {
				t.Fatalf("%s has %d blocks, and needs a start, a prompt, an approval and an end", c.heading, n)
			}
			start := blocks[0] + c.afterFirst + strings.Join(blocks[1:n-3], "")
			ask, approve, end := blocks[n-3], blocks[n-2], blocks[n-1]
			scenario := `{"replies":[` + paused + `,` + toolCall("Bash", c.touch) + `,"It is there.",{"error":400,"message":"Refused."}]}`
			out, prompts := inLab(t, c.program, scenario,
				c.before+start+next+ask+next+approve+"test -e new.txt\n"+next+ask+end+awaitExits)

			screens := strings.Split(out, "<next>\n")
			for i, wants := range [][]string{1: {"Two follows a pause."}, 2: {c.dialog, "It is there."}, 3: {"Refused."}} {
				for _, want := range wants {
					if !strings.Contains(screens[i], want) {
						t.Errorf("turn %d lacks %q:\n%s", i, want, screens[i])
					}
				}
			}
			if strings.Contains(out, "dummy-key") {
				t.Errorf("the API key is shown:\n%s", out)
			}
			if want := "What is here? Be brief!"; !slices.Contains(prompts, want) {
				t.Errorf("%q is not among %.80q", want, prompts)
			}
		})
	}
}

// skillFiles is a scenario's "files", which makes the lab's project look like a checkout.
func skillFiles(t *testing.T) string {
	t.Helper()
	var files []string
	err := fs.WalkDir(os.DirFS(fixture.Root), skillFolder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, quotedJSON(path)+":"+quotedJSON(string(fixture.Read(t, fixture.Root, path))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return `"files":{` + strings.Join(files, ",") + `}`
}

// In Claude Code and Gemini CLI the mock calls the subagent, which loads the skill. Codex has only the skill.
func TestLiveSkillInstalls(t *testing.T) {
	// install returns the README's commands for one program, which follow a comment that names it.
	install := func(program string) string {
		_, commands, found := strings.Cut(strings.Join(codeBlocks(t, "README.md", "sh"), "\n"), "# "+program)
		if !found {
			t.Fatalf("the README does not say how to install the skill for %s", program)
		}
		commands, _, _ = strings.Cut(commands, "\n\n")
		return "#" + commands + "\n"
	}
	for _, c := range []struct {
		program, script string
		replies         []string
	}{
		{
			"claude", install("Claude Code") + "claude -p Go. >/dev/null; cat ~/.claude/projects/*/*/subagents/*.jsonl",
			[]string{
				toolCall("Agent", `{"subagent_type":"tui_tester","description":"Test","prompt":"Test vim.","run_in_background":false}`),
				toolCall("Skill", `{"skill":"tui-testing"}`), `"Passed."`,
			},
		},
		{
			"gemini", install("Gemini CLI") + "gemini --yolo -p Go. >/dev/null; cat ~/.gemini/tmp/project/chats/*/*.jsonl",
			[]string{
				toolCall("invoke_agent", `{"agent_name":"tui_tester","prompt":"Test vim."}`),
				toolCall("activate_skill", `{"name":"tui-testing"}`), toolCall("complete_task", `{"result":"Passed."}`), `"Passed."`,
			},
		},
		{
			"codex", install("Codex") +
				"codex exec --skip-git-repo-check '$tui-testing Go.'; cat ~/.codex/sessions/*/*/*/*.jsonl",
			[]string{`"Passed."`},
		},
	} {
		t.Run(c.program, func(t *testing.T) {
			transcript, _ := inLab(t, c.program, `{`+skillFiles(t)+`,"replies":[`+strings.Join(c.replies, ",")+`]}`, c.script+awaitExits)
			for _, want := range []string{"# Testing terminal programs with ptyctl", skillFolder} {
				if !strings.Contains(transcript, want) {
					t.Errorf("the transcript lacks %q:\n%.4000s", want, transcript)
				}
			}
		})
	}
}

func TestLiveSkillInCodexSandbox(t *testing.T) {
	const (
		page = skillFolder + "/references/sandboxes.md"
		// Codex runs each command in a login shell, which would lose the lab's PATH.
		profile = `echo "PATH=$PATH" >~/.profile; `
		// Only its transcript has the output of a command that the sandbox refused.
		codex  = "codex exec --skip-git-repo-check Go.; grep -h call_output ~/.codex/sessions/*/*/*/*.jsonl" + awaitExits
		run    = "ptyctl -s repl run -- python3 -q"
		answer = `\\n42\\n` // as JSON within JSON
	)
	rule := regexp.MustCompile(`prefix_rule\(.*?\)`).Find(fixture.Read(t, fixture.Root, page))
	for _, c := range []struct {
		name, setup     string
		commands, wants []string
	}{
		{"inside", "", []string{run, codeBlocks(t, page, "sh")[0]}, []string{"operation not permitted", answer}},
		{
			"allowed", "mkdir ~/.codex/rules; echo '" + string(rule) + "' >~/.codex/rules/default.rules; ",
			[]string{run, "ptyctl -s repl do --expect '>>>' --line '6*7' --wait 42", "ptyctl -s repl kill"}, []string{answer},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			replies := ""
			for _, command := range c.commands {
				replies += toolCall("Bash", `{"command":`+quotedJSON(command)+`}`) + ","
			}
			out, _ := inLab(t, "codex", `{"replies":[`+replies+`"Done."]}`, profile+c.setup+codex)
			for _, want := range c.wants {
				if !strings.Contains(out, want) {
					t.Errorf("%q is not in\n%s", want, out)
				}
			}
		})
	}
}

// The sandbox refuses the socket and hides the host's pid, so nothing shows that the session lives but its lock.
func TestLiveKillFromInsideASandboxFails(t *testing.T) {
	const script = `
		export PTYCTL_DIR=$PWD/sessions
		echo "PATH=$PATH PTYCTL_DIR=$PTYCTL_DIR; export PTYCTL_DIR" >~/.profile
		ptyctl -s outside run cat
		codex exec --skip-git-repo-check Go.
		grep -h call_output ~/.codex/sessions/*/*/*/*.jsonl
		ptyctl -s outside kill` + awaitExits
	kill := toolCall("Bash", `{"command":"ptyctl -s outside kill; echo status $?"}`)
	out, _ := inLab(t, "codex", `{"replies":[`+kill+`,"Done."]}`, script)
	if !strings.Contains(out, "status 69") || !strings.Contains(out, "run every ptyctl command outside it") {
		t.Errorf("got\n%s", out)
	}
}
