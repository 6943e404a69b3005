//go:build live

package e2e

import (
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

// conversing are the releases that have every kind of dialog.
var conversing = []string{"2.1.358", "2.1.340", "2.1.220"}

// hooked are the releases that have plugins, the PermissionRequest hook and the external editor.
var hooked = []string{"2.1.358", "2.1.220", "2.0.77"}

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

// The recipe is killed at its first request for permission, and then run again.
func TestLiveRecipeForConversations(t *testing.T) {
	const scenario = `{"replies":["Paris.",[{"type":"tool_use","name":"Bash","input":{"command":"touch early.txt"}}],
		"Paris.",[{"type":"tool_use","name":"Bash","input":{"command":"rm notes.txt","description":"touch new.txt"}}],
		[{"type":"tool_use","name":"Bash","input":{"command":"touch new.txt"}}],"It is there."]}`
	script := "cat >~/recipe <<'RECIPE'\n" + recipe(t, "sh", "--keep talk") + "RECIPE\n" + `
		printf '#!/bin/sh\nkill -KILL $(pgrep -f "^sh .*recipe") $(pgrep -x claude-pipe); exit\n' >policy && chmod +x policy
		sh ~/recipe >/dev/null 2>&1 || true
		cat >policy <<'POLICY'
` + recipe(t, "sh", "jq -e '.name") + `POLICY
		sh ~/recipe && echo *` + awaitExits
	for _, release := range hooked {
		t.Run(release, func(t *testing.T) {
			got, _ := live(t, release, scenario, script)
			if want := "Paris.\nIt is there.\nREADME.md new.txt notes.txt policy\n"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestLiveFollowUpArrivesUnchanged(t *testing.T) {
	prompts := []string{
		"all:\n\tcc $(touch ran) caf\u00e9.c", "Read @READ and\n/home/demo/shot.png now", "update",
		strings.Repeat("A line of a long diff.\n", 600) + "End.",
	}
	script := "export PTYCTL_DIR=~/'my sessions'; claude-pipe --keep chat Hello. >/dev/null\n" +
		"[[ $(claude --version) == 2.0.* ]] || ptyctl -s chat type '!touch ran #' >/dev/null\n" // 2.0.77 looks busy in shell mode
	for _, prompt := range prompts {
		script += "printf '%s\\n' '" + prompt + "' | claude-pipe --keep chat >/dev/null\n"
	}
	for _, release := range hooked {
		t.Run(release, func(t *testing.T) {
			_, arrived := live(t, release, shortAnswer, script+"test ! -e ran"+endChat)
			for _, prompt := range prompts {
				if !slices.Contains(arrived, prompt) {
					t.Errorf("%.80q is not among %.80q", prompt, arrived)
				}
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
