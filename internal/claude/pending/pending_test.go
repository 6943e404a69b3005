package pending

import (
	"fmt"
	"strings"
	"testing"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/transcript"
)

// These dialogs are cut down from those of 2.1.358 and 2.1.220.

var (
	rule  = strings.Repeat("─", 120) + "\n"
	fence = strings.Repeat("╌", 120) + "\n"
)

const proceed = "\n Do you want to proceed?\n ❯ 1. Yes\n   2. Yes, and switch to auto mode\n   3. No\n\n tab to amend · esc to cancel"

func dialog(t *testing.T, text string) *layout.Dialog {
	t.Helper()
	d := layout.Read([]byte(" ▐▛███▛█   Claude Code v2.1.358\n\n❯ Go.\n\n" + rule + text)).Dialog
	if d == nil {
		t.Fatalf("there is no dialog in\n%s", text)
	}
	return d
}

func call(id, name, input string) transcript.Call {
	return transcript.Call{ID: id, Name: name, Input: []byte(input)}
}

func bash(id, command, description string) transcript.Call {
	return call(id, "Bash", fmt.Sprintf(`{"command":%q,"description":%q}`, command, description))
}

func ended(c transcript.Call) transcript.Call {
	c.Ended = true
	return c
}

func byAgent(c transcript.Call) transcript.Call {
	c.Agent = "helper"
	return c
}

func fenced(description, command string) string {
	return " Bash command\n " + description + "\n\n" + fence + command + "\n" + fence + proceed
}

const (
	database  = `{"questions":[{"question":"Which database?","options":[{"label":"Postgres"},{"label":"SQLite"}]}]}`
	asksWhich = "  Ask  DB\n\n  Which database?\n  ❯ 1. Postgres\n       A server\n    2. SQLite\n    3. Type something else\n\n  enter to select · esc to cancel"
)

func TestFind(t *testing.T) {
	type calls = []transcript.Call
	touch := bash("touch", "touch a", "Make")
	edit := func(id, text string) transcript.Call {
		return call(id, "Edit", `{"file_path":"/project/sub/a.txt","old_string":"one","new_string":"`+text+`"}`)
	}
	editing := " Edit file\n sub/a.txt\n\n" + fence + " 1 -one\n 1 +pl\n   +um\n 2  two\n" + fence +
		"\n Do you want to make this edit to a.txt?\n ❯ 1. Yes\n   2. No\n\n esc to cancel"
	query := func(id, sql string) transcript.Call { return call(id, "mcp__db__query", `{"sql":"`+sql+`"}`) }
	mcp := func(sql string) string { return " Tool use\n\n   db - query(sql: " + sql + ") (MCP)\n" + proceed }
	querying := mcp(`"select 1"`)
	creating := " Create file\n a.txt\n\n" + fence + "  1 - one\n  2 two\n" + fence + proceed
	write := func(id, text string) transcript.Call {
		return call(id, "Write", `{"file_path":"/project/a.txt","content":"`+text+`"}`)
	}
	for _, c := range []struct {
		name, dialog string
		calls        calls
		want         string
	}{
		{"one call", fenced("Make", " touch a"), calls{touch}, "touch"},
		{"the description is another's command", fenced("touch a", " rm b"), calls{touch, bash("rm", "rm b", "touch a")}, "rm"},
		{"and that call is not written yet", fenced("touch a", " rm b"), calls{touch}, ""},
		{"the command only starts so", fenced("Make", " touch a; rm b"), calls{touch}, ""},
		{"it has a line that is another's", fenced("Make", " │ touch a\n │ rm b"), calls{touch, bash("two", "touch a\nrm b", "Make")}, "two"},
		{"it has a space more", fenced("Make", " rm -r / tmp"), calls{bash("1", "rm -r /tmp", "Make")}, ""},
		{"it is wrapped inside a word", fenced("Make", " │ tou\n │ ch a"), calls{touch}, "touch"},
		{"it is too long to show", fenced("Make", " (value cannot be shown in full — approval withheld)"), calls{touch, bash("long", strings.Repeat("x", 6000), "")}, "long"},
		{"the call has its result", fenced("Make", " touch a"), calls{ended(touch)}, ""},
		{"the same call twice", fenced("Make", " touch a"), calls{ended(touch), bash("2", "touch a", "Make"), bash("3", "touch a", "Make")}, "2"},
		{"the same call by two agents", fenced("Make", " touch a"), calls{touch, byAgent(bash("2", "touch a", "Make"))}, ""},
		{"a sub-agent's", fenced("Make", " touch a"), calls{call("agent", "Agent", `{"prompt":"touch a"}`), byAgent(touch)}, "touch"},
		{"the description follows", " Bash command\n\n   touch a\n   Make\n\n It needs approval\n" + proceed, calls{touch}, "touch"},
		{"there is none", " Bash command\n\n   ls\n   Run shell command\n" + proceed, calls{call("ls", "Bash", `{"command":"ls"}`)}, "ls"},
		{"a line may be either", " Bash command\n\n   touch a\n   rm b\n" + proceed, calls{bash("1", "touch a", "rm b"), bash("2", "touch a\nrm b", "")}, ""},

		{"an edit", editing, calls{touch, edit("plum", "plum")}, "plum"},
		{"two edits of one file", editing, calls{edit("pear", "pear"), edit("plum", "plum")}, "plum"},
		{"only another edit", editing, calls{edit("pear", "pear")}, ""},
		{"one that deletes a line of the context", editing, calls{call("1", "Edit", `{"file_path":"sub/a.txt","old_string":"two"}`)}, ""},
		{"two writes of one file", creating, calls{write("1", "three"), write("2", `- one\ntwo\n`)}, "2"},
		{"a file of that name elsewhere", editing, calls{call("1", "Edit", `{"file_path":"/etc/sub/a.txt"}`)}, ""},
		{"a read of that file", editing, calls{call("1", "Read", `{"file_path":"/project/sub/a.txt"}`)}, ""},
		{"a read", " Read file\n\n  Read(/etc/hosts)\n" + proceed, calls{call("read", "Read", `{"file_path":"/etc/hosts"}`)}, "read"},

		{"another tool", querying, calls{query("2", "select 2"), query("1", "select 1")}, "1"},
		{"another tool with that input", querying, calls{call("2", "mcp__db__drop", `{"sql":"select 1"}`), query("1", "select 1")}, "1"},
		{"another server", querying, calls{call("1", "mcp__dev__query", `{"sql":"select 1"}`)}, ""},
		{"another number", querying, calls{call("1", "mcp__db__query", `{"sql":"select 1","limit":7}`)}, ""},
		{"a value with escapes", mcp(`"select 1;\ndelete from \"users\""`), calls{query("1", `select 1;\ndelete from \"users\"`)}, "1"},
		{"and a call with its start", mcp(`"select 1; delete from \"users\""`), calls{query("1", "select 1"), query("2", `select 1; delete from \"users\"`)}, ""},
		{"a value that is cut short", mcp(`"select name, age fr…`), calls{query("1", "select name, age from users"), query("2", "select name, height")}, "1"},
		{"a search for what is fetched", " Fetch\n\n   example.com\n" + proceed, calls{call("1", "Grep", `{"pattern":"example"}`)}, ""},

		{"a skill", " Use skill \"tidy\"?\n" + proceed, calls{call("1", "Skill", `{"skill":"tidy","args":"all"}`)}, "1"},
		{"a lone question with a free answer", strings.NewReplacer("Ask  ", "Ask · ", "Type something else", "Oracle").Replace(asksWhich), calls{call("1", "AskUserQuestion", database)}, "1"},
		{"a question", asksWhich, calls{touch, call("ask", "AskUserQuestion", database)}, "ask"},
		{"a command that quotes it", fenced("Which database?", " echo Postgres SQLite"), calls{call("ask", "AskUserQuestion", database)}, ""},
		{"a review of no questions", "  Ask  Submit\n\n  ❯ 1. Submit answers\n    2. Cancel\n\n  esc to cancel", calls{call("1", "AskUserQuestion", `{}`)}, ""},
		{"a plan", " Exit plan mode?\n\n ❯ 1. Yes\n   2. No\n\n esc to cancel", calls{call("enter", "EnterPlanMode", `{}`), call("plan", "ExitPlanMode", `{}`)}, "plan"},
		{"a dialog at start-up", " Do you trust this folder?\n\n ❯ 1. Yes\n   2. No\n\n esc to cancel", calls{touch, call("1", "Skill", `{}`)}, ""},
	} {
		if got, isSure := Find(dialog(t, c.dialog), c.calls, "/project"); got.ID != c.want || isSure != (c.want != "") {
			t.Errorf("%s: got %q, want %q", c.name, got.ID, c.want)
		}
	}
}

func TestOptionsGoByTheirLabels(t *testing.T) {
	for options, want := range map[string][2]int{
		" ❯ 1. Yes\n   2. Yes, and always allow access\n   3. No": {0, 2},
		" ❯ No\n   Yes": {1, 0},
		" ❯ 1. Yes, and use auto mode\n   2. Yes, manually approve edits\n   3. No": {1, 2},
		" ❯ 1. Yes, and don't ask again\n   2. No, and block this site from now on": {-1, -1},
	} {
		d := dialog(t, " Do you want to proceed?\n"+options+"\n\n esc to cancel")
		if got := [2]int{Granting(d), Refusing(d)}; got != want {
			t.Errorf("got %d, want %d for\n%s", got, want, options)
		}
	}
}

// 2.1.220 does not indent the description of a check box.
func TestCheckBoxes(t *testing.T) {
	d := dialog(t, "←  ☒ Extras  ✔ Submit  →\n\nPick.\n\n  1. [✔] Logs\n  To a file\n❯ 2. [ ] Cache\n  In memory\n  3. [ ] Type something\n     Submit\n"+
		rule+"  4. Chat about this\n\nEnter to select · Esc to cancel")
	got := fmt.Sprintf("%q %q %d %d", d.Options, d.Ticked, d.Cursor, d.FreeAnswer())
	if want := `["Logs" "Cache" "Type something" "Chat about this"] ["Logs"] 1 2`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestButtonUnderCheckBoxes(t *testing.T) {
	d := dialog(t, "  Ask · H\n\n  Which?\n    1. [✔] A\n           a\n    2. [ ] Type something else\n  ❯    Submit\n\n  enter to confirm · esc to cancel")
	if Submitting(d) != 2 || d.Cursor != 2 {
		t.Errorf("the cursor is at %d of %q", d.Cursor, d.Options)
	}
}

func TestDistribute(t *testing.T) {
	question := func(takesSeveral bool, labels string) Question {
		q := Question{Text: labels, TakesSeveral: takesSeveral}
		for label := range strings.FieldsSeq(labels) {
			q.Options = append(q.Options, Option{Label: label})
		}
		return q
	}
	one, several := question(false, "a b"), question(true, "a b")
	for _, c := range []struct {
		questions     []Question
		answers, want string // a word in capitals is a free answer
	}{
		{[]Question{one}, "b", "[[b]]"},
		{[]Question{one}, "FREE", "[[FREE]]"},
		{[]Question{one}, "c", "is not offered"},
		{[]Question{one}, "a b", "is left over"},
		{[]Question{one, one}, "a", "there is no answer"},
		{[]Question{one, one}, "a a", "[[a] [a]]"},
		{[]Question{several}, "b FREE a", "[[b FREE a]]"},
		{[]Question{several, one}, "a b", "[[a] [b]]"},
		{[]Question{several, one}, "a b FREE", "[[a b] [FREE]]"},
		{[]Question{several, question(true, "c d")}, "a b c d", "[[a b] [c d]]"},
		{[]Question{several, several}, "a b a", "could be for"},
	} {
		var answers []Answer
		for word := range strings.FieldsSeq(c.answers) {
			answers = append(answers, Answer{Text: word, IsFree: word == strings.ToUpper(word)})
		}
		all, err := Distribute(c.questions, answers)
		got := strings.NewReplacer("{", "", " true}", "", " false}", "").Replace(fmt.Sprint(all, err))
		if !strings.Contains(got, c.want) {
			t.Errorf("%s for %v: got %s, want %s", c.answers, c.questions, got, c.want)
		}
	}
}

func TestCheckRecorded(t *testing.T) {
	given := [][]Answer{{{Text: "C"}, {Text: "C#, 2.13"}}}
	for recorded, isRight := range map[string]bool{`"C#, 2.13", C`: true, "C, C++, 2.13": false, "C, C#, 3.12": false, "C": false, "": false} {
		asked := call("1", "AskUserQuestion", database)
		asked.Result = fmt.Appendf(nil, `{"answers":{"Which database?":%q}}`, recorded)
		if err := CheckRecorded(asked, given); (err == nil) != isRight {
			t.Errorf("%q gives %v", recorded, err)
		}
	}
}
