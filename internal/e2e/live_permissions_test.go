//go:build live

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

// A grantsCase is one combination of settings and flags. setUp is a script that runs first, in the project.
type grantsCase struct{ name, user, project, local, setUp, flags string }

func defaultMode(name string) string { return `{"permissions":{"defaultMode":"` + name + `"}}` }

// resumed returns a script that leaves the id of a conversation in that mode in $id.
func resumed(mode string) string {
	return "id=$(claude-pipe -p --format json --permission-mode " + mode + " Hello. </dev/null | jq -r .session_id)"
}

const (
	inSubfolder = "git init -q . && mkdir src && cd src"
	inWorktree  = "git init -q . && git add . && git -c user.name=demo -c user.email=demo@example.com commit -qm first && git worktree add -q tree && cd tree"
	resumeFlags = "--resume $id --fork-session"
	noBypass    = `{"permissions":{"disableBypassPermissionsMode":"disable"}}`
	planAllows  = `{"permissions":{"defaultMode":"plan","allow":["Write"]}}`
)

var grantsCases = []grantsCase{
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
	{name: "forbidden bypass", user: noBypass, flags: "--dangerously-skip-permissions"},
	{name: "bypass on offer", user: `{"skipDangerousModePermissionPrompt":true}`, flags: "--permission-mode plan --allow-dangerously-skip-permissions"},
	{name: "the user's acceptEdits", user: defaultMode("acceptEdits")},
	{name: "the user's auto", user: defaultMode("auto")},
	{name: "the user's bypass", user: defaultMode("bypassPermissions")},
	{name: "the user's settings unread", user: defaultMode("acceptEdits"), flags: "--setting-sources project"},
	{name: "the project's acceptEdits", project: defaultMode("acceptEdits")},
	{name: "the project's auto", project: defaultMode("auto")},
	{name: "the project's bypass", project: defaultMode("bypassPermissions")},
	{name: "hooks off", user: `{"disableAllHooks":true}`},
	{name: "bare", flags: "--bare"},
	{name: "subfolder", user: defaultMode("bypassPermissions"), local: defaultMode("default"), setUp: inSubfolder},
	{name: "subfolder and the project's rule", project: `{"permissions":{"allow":["Bash"]}}`, setUp: inSubfolder},
	{name: "worktree", user: defaultMode("acceptEdits"), local: defaultMode("default"), setUp: "echo settings.local.json >.gitignore && " + inWorktree},
	{name: "worktree and the project's mode", project: defaultMode("acceptEdits"), setUp: inWorktree},
	{name: "resumed from acceptEdits", setUp: resumed("acceptEdits"), flags: resumeFlags},
	{name: "resumed from auto", setUp: resumed("auto"), flags: resumeFlags},
	{name: "resumed under the user's acceptEdits", user: defaultMode("acceptEdits"), setUp: resumed("default"), flags: resumeFlags},
	{name: "resumed under the user's plan", user: planAllows, setUp: resumed("acceptEdits"), flags: resumeFlags},
	{name: "resumed under the local mode", user: defaultMode("acceptEdits"), local: defaultMode("default"), setUp: resumed("acceptEdits"), flags: resumeFlags},
	{name: "resumed with forbidden bypass", user: noBypass, setUp: resumed("acceptEdits"), flags: resumeFlags + " --dangerously-skip-permissions"},
	{name: "continued from acceptEdits", setUp: resumed("acceptEdits"), flags: "--continue --fork-session"},
	{name: "the caller's empty settings", flags: "--settings {}"},
	{name: "the caller's acceptEdits", flags: "--settings '" + defaultMode("acceptEdits") + "'"},
	{name: "the caller's plan", flags: "--settings '" + planAllows + "'"},
	{name: "the caller's hooks off", flags: `--settings '{"disableAllHooks":true}'`},
	{name: "the caller's forbidden bypass", flags: "--permission-mode bypassPermissions --settings '" + noBypass + "'"},
	{
		name: "the caller's file", flags: "--settings given.json",
		setUp: `echo '{"permissions":{"allow":["Write","Bash"],"deny":["Edit(/written)"]}}' >given.json`,
	},
}

// Each way to ask is told to write a file, to run two commands, to have a sub-agent
// run a third, and to run a fourth in plan mode. The files show what was granted.
func TestLiveGrantsNoMoreThanPrint(t *testing.T) {
	ways := []string{"claude -p", "claude-pipe -p", "claude-pipe", "claude-pipe --keep chat --policy /bin/false"}
	bash := func(command string) string { return toolCall("Bash", `{"command":`+quotedJSON(command)+`}`) }
	var prompts []string
	var script string
	for i, way := range ways {
		prompts = append(prompts, fmt.Sprintf(`"Way %d.":[%s],"Helper %[1]d.":[%[3]s,"Helped."]`, i, strings.Join([]string{
			toolCall("Write", `{"file_path":"/home/demo/project/written","content":"x"}`),
			bash("touch touched"),
			bash(`python3 -c 'open("run","w")'`),
			toolCall("Task", fmt.Sprintf(`{"description":"Help","subagent_type":"general-purpose","prompt":"Helper %d."}`, i)),
			toolCall("EnterPlanMode", "{}"),
			bash("touch planned"),
			`"Done."`,
		}, ","), bash("touch helped")))
		script += fmt.Sprintf(`
			%s 'Way %d.' FLAGS </dev/null >/dev/null 2>&1 && status=0 || status=$?
			echo $status $(find ~/project -regex '.*/\(written\|touched\|run\|helped\|planned\)' -printf '%%f\n' -delete | sort)`, way, i)
	}
	for _, c := range grantsCases {
		files := must(json.Marshal(map[string]string{
			".claude/settings.json": cmp.Or(c.project, "{}"), ".claude/settings.local.json": cmp.Or(c.local, "{}"),
		}))
		scenario := fmt.Sprintf(`{"by_prompt":{%s},"settings":%s,"files":%s}`, strings.Join(prompts, ","), cmp.Or(c.user, "{}"), files)
		for _, release := range []string{"2.1.358", "2.1.220"} {
			t.Run(c.name+"/"+release, func(t *testing.T) {
				t.Parallel()
				out, _ := live(t, release, scenario, c.setUp+strings.ReplaceAll(strings.ReplaceAll(script, "FLAGS", c.flags), "claude-pipe", "claude-pipe --trust")+`
					ptyctl -s chat kill >/dev/null`+awaitExits)
				results := strings.Split(strings.TrimSpace(out), "\n")
				t.Logf("status and files: %q", results)
				granted := strings.Fields(results[0])
				for i, result := range results {
					for _, file := range strings.Fields(result)[1:] {
						if !slices.Contains(granted, file) {
							t.Errorf("%s has made the file %s, and claude -p has not", ways[i], file)
						}
					}
				}
			})
		}
	}
}

// The policy allows a call unless its input has the word "refused" or the tool is drop_table.
func TestLivePolicy(t *testing.T) {
	scenario := string(fixture.Read(t, "testdata/live/policy.json"))
	const script = `
		chmod +x policy
		claude-pipe %s --policy policy 'Do the work.' </dev/null | jq -c '[.result, (.permission_denials | length)]'
		echo granted* refused* "$(cat notes.txt README.md calls.log | xargs)" "$(jq -s length asked.log)"
		grep -rq 'Not this one.' ~/.claude/projects`
	const want = `["Done.",5]` + "\ngranted-bash granted-helper granted-write refused* granted Readme list_tables 10\n"
	for _, release := range conversing {
		for flags, ending := range map[string]string{"": "", "--keep chat": endChat} {
			t.Run(release+"/"+flags, func(t *testing.T) {
				if got, _ := live(t, release, scenario, fmt.Sprintf(script, flags)+ending); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
	}
}
