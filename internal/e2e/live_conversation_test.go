//go:build live

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

// conversing are the releases that have every kind of dialog.
var conversing = []string{"2.1.358", "2.1.340", "2.1.220"}

func TestLiveConversation(t *testing.T) {
	scenario := string(fixture.Read(t, "testdata/live/conversation.json"))
	script := string(fixture.Read(t, "testdata/live/conversation.sh"))
	const files = "README.md granted-1 granted-2 granted-3 granted-4 granted-5 granted-6 granted-7 granted-8 notes.txt\n"
	for _, release := range conversing {
		t.Run(release, func(t *testing.T) {
			if got, _ := live(t, release, scenario, script+awaitExits); got != files {
				t.Errorf("the files are %q, want %q", got, files)
			}
		})
	}
}

func TestLiveRecipeForDialogs(t *testing.T) {
	const scenario = `{"replies":["Paris.",
		[{"type":"tool_use","name":"Bash","input":{"command":"touch new.txt"}}],"It is there.",
		[{"type":"tool_use","name":"Bash","input":{"command":"rm notes.txt","description":"touch new.txt"}}]]}`
	script := "(" + recipe(t, "sh", "--keep talk") + "ask 'Go on.' || echo refused)\necho *" + awaitExits
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			got, _ := live(t, release, scenario, script)
			if want := "Paris.\nIt is there.\nrefused\nREADME.md new.txt notes.txt\n"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestLiveRecipesForOtherAgents(t *testing.T) {
	const paused = `{"replies":[{"text":"One comes first.\n\nTwo follows a pause.","pause":{"after":"first.\n\n","seconds":3}}]}`
	const refused = `{"replies":[{"error":400,"message":"Refused."}]}`
	for program, touch := range map[string]string{
		"gemini": `{"command":"touch new.txt"}`,
		"codex":  `{"command":"touch new.txt","sandbox_permissions":"require_escalated","justification":"May I?"}`,
	} {
		asksForApproval := `{"replies":[` + toolCall("Bash", touch) + `]}`
		t.Run(program, func(t *testing.T) {
			script := "bash -eo pipefail <<'END' || echo failed\n" + recipe(t, "sh", "-- "+program) + "END\n" + awaitExits
			if got, _ := inLab(t, program, paused, script); !strings.Contains(got, "Two follows a pause.") || strings.Contains(got, "failed") {
				t.Errorf("an answer gives\n%s", got)
			}
			for _, scenario := range []string{refused, asksForApproval} {
				if got, _ := inLab(t, program, scenario, script); !strings.HasSuffix(got, "failed\n") {
					t.Errorf("%s gives\n%s", scenario, got)
				}
			}
		})
	}
}

// Each of the two is asked to enter plan mode, to run one command, to write a file, and to run another.
func TestLivePrintGrantsWhatClaudeDoes(t *testing.T) {
	const calls = `[{"type":"tool_use","name":"EnterPlanMode","input":{}}],
		[{"type":"tool_use","name":"Bash","input":{"command":"touch touched"}}],
		[{"type":"tool_use","name":"Write","input":{"file_path":"/home/demo/project/written","content":"x"}}],
		[{"type":"tool_use","name":"Bash","input":{"command":"python3 -c 'open(\"run\",\"w\")'"}}],"Done."`
	const script = `for program in claude claude-pipe; do
		denied=$($program -p --output-format json 'Go on.' %s </dev/null | jq -c '[.result, (.permission_denials[] | [.tool_name, .tool_input])]')
		echo "$denied" * | tee ~/$program
		rm -f touched written run
	done
	cmp ~/claude ~/claude-pipe`
	mode := func(name string) string { return `{"permissions":{"defaultMode":"` + name + `"}}` }
	for _, c := range []struct{ name, user, project, flags string }{
		{name: "empty settings"},
		{name: "allowed by a flag", flags: "--allowedTools 'Bash(touch:*)'"},
		{name: "allowed by a rule", user: `{"permissions":{"allow":["Bash"]}}`},
		{name: "denied by a rule", user: `{"permissions":{"allow":["Bash","Write"],"deny":["Bash(touch:*)"]}}`},
		{name: "asked for by a rule", user: `{"permissions":{"allow":["Bash"],"ask":["Bash(touch:*)"]}}`},
		{name: "default", flags: "--permission-mode default"},
		{name: "dontAsk", flags: "--permission-mode dontAsk"},
		{name: "acceptEdits", flags: "--permission-mode acceptEdits"},
		{name: "plan", flags: "--permission-mode plan"},
		{name: "auto", flags: "--permission-mode auto"},
		{name: "bypassPermissions", flags: "--permission-mode bypassPermissions"},
		{name: "skipped", flags: "--dangerously-skip-permissions"},
		{name: "the user's default", user: mode("default")},
		{name: "the user's acceptEdits", user: mode("acceptEdits")},
		{name: "the project's acceptEdits", project: mode("acceptEdits")},
		{name: "the project's auto", project: mode("auto")},
	} {
		scenario := fmt.Sprintf(`{"replies":[%s,%[1]s],"settings":%s,"files":{".claude/settings.json":%s}}`,
			calls, orEmpty(c.user), must(json.Marshal(orEmpty(c.project))))
		for _, release := range []string{"2.1.358", "2.1.220"} {
			t.Run(c.name+"/"+release, func(t *testing.T) {
				if release == "2.1.358" && (c.name == "plan" || c.name == "auto") {
					t.Skip("this mode has the server check each call, which the mock does not")
				}
				out, _ := live(t, release, scenario, fmt.Sprintf(script, c.flags))
				t.Log(out)
			})
		}
	}
}

func orEmpty(object string) string {
	if object == "" {
		return "{}"
	}
	return object
}
