package exact

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/transcript"
)

// Lines of a transcript.
const (
	closed   = `{"type":"system","subtype":"turn_duration"}` + "\n"
	broken   = "{]\n"
	apiError = `{"type":"assistant","isApiErrorMessage":true,"message":{"content":"API Error: 400"}}` + "\n"
	toolUse  = `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"make"}}]}}` + "\n"
	openTask = toolUse + `{"type":"user","toolUseResult":{"backgroundTaskId":"t1"},"message":{"content":[{"type":"tool_result","content":"Running."}]}}` + "\n"
)

func user(text string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":"s","message":{"content":%q}}`+"\n", text)
}

func says(text string) string { return stops("end_turn", text) }

func stops(reason, text string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"stop_reason":%q,"content":%q}}`+"\n", reason, text)
}

// record writes a transcript, and returns its path and its finder.
func record(t *testing.T, lines string) (string, *transcript.Finder) {
	t.Helper()
	projects := t.TempDir()
	path := filepath.Join(projects, "project", "s.jsonl")
	if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(lines), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path, transcript.NewFinder(projects, "s")
}

func read(t *testing.T, lines string) []*transcript.Turn {
	t.Helper()
	_, finder := record(t, lines)
	turns, err := finder.Find()
	if err != nil {
		t.Fatal(err)
	}
	return turns
}

// screen returns the report of a screen that has these prompts, and ends with that answer.
func screen(answer string, prompts ...string) claude.Report {
	report := claude.Report{Source: claude.FromScreen}
	for _, prompt := range prompts {
		report.Turns = append(report.Turns, claude.Turn{Role: "user", Text: prompt})
	}
	report.Succeed(answer)
	return report
}

func TestShows(t *testing.T) {
	for _, c := range []struct {
		name, shown, written string
		want                 bool
	}{
		{"marks that are lost", "see init.py", "see __init__.py", true},
		{"words that run together", "verylong", "**very**long", true},
		{"a list that is numbered anew", "1. One\n   a. Two", "7. One\n   7. Two", true},
		{"a link that is added", "[a/b#4](https://github.com/a/b/issues/4)", "a/b#4", true},
		{"a table in another order", "Name: Ann Age: 30", "| Name | Age |\n| Ann | 30 |", true},
		{"an accent in another form", "caf\u00e9", "cafe\u0301", true},
		{"another word", "It is Rome.", "It is Paris.", false},
		{"a part of a number", "It is 4.", "It is 42.", false},
		{"nothing written", "Yes.", "", false},
	} {
		if got := shows(c.shown, c.written); got != c.want {
			t.Errorf("%s: shows(%q, %q) is %v", c.name, c.shown, c.written, got)
		}
	}
}

func TestShowsPrompt(t *testing.T) {
	long := strings.Repeat("word ", 100)
	for _, c := range []struct {
		shown, sent string
		want        bool
	}{
		{"Why\n  not?", "Why not?", true},
		{long[:300] + "…", long, true},
		{"Why", "Why not?", false},
		{"", "Why?", false},
	} {
		if got := ShowsPrompt(c.shown, c.sent); got != c.want {
			t.Errorf("ShowsPrompt(%.20q, %.20q) is %v", c.shown, c.sent, got)
		}
	}
}

func TestCheck(t *testing.T) {
	paris := screen("Paris.")
	failure := claude.Report{State: claude.Error, Result: "API Error: 400"}
	unknown := claude.Report{State: claude.Unknown}
	for _, c := range []struct {
		name, lines string
		shown       claude.Report
		surelyOurs  bool
		want        error
	}{
		{"they agree", says("**Paris**."), paris, false, nil},
		{"only the prompt", "", paris, true, ErrLags},
		{"at a call of a tool", says("Paris.") + toolUse, paris, true, ErrLags},
		{"before a call that is not written yet", stops("tool_use", "I will look for Paris."), paris, true, ErrLags},
		{"cut after an earlier message", says("I will look for Paris.") + says("Paris.")[:30], paris, true, ErrDamaged},
		{"cut after the answer", says("Paris.") + closed[:10], paris, true, nil},
		{"cut", says("Paris.")[:30], paris, true, ErrDamaged},
		{"another answer", says("Rome.") + closed, paris, false, ErrDiffers},
		{"another answer, with more to come", says("Rome."), paris, true, ErrDiffers},
		{"two messages drawn as one", says("I will look.") + toolUse + says("Paris."), screen("I will look.\n\nParis."), false, nil},
		{"a last message that is not drawn", says("Paris.") + toolUse + says("Rome."), paris, false, ErrDiffers},
		{"a misread screen", says("Rome.") + closed, paris, true, nil},
		{"an error on both", apiError, failure, false, nil},
		{"an error on the screen alone", says("I will."), failure, false, ErrDiffers},
		{"an answer that reads like an error", says("API Error: 400"), failure, false, nil},
		{"an unknown layout", says("Paris."), unknown, false, nil},
		{"an unknown layout and a broken line", says("I will.") + broken + closed, unknown, true, ErrDamaged},
		{"an unknown layout and an open task", openTask + says("Started.") + closed, unknown, true, ErrLags},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Check(read(t, user("Where?")+c.lines)[0], c.shown, c.surelyOurs); !errors.Is(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestReport(t *testing.T) {
	for _, c := range []struct {
		name, lines string
		opts        claude.Options
		state       claude.State
		text        string
		problem     string // a part of it, or "" for none
	}{
		{name: "an answer", lines: says("One.") + says("__Two__"), state: claude.Complete, text: "__Two__"},
		{name: "interim", lines: says("One.") + says("Two."), opts: claude.Options{Interim: true}, state: claude.Complete, text: "One.\n\nTwo."},
		{name: "an error", lines: apiError, state: claude.Error, text: "API Error: 400", problem: `reports "API Error: 400"`},
		{name: "interrupted", lines: user("[Request interrupted by user]"), state: claude.Interrupted, problem: "interrupted"},
		{name: "no last message", lines: toolUse + closed, state: claude.Complete, problem: "without a last message"},
		{name: "out of tokens", lines: stops("max_tokens", "Hal"), state: claude.Complete, text: "Hal", problem: "token limit"},
		{name: "partial", lines: stops("max_tokens", "Hal"), opts: claude.Options{Partial: true}, state: claude.Complete, text: "Hal"},
	} {
		t.Run(c.name, func(t *testing.T) {
			offer := claude.Report{State: claude.Dialog, IsError: true, Result: "Drawn.", Question: "Make auto mode your default?"}
			r := Report(read(t, user("Why?")+c.lines)[0], offer, c.opts)
			if r.State != c.state || r.Text != c.text {
				t.Errorf("got %s and %q, want %s and %q", r.State, r.Text, c.state, c.text)
			}
			if r.IsError != (c.problem != "") || !strings.Contains(fmt.Sprint(r.Problem), c.problem) {
				t.Errorf("the problem is %v, want %q", r.Problem, c.problem)
			}
			if r.Source != claude.FromTranscript || r.SessionID != "s" || r.Question != "" {
				t.Errorf("got %+v, want the transcript's source and session, and no question", r)
			}
		})
	}
}

func TestReportHasTheTurnsUpToItsOwn(t *testing.T) {
	turns := read(t, user("Hi.")+apiError+user("Build.")+openTask+says("Started.")+user("Later."))
	want := []claude.Turn{
		{Role: "user", Text: "Hi."},
		{Role: "error", Text: "API Error: 400"},
		{Role: "user", Text: "Build."},
		{Role: "tool_use", Name: "Bash", Text: "make"},
		{Role: "tool_result", Text: "Running."},
		{Role: "assistant", Text: "Started."},
	}
	if got := Report(turns[1], claude.Report{}, claude.Options{}).Turns; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShownTurn(t *testing.T) {
	const none = -1
	twice := user("Where?") + says("Paris.") + user("Where?") + says("Rome.")
	for _, c := range []struct {
		name, lines string
		shown       claude.Report
		want        int
	}{
		{"the conversation has gone on", user("Where?") + says("Paris.") + user("Why?"), screen("Paris.", "Where?"), 0},
		{"the first of two like prompts", twice, screen("Paris.", "Where?"), 0},
		{"the second of them", twice, screen("Rome.", "Where?", "Where?"), 1},
		{"the second, with the first cleared", twice, screen("Rome.", "Where?"), 1},
		{"the second is not recorded yet", user("Where?") + says("Paris."), screen("Paris.", "Where?", "Where?"), none},
		{"another prompt", twice, screen("Rome.", "Why?"), none},
	} {
		t.Run(c.name, func(t *testing.T) {
			turns := read(t, c.lines)
			if got := slices.Index(turns, ShownTurn(turns, c.shown)); got != c.want {
				t.Errorf("got turn %d, want %d", got, c.want)
			}
		})
	}
}

func TestFromSession(t *testing.T) {
	for _, c := range []struct {
		name, early, late string // the late lines come just before the wait is over
		result            string
		reason, problem   error
	}{
		{name: "there", early: user("Which?") + says("__init__"), result: "__init__"},
		{name: "late", early: user("Which?"), late: says("__init__"), result: "__init__"},
		{name: "never whole", early: user("Which?"), result: "init", reason: ErrLags},
		{name: "only an earlier turn", early: user("Before?") + says("__init__") + closed, result: "init", reason: ErrNoTurn},
		{name: "an open task", early: user("Which?") + openTask + says("__init__") + closed, result: "__init__", problem: ErrOpenTask},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				path, finder := record(t, c.early)
				lateWrite := time.AfterFunc(MaxLag*9/10, func() {
					if err := os.WriteFile(path, []byte(c.early+c.late), 0o600); err != nil {
						t.Error(err)
					}
				})
				defer lateWrite.Stop()
				r, reason := FromSession(finder, screen("init", "Which?"), claude.Options{})
				if r.Result != c.result || !errors.Is(reason, c.reason) || !errors.Is(r.Problem, c.problem) {
					t.Errorf("got %q, %v, %v; want %q, %v, %v", r.Result, reason, r.Problem, c.result, c.reason, c.problem)
				}
			})
		})
	}
}

func TestAReminderBeforeAWakeUpKeepsTheEarlierReply(t *testing.T) {
	const reminder = `{"type":"user","isMeta":true,"message":{"content":"<system-reminder>"}}` + "\n"
	turns := read(t, user("Go.")+says("Early.")+reminder+user("<task-notification>")+says("Late."))
	if got := turns[0].Answer().Printed(); got != "Early.\n\nLate." {
		t.Errorf("got %q", got)
	}
}

func TestAMisfiledTurnHasNoSessionToResume(t *testing.T) {
	for session, want := range map[string]string{`"s"`: "s", `"other"`: ""} {
		turn := read(t, strings.Replace(user("Why?"), `"s"`, session, 1)+says("Because."))[0]
		if got := Describe(turn, claude.Report{}).SessionID; got != want {
			t.Errorf("a turn of the session %s in s.jsonl has the id %q, not %q", session, got, want)
		}
	}
}
