package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	session      = "11111111-2222-4333-8444-555555555555"
	otherSession = "99999999-2222-4333-8444-555555555555"
)

// Lines of a transcript.
const (
	closed     = `{"type":"system","subtype":"turn_duration"}` + "\n"
	toolUse    = `{"type":"assistant","message":{"id":"call","content":[{"type":"tool_use","name":"Bash"}]}}` + "\n"
	apiError   = `{"type":"assistant","isApiErrorMessage":true,"message":{"content":"API Error: 400"}}` + "\n"
	taskNotice = "<task-notification><task-id>t1</task-id></task-notification>"
)

func user(text string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%q}}`+"\n", text)
}

func says(text string) string { return block("", "end_turn", text) }

func block(id, stopReason, text string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"stop_reason":%q,"content":[{"type":"text","text":%q}]}}`+"\n", id, stopReason, text)
}

// ran returns a call of a tool, and its result.
func ran(result string) string {
	return toolUse + `{"type":"user","toolUseResult":` + result + `,"message":{"content":[{"type":"tool_result"}]}}` + "\n"
}

// with adds fields to a line.
func with(fields, line string) string { return "{" + fields + "," + line[1:] }

// A folder is Claude Code's folder of projects.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

func (f folder) write(id, text string, mode int) {
	f.t.Helper()
	if err := os.MkdirAll(filepath.Join(f.dir, "project"), 0o700); err != nil {
		f.t.Fatal(err)
	}
	file, err := os.OpenFile(filepath.Join(f.dir, "project", id+".jsonl"), os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		f.t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) add(id, text string) { f.write(id, text, os.O_APPEND) }

func find(t *testing.T, finder *Finder) []*Turn {
	t.Helper()
	turns, err := finder.Find()
	if err != nil {
		t.Fatal(err)
	}
	return turns
}

func read(t *testing.T, text string) []*Turn {
	t.Helper()
	f := newFolder(t)
	f.add(session, text)
	return find(t, NewFinder(f.dir, session))
}

// wantTurns compares turns, each written as "PROMPT > ANSWER".
func wantTurns(t *testing.T, turns []*Turn, want ...string) {
	t.Helper()
	var got []string
	for _, turn := range turns {
		got = append(got, turn.Prompt+" > "+turn.Answer().Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the turns are %q, want %q", got, want)
	}
}

func TestAnswerText(t *testing.T) {
	const thought = `{"type":"assistant","message":{"id":"m","content":[{"type":"thinking","thinking":"Hm."}]}}` + "\n"
	for _, c := range []struct{ name, lines, text, all string }{
		{"byte for byte", says(" __a__ \\\\ <b>\t日本\n"), " __a__ \\\\ <b>\t日本\n", " __a__ \\\\ <b>\t日本\n"},
		{"the last message", says("I will.") + ran("{}") + says("Done."), "Done.", "I will.\n\nDone."},
		{"blocks in a row", block("m", "", "One") + block("m", "end_turn", "Two"), "OneTwo", "OneTwo"},
		{"blocks around a thought", block("m", "", "One ") + thought + block("m", "end_turn", "Two"), "One\n\nTwo", "One\n\nTwo"},
		{"past the limit on tokens", block("m", "max_tokens", "Hal") + with(`"isMeta":true`, user("Go on.")) + says("f."), "Half.", "Half."},
		{"a sub-agent's message", says("Mine.") + with(`"isSidechain":true`, says("Its.")), "Mine.", "Mine."},
		{"a repeated entry", strings.Repeat(with(`"uuid":"a"`, block("m", "end_turn", "Once.")), 2), "Once.", "Once."},
		{"a line longer than a buffer", says(strings.Repeat("x", 1<<17)), strings.Repeat("x", 1<<17), strings.Repeat("x", 1<<17)},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := read(t, user("Why?")+c.lines)[0].Answer()
			if a.Text != c.text || a.AllText != c.all {
				t.Errorf("got %.80q of %.80q, want %.80q of %.80q", a.Text, a.AllText, c.text, c.all)
			}
		})
	}
}

func TestAnswerState(t *testing.T) {
	type state struct{ spoke, failed, interrupted, damaged, final bool }
	for _, c := range []struct {
		name, lines string
		want        state
	}{
		{"only the prompt", "", state{}},
		{"a call of a tool", says("I will.") + toolUse, state{}},
		{"the result of a tool", ran("{}"), state{}},
		{"no note of the end", says("Yes."), state{spoke: true}},
		{"ended", says("Yes.") + closed, state{spoke: true, final: true}},
		{"going on after an end", says("Yes.") + closed + toolUse, state{}},
		{"a task that is open", ran(`{"backgroundTaskId":"t1"}`) + says("Started.") + closed, state{spoke: true}},
		{"an error", apiError + closed, state{spoke: true, failed: true, final: true}},
		{"an answer after an error", apiError + says("Yes."), state{spoke: true}},
		{"interrupted", says("Ye") + user("[Request interrupted by user]"), state{interrupted: true}},
		{"a cut line", says("Yes.") + says("And more.")[:30], state{spoke: true, damaged: true}},
		{"a cut line after the end", says("Yes.") + closed + `{"type":"cost`, state{spoke: true, final: true}},
		{"a broken line", "\x00{]\n" + says("Yes.") + closed, state{spoke: true, damaged: true}},
		{"a message in a new form", `{"type":"assistant","message":{"content":7}}` + "\n" + closed, state{damaged: true}},
		{"an entry of a new kind", says("Yes.") + `{"type":"new","content":[1],"cwd":{}}` + "\n\n" + closed, state{spoke: true, final: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := read(t, user("Why?")+c.lines)[0].Answer()
			if got := (state{a.Spoke, a.Failed, a.Interrupted, a.Damaged, a.Final()}); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

// Each block of a message repeats its usage, which counts once.
func TestAnswerFigures(t *testing.T) {
	const lines = `{"type":"assistant","message":{"id":"a","content":"I will.","usage":{"out":1,"cache":{"read":10}}}}
{"type":"assistant","message":{"id":"a","content":[{"type":"tool_use"}],"stop_reason":"tool_use","usage":{"out":2,"cache":{"read":10},"tier":"old"}}}
{"type":"user","message":{"content":[{"type":"tool_result"}]}}
{"type":"assistant","message":{"id":"b","content":"Done.","stop_reason":"end_turn","usage":{"out":5,"cache":{"read":20},"tier":"new"}}}
{"type":"system","subtype":"turn_duration","durationMs":12}
{"type":"cost-state","totalCostUSD":0.25,"totalAPIDuration":180}
`
	a := read(t, user("Why?")+lines)[0].Answer()
	want := Reply{Text: "Done.", StopReason: "end_turn", NumTurns: 2, DurationMS: new(int64(12)), Usage: []byte(`{"cache":{"read":30},"out":7,"tier":"new"}`)}
	if !reflect.DeepEqual(a.Reply, want) {
		t.Errorf("got %+v with %s, want %+v with %s", a.Reply, a.Usage, want, want.Usage)
	}
	if a.CostUSD == nil || *a.CostUSD != 0.25 {
		t.Errorf("the cost is %v, want 0.25", a.CostUSD)
	}
	if a.APITimeMS == nil || *a.APITimeMS != 180 {
		t.Errorf("the API's time is %v, want 180", a.APITimeMS)
	}
	if later := read(t, user("First.")+user("Why?")+lines)[1].Answer(); later.CostUSD != nil {
		t.Errorf("a later turn has the whole session's cost, %v", *later.CostUSD)
	}
}

func TestBackgroundTasks(t *testing.T) {
	shell := ran(`{"backgroundTaskId":"t1"}`)
	attached := func(attachment string) string { return `{"type":"attachment","attachment":` + attachment + "}\n" }
	for _, c := range []struct {
		name, lines   string
		tasks, agents int
	}{
		{"a result that is a string", ran(`"Error"`), 0, 0},
		{"a shell", shell, 1, 0},
		{"a shell and a sub-agent", shell + ran(`{"isAsync":true,"agentId":"t2"}`), 2, 1},
		{"a sub-agent in the foreground", ran(`{"agentId":"t2"}`), 0, 0},
		{"ended between turns", shell + user(taskNotice), 0, 0},
		{"ended during a turn", shell + attached(`{"prompt":"`+taskNotice+`"}`), 0, 0},
		{"noted as ended", shell + attached(`{"type":"task_status","taskId":"t1","status":"completed"}`), 0, 0},
		{"noted as running", shell + attached(`{"type":"task_status","taskId":"t1","status":"running"}`), 1, 0},
		{"seen to have failed", shell + ran(`{"task":{"task_id":"t1","status":"failed"}}`), 0, 0},
		{"seen to run", shell + ran(`{"shellId":"t1","status":"running"}`), 1, 0},
		{"stopped", shell + ran(`{"task_id":"t1"}`), 0, 0},
		{"another is stopped", shell + ran(`{"task_id":"t2"}`), 1, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			if a := read(t, user("Build.")+c.lines)[0].Answer(); a.Tasks != c.tasks || a.Agents != c.agents {
				t.Errorf("got %d tasks and %d agents, want %d and %d", a.Tasks, a.Agents, c.tasks, c.agents)
			}
		})
	}
}

func TestTaskThatWakesClaudeStaysInItsTurn(t *testing.T) {
	turns := read(t, user("Build.")+ran(`{"backgroundTaskId":"t1"}`)+says("Started.")+closed+user(taskNotice)+says("Built.")+closed)
	wantTurns(t, turns, "Build. > Built.")
	if a := turns[0].Answer(); a.Printed() != "Started.\n\nBuilt." || !a.Final() {
		t.Errorf("it prints %q, and final is %v", a.Printed(), a.Final())
	}
}

func TestPrompts(t *testing.T) {
	for _, c := range []struct {
		name, line string
		want       []string
	}{
		{"typed", user("Why?"), []string{"Why? > "}},
		{"in a block", `{"type":"user","origin":{"kind":"human"},"message":{"content":[{"type":"text","text":"Why?"}]}}` + "\n", []string{"Why? > "}},
		{"pasted", user("<pasted_content id=\"a1\">\nOne\nTwo\n</pasted_content id=\"a1\">\n"), []string{"One\nTwo > "}},
		{"a command", user("<command-message>review</command-message><command-name>/review</command-name><command-args>12</command-args>"), []string{"/review 12 > "}},
		{"about a command", user("What is <command-name>x</command-name>?"), []string{"What is <command-name>x</command-name>? > "}},
		{"added by Claude Code", with(`"isMeta":true`, user("Caveat.")), nil},
		{"a summary", with(`"isCompactSummary":true`, user("So far.")), nil},
		{"of another origin", with(`"origin":{"kind":"hook"}`, user("Go on.")), nil},
		{"to a sub-agent", with(`"isSidechain":true`, user("Look.")), nil},
		{"a command's output", user("<local-command-stdout>Hi</local-command-stdout>"), nil},
		{"a shell's output", user("<bash-stdout>Hi</bash-stdout>"), nil},
	} {
		t.Run(c.name, func(t *testing.T) { wantTurns(t, read(t, c.line), c.want...) })
	}
}

func TestCommandOutput(t *testing.T) {
	output := user("<local-command-stdout>Set.</local-command-stdout>")
	for _, c := range []struct {
		name, lines, text string
		failed, ok        bool
	}{
		{"none yet", "", "", false, false},
		{"stdout", output, "Set.", false, true},
		{"stderr", user("<local-command-stderr>No.</local-command-stderr>"), "No.", true, true},
		{"a skill that reached Claude", output + says("Yes."), "", false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			text, failed, ok := read(t, user("<command-name>/model</command-name>")+c.lines)[0].CommandOutput()
			if text != c.text || failed != c.failed || ok != c.ok {
				t.Errorf("got %q, %v, %v; want %q, %v, %v", text, failed, ok, c.text, c.failed, c.ok)
			}
		})
	}
}

func TestTwoRunsInOneFile(t *testing.T) {
	lines := with(`"uuid":"a"`, user("One?")) + with(`"uuid":"b"`, user("Two?")) +
		with(`"parentUuid":"b"`, says("Two.")) + with(`"parentUuid":"a"`, says("One."))
	wantTurns(t, read(t, lines), "One? > One.", "Two? > Two.")
}

func TestFileThatGrowsByTheByte(t *testing.T) {
	f := newFolder(t)
	f.add(session, user("Why?"))
	finder := NewFinder(f.dir, session)
	rest := says("日本.") + closed
	for i := range len(rest) {
		f.add(session, rest[i:i+1])
		a := find(t, finder)[0].Answer()
		if a.Final() != (i == len(rest)-1) || a.Damaged != (rest[i] != '\n') {
			t.Fatalf("after %q: %+v", rest[:i+1], a)
		}
	}
	wantTurns(t, find(t, finder), "Why? > 日本.")
}

func TestFileThatIsWrittenAnew(t *testing.T) {
	f := newFolder(t)
	f.add(session, user("A long question?")+says("A long answer."))
	finder := NewFinder(f.dir, session)
	find(t, finder)
	f.write(session, user("Why?")+says("So."), os.O_TRUNC)
	wantTurns(t, find(t, finder), "Why? > So.")
}

func TestMarkHidesEarlierTurns(t *testing.T) {
	f := newFolder(t)
	f.add(session, user("Why?")+says("Old."))
	finder := NewFinder(f.dir, session)
	finder.Mark()
	wantTurns(t, find(t, finder))
	f.add(session, says("Still old.")+user("Why?"))
	wantTurns(t, find(t, finder), "Why? > ")
	f.add(session, says("New."))
	wantTurns(t, find(t, finder), "Why? > New.")
}

func TestMarkHidesTurnsThatAForkHasCopied(t *testing.T) {
	at := func(offset time.Duration) string {
		return fmt.Sprintf(`"timestamp":%q`, time.Now().Add(offset).Format(time.RFC3339))
	}
	f := newFolder(t)
	finder := NewFinder(f.dir, "")
	finder.Mark()
	f.add(session, with(at(-time.Hour), user("Why?"))+says("Old.")+with(at(time.Hour), user("Why?"))+says("New."))
	wantTurns(t, find(t, finder), "Why? > New.")
}

func TestFindKeepsToItsSession(t *testing.T) {
	f := newFolder(t)
	f.add(otherSession, user("Why?")+says("Another run's."))
	f.add("agent-1", user("Why?")+says("A sub-agent's."))
	if turns, err := NewFinder(f.dir, session).Find(); len(turns) > 0 || err == nil || !strings.Contains(err.Error(), f.dir) {
		t.Errorf("got %d turns and %v, want an error that names the folder", len(turns), err)
	}
	wantTurns(t, find(t, NewFinder(f.dir, "")), "Why? > Another run's.")
}

func TestProjects(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for config, want := range map[string]string{"": "/home/me/.claude/projects", "/config": "/config/projects", "config": "/cwd/config/projects"} {
		t.Setenv("CLAUDE_CONFIG_DIR", config)
		if got := Projects("/cwd"); got != want {
			t.Errorf("with %q: got %q, want %q", config, got, want)
		}
	}
}

func TestIDs(t *testing.T) {
	id := NewID()
	isUUID := IsID(id) && IsID(strings.ToUpper(id))
	if !isUUID || id[14] != '4' || id == NewID() {
		t.Errorf("%q is no random UUID", id)
	}
	for _, text := range []string{"", "chat", "../" + session, session + "\n", session[1:]} {
		if IsID(text) {
			t.Errorf("%q is taken for an id", text)
		}
	}
}

func TestSamePrompt(t *testing.T) {
	if !SamePrompt("a\tb\x1b\r\n", "a    b") {
		t.Error("white space and controls make a difference")
	}
	if !SamePrompt("cafe\u0301", "caf\u00e9") {
		t.Error("composing an accent makes a difference")
	}
	if SamePrompt("Why?", "Why!") {
		t.Error("punctuation makes no difference")
	}
}
