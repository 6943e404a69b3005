package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/pending"
)

const (
	asked    = banner + "❯ Go.\n\n"
	touching = " Bash command\n\n   touch a\n   Make\n\n Do you want to proceed?\n"
	removing = " Bash command\n\n   rm b\n   touch a\n\n Do you want to proceed?\n"
	planning = " Exit plan mode?\n\n"
	whichOne = " ☐ DB\n\n Which database?\n\n"

	touchCall    = `"name":"Bash","input":{"command":"touch a","description":"Make"}`
	removeCall   = `"name":"Bash","input":{"command":"rm b","description":"touch a"}`
	planCall     = `"name":"ExitPlanMode","input":{}`
	questionCall = `"name":"AskUserQuestion","input":{"questions":[{"question":"Which database?","options":[{"label":"Postgres"},{"label":"SQLite"}]}]}`
)

// asking returns a dialog that stays until that input. The option that starts with > has the cursor.
func asking(subject, options, endsWith string) scene {
	text := asked + rule + subject
	for i, label := range strings.Split(options, "|") {
		cursor := " "
		if rest, isChosen := strings.CutPrefix(label, ">"); isChosen {
			cursor, label = "❯", rest
		}
		text += fmt.Sprintf(" %s %d. %s\n", cursor, i+1, label)
	}
	return scene{screen: text + "\n esc to cancel", status: forPermission, turnEnded: true, endsWith: endsWith}
}

// replyScripted replies in a session whose transcript has those calls, with the ids 1, 2 and so on.
func replyScripted(t *testing.T, host *scriptedHost, reply Reply, calls ...string) (result *Result, err error) {
	t.Helper()
	config := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", config)
	lines := with(`"sessionId":"`+sessionID+`"`, user("Go."))
	for i, call := range calls {
		lines += fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"%d",%s}]}}`+"\n", i+1, call)
	}
	record(t, config, sessionID, lines)
	host.running = true
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		r := &run{Options: Options{Keep: "chat", Await: true, Reply: reply}}
		result, err = r.askKept(ctx, &keptSession{client: host, id: r.Keep})
	})
	return result, err
}

func answer(label string) Reply { return Reply{Answers: []pending.Answer{{Text: label}}} }

func freely(text string) Reply { return Reply{Answers: []pending.Answer{{Text: text, IsFree: true}}} }

func TestReplyChoosesByLabel(t *testing.T) {
	next := asking(removing, ">Yes|No", "")
	for _, c := range []struct {
		name   string
		call   string
		reply  Reply
		scenes []scene
	}{
		{"Yes comes second", touchCall, Reply{Allow: "1"}, []scene{asking(touching, ">No|Yes", "Down"), asking(touching, "No|>Yes", "Enter")}},
		{"No comes after auto mode", touchCall, Reply{Deny: "1"}, []scene{
			asking(touching, ">Yes|Yes, and switch to auto mode|No", "Down"),
			asking(touching, "Yes|>Yes, and switch to auto mode|No", "Down"),
			asking(touching, "Yes|Yes, and switch to auto mode|>No", "Enter"),
		}},
		{"a person has moved the cursor", touchCall, Reply{Allow: "1"}, []scene{asking(touching, "Yes|>No", "Up"), asking(touching, ">Yes|No", "Enter")}},
		{"there is no No", touchCall, Reply{Deny: "1"}, []scene{asking(touching, ">Yes|Type here to tell Claude", "Escape")}},
		{"a plan", planCall, Reply{Allow: "1"}, []scene{
			asking(planning, ">Yes, and use auto mode|Yes, manually approve edits", "Down"),
			asking(planning, "Yes, and use auto mode|>Yes, manually approve edits", "Enter"),
		}},
		{"a free answer", questionCall, freely("Oracle"), []scene{
			asking(whichOne, "Postgres|>SQLite|Type something.", "Down"),
			asking(whichOne, "Postgres|SQLite|>Type something.", "Oracle"),
			asking(whichOne, "Postgres|SQLite|>Oracle", "Enter"),
		}},
		{"what to change in a plan", planCall, freely("Less."), []scene{
			asking(planning, ">Yes|Tell Claude what to change", "Down"),
			asking(planning, "Yes|>Tell Claude what to change", "Less."),
			asking(planning, "Yes|>Less.", "Enter"),
		}},
		{"several, after a person has ticked another", strings.Replace(questionCall, `"options"`, `"multiSelect":true,"options"`, 1), answer("SQLite"), []scene{
			asking(whichOne, ">[✔] Postgres|[ ] SQLite", "Enter"),
			asking(whichOne, ">[ ] Postgres|[ ] SQLite", "Down"),
			asking(whichOne, "[ ] Postgres|>[ ] SQLite", "Enter"),
			asking(whichOne, "[ ] Postgres|>[✔] SQLite", "Tab"),
			asking(" ☒ DB\n\n Ready to submit your answers?\n\n", ">Submit answers|Cancel", "Enter"),
		}},
		{"a question", questionCall, answer("SQLite"), []scene{
			asking(whichOne, ">Postgres|SQLite|Type something.", "Down"),
			asking(whichOne, "Postgres|>SQLite|Type something.", "Enter"),
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var want []string
			for _, s := range c.scenes {
				want = append(want, s.endsWith)
			}
			slowToClose := c.scenes[len(c.scenes)-1]
			slowToClose.lasts = 2 * time.Second
			host := &scriptedHost{scenes: append(c.scenes, slowToClose, next)}
			result, err := replyScripted(t, host, c.reply, c.call, removeCall)
			if !slices.Equal(host.inputs, want) {
				t.Errorf("it sent %q, want %q", host.inputs, want)
			}
			if err != nil || result.State != claude.Permission || result.Pending == nil || result.Pending.ID != "2" {
				t.Errorf("got %+v and %v, want the next call", result, err)
			}
		})
	}
}

func TestReplyThatDoesNotFitSendsNothing(t *testing.T) {
	permission := asking(touching, ">Yes|No", "")
	question := asking(whichOne, ">Postgres|SQLite|Type something.", "")
	for _, c := range []struct {
		scene scene
		reply Reply
		want  string
	}{
		{permission, Reply{Allow: "2"}, `the pending call is 1, and not "2"`},
		{permission, answer("Yes"), "only --allow 1 or --deny 1"},
		{asking(touching, ">Yes, and don't ask again|No", ""), Reply{Allow: "1"}, "no option is known to grant"},
		{asking(planning, ">Yes, and use auto mode|No", ""), answer("Yes, and use auto mode"), "may also change a mode"},
		{asking(planning, ">Yes|No", ""), answer("Maybe"), "is not offered"},
		{question, answer("Oracle"), "is not offered"},
		{question, Reply{Allow: "4"}, "is a question"},
		{asking(" Do you trust this folder?\n\n", ">Yes|No", ""), answer("Yes"), "not known to be about a call"},
		{scene{screen: asked + emptyBox, status: working}, Reply{Allow: "1"}, "no call is pending"},
	} {
		host := &scriptedHost{scenes: []scene{c.scene}}
		result, err := replyScripted(t, host, c.reply, touchCall, removeCall, planCall, questionCall)
		if err != nil || !result.IsError || !strings.Contains(result.Problem.Error(), c.want) || len(host.inputs) > 0 {
			t.Errorf("got %+v and %v after %q, want %q", result, err, host.inputs, c.want)
		}
	}
}

// 2.1.220 puts a newer dialog in the place of the one that is open.
func TestReplyStopsWhenAnotherDialogTakesOver(t *testing.T) {
	for name, first := range map[string]scene{
		"before Enter":        {screen: asking(touching, ">Yes|No", "").screen, status: forPermission, lasts: time.Millisecond},
		"as the cursor moves": asking(touching, ">No|Yes", "Down"),
	} {
		host := &scriptedHost{scenes: []scene{first, asking(removing, "No|>Yes", "")}}
		_, err := replyScripted(t, host, Reply{Allow: "1"}, touchCall, removeCall)
		if err == nil || !strings.Contains(err.Error(), "the dialog has changed") || slices.Contains(host.inputs, "Enter") {
			t.Errorf("%s: got %v after %q", name, err, host.inputs)
		}
	}
}

func TestInterrupt(t *testing.T) {
	atWork := scene{screen: asked + "✻ Working…\n\n" + emptyBox, status: working, endsWith: "Escape"}
	stopped := scene{screen: asked + "∷ Interrupted\n\n" + emptyBox, status: idle}
	putBack := scene{screen: banner + rule + "❯\u00a0Go.\n" + rule + "  ⏸ manual mode on", status: idle, endsWith: "Ctrl+U"}
	for name, c := range map[string]struct {
		scenes []scene
		want   string
	}{
		"no turn":                {[]scene{stopped}, ""},
		"a turn":                 {[]scene{atWork, stopped}, "Escape"},
		"a sub-agent's dialog":   {[]scene{asking(touching, ">Yes|No", "Escape"), atWork, stopped}, "Escape Escape"},
		"its prompt is put back": {[]scene{atWork, putBack, {screen: banner + emptyBox, status: idle}}, "Escape Ctrl+K Ctrl+U"},
	} {
		synctest.Test(t, func(t *testing.T) {
			host := &scriptedHost{running: true, scenes: c.scenes}
			kept := &keptSession{client: host, id: "chat"}
			r := &run{Options: Options{Keep: kept.id, Await: true, Source: claude.FromScreen}, terminal: kept}
			if err := r.interrupt(t.Context(), kept); err != nil || strings.Join(host.inputs, " ") != c.want {
				t.Errorf("%s: got %v after %q, want %q", name, err, host.inputs, c.want)
			}
		})
	}
}

func TestEnd(t *testing.T) {
	atRest := scene{screen: asked + "● Yes.\n\n" + endLine + emptyBox, status: done, turnEnded: true, endsWith: "Enter"}
	const aboutWork = " Background work is running\n\n"
	gone := scene{exited: true}
	for name, c := range map[string]struct {
		scenes   []scene
		want     string
		isKilled bool
	}{
		"its hooks take a while": {[]scene{atRest, {screen: atRest.screen, lasts: 20 * time.Second}, gone}, "/exit  Enter", true},
		"work in the background": {
			[]scene{atRest, asking(aboutWork, ">Stay|Exit anyway", "Down"), asking(aboutWork, "Stay|>Exit anyway", "Enter"), gone},
			"/exit  Enter Down Enter", true,
		},
		"another question": {[]scene{atRest, asking(" Remove the worktree?\n\n", ">Yes|No", "")}, "/exit  Enter", false},
		"at its start":     {[]scene{{screen: banner + rule + " Trust this folder?\n\n ❯ 1. Yes\n   2. No\n\n esc to cancel"}}, "", true},
	} {
		synctest.Test(t, func(t *testing.T) {
			host := &scriptedHost{running: true, scenes: c.scenes}
			kept := &keptSession{client: host, id: "chat"}
			r := &run{Options: Options{Keep: kept.id, Await: true, Source: claude.FromScreen}, terminal: kept}
			err := r.end(t.Context(), kept)
			isLast := host.current == len(c.scenes)-1
			if (err == nil) != c.isKilled || host.running == c.isKilled || !isLast || strings.Join(host.inputs, " ") != c.want {
				t.Errorf("%s: got %v after %q, in scene %d", name, err, host.inputs, host.current)
			}
		})
	}
}
