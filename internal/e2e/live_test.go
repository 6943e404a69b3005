//go:build live

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

var releases = []string{"2.1.358", "2.0.77", "1.0.128"}

const (
	shortAnswer = `{"replies":["The answer is **42**."]}`
	permission  = `{"settings":{"permissions":{"defaultMode":"default"}},"replies":["Paris.",
			["I will.",{"type":"tool_use","name":"Bash","input":{"command":"touch new.txt"}}],"It is there."]}`
	// leftovers fails if a process of this user remains, other than the script itself.
	leftovers = `
		for p in /proc/[0-9]*; do
			if [ -O "$p" ] && [ "$p" != /proc/$$ ]; then echo "left behind: $(tr '\0' ' ' <"$p/cmdline")"; exit 1; fi
		done`
	// awaitExits waits for processes that are on their way out, such as the host of a killed session.
	awaitExits = `
		for p in /proc/[0-9]*; do
			if [ -O "$p" ] && [ "$p" != /proc/$$ ]; then timeout 30 tail -s 0.05 --pid="${p#/proc/}" -f /dev/null; fi
		done`
	endChat = `
		claude-pipe --keep chat --end` + awaitExits
)

// live is inLab for a release of Claude Code.
func live(t testing.TB, release, scenario, script string) (stdout string, prompts []string) {
	t.Helper()
	return inLab(t, "claude@"+release, scenario, script)
}

// inLab runs a script where the program is the real one, and its server a mock that
// plays the scenario. It returns stdout, and the prompts that reached the mock.
func inLab(t testing.TB, program, scenario, script string) (stdout string, prompts []string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/scenario.json", []byte(scenario), 0o600); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	lab := filepath.Join(fixture.Root, "testdata/lab/live.sh")
	cmd := exec.Command(lab, program, dir+"/scenario.json", "--", "bash", "-eo", "pipefail", "-c", script+leftovers)
	cmd.Env = append(os.Environ(), "LAB_PATH="+binDir, "LAB_LOG="+dir+"/log")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s\n%v\n%s%s", script, err, out, &stderr)
	}
	for line := range bytes.Lines(fixture.Read(t, filepath.Join(dir, "log"))) {
		var request struct {
			Side bool
			User []string
		}
		if json.Unmarshal(line, &request) == nil && !request.Side {
			prompts = append(prompts, request.User...)
		}
	}
	return string(out), prompts
}

func quotedJSON(text string) string { return string(must(json.Marshal(text))) }

func TestLive(t *testing.T) {
	var long strings.Builder
	for i := range 300 {
		fmt.Fprintf(&long, "- Line %d of the answer.\n", i+1)
	}
	const (
		story = "One comes first.\n\nTwo follows a pause.\n\nThree ends it.\n"
		lossy = `{"f":"__init__.py"}` // the screen drops the underscores
		ask   = "claude-pipe --format text 'What is six times seven?'"
	)
	for _, c := range []struct{ name, scenario, script, want string }{
		{
			"argument", shortAnswer,
			`ptycap -- claude "What is six times seven?" | vtrender --rows 40 --cols 120 | claudeparse --format text`, "The answer is **42**.\n",
		},
		{
			"typed", shortAnswer,
			`ptycap --line "What is six times seven?" -- claude | vtrender --rows 40 --cols 120 | claudeparse --format text`, "The answer is **42**.\n",
		},
		{
			"streamed", `{"replies":[{"text":` + quotedJSON(story) + `,"pause":{"after":"first.\n\n","seconds":3}}]}`,
			`ptycap --snapshots -- claude 'Tell a story.' | vtrender -z | claudeparse -z --format text | prefixdelta`, story,
		},
		{"300 lines", `{"replies":[{"delay":0.001,"text":` + quotedJSON(long.String()) + `}]}`, ask, long.String()},
		{"exact", `{"replies":[` + quotedJSON(lossy) + `]}`, ask + " 2>&1", lossy + "\n"},
		{"API error", `{"replies":[{"error":400,"message":"No."}]}`, "{ claude-pipe Hi. || echo $?; } | grep -o -e '\"state\":\"error\"' -e '^1$'", "\"state\":\"error\"\n1\n"},
		{"30 in a row", shortAnswer, "for _ in {1..30}; do " + ask + "; done", strings.Repeat("The answer is **42**.\n", 30)},
		{"4 at once", shortAnswer, "for _ in {1..4}; do " + ask + " & done; wait", strings.Repeat("The answer is **42**.\n", 4)},
		{"trust", `{"dialog":"trust","replies":["No."]}`, "{ " + ask + " 2>&1 || echo $?; } | grep -o -e 'whether to trust' -e '^1$'", "whether to trust\n1\n"},
		{
			"permission", permission,
			"claude-pipe One. >/dev/null; { " + ask + " 2>&1 || echo $?; } | grep -o -e 'for permission' -e '^1$'; test ! -e new.txt", "for permission\n1\n",
		},
	} {
		for _, release := range releases {
			t.Run(c.name+"/"+release, func(t *testing.T) {
				if got, _ := live(t, release, c.scenario, c.script); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
			})
		}
	}
}

func TestLivePromptArrivesUnchanged(t *testing.T) {
	prompts := []string{
		"Say \"it's\" $(touch ran) `touch ran` \\n $HOME.\n\n    Indented,\tand 日本語.",
		"-v is a flag", "# a heading", "update", strings.Repeat("Forty thousand bytes. ", 1900) + "End.",
	}
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			script := ""
			for _, prompt := range prompts {
				script += "printf %s '" + strings.ReplaceAll(prompt, "'", `'\''`) + "' | claude-pipe --format text\n"
			}
			out, arrived := live(t, release, shortAnswer, script+"test ! -e ran")
			if want := strings.Repeat("The answer is **42**.\n", len(prompts)); out != want {
				t.Errorf("got %q, want %q", out, want)
			}
			for _, prompt := range prompts {
				if !slices.Contains(arrived, prompt) {
					t.Errorf("%.80q is not among %.80q", prompt, arrived)
				}
			}
		})
	}
}
