package claude

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

var rule = strings.Repeat("─", 40)

// idle draws a transcript as a release from 2.1.358 on does, between turns.
func idle(transcript string) string {
	return " ▐▛███▛█   Claude Code v2.1.358\n\n" + transcript + "\n\n" + rule + "\n❯\u00a0Try \"fix it\"\n" + rule + "\n  ? for shortcuts\n"
}

// busy draws it during a turn.
func busy(transcript string) string {
	return strings.Replace(idle(transcript), "? for shortcuts", "esc to interrupt", 1)
}

// finished draws a whole turn with that answer.
func finished(answer string) string {
	return idle("❯ Why?\n\n● " + answer + "\n\n✻ Baked for 1s")
}

func TestStates(t *testing.T) {
	for _, c := range []struct {
		name, screen string
		state        State
		result       string
	}{
		{"an answer", finished("Because."), Complete, "Because."},
		{"on macOS", strings.ReplaceAll(finished("Because."), "●", "⏺"), Complete, "Because."},
		{"saved with CRLF", strings.ReplaceAll(finished("Because."), "\n", "\r\n"), Complete, "Because."},
		{"under a shell's prompt", "$ claude\n" + finished("Because."), Complete, "Because."},
		{"lookalikes", finished("See:\n\n  ● a\n  ❯ b\n  ✻ Baked for 2s\n  esc to interrupt"), Complete, "See:\n\n● a\n❯ b\n✻ Baked for 2s\nesc to interrupt"},
		{"wrapped prose", finished("One two three four five six seven\n  eighteen.\n\n  - a\n  - b"), Complete, "One two three four five six seven eighteen.\n\n- a\n- b"},
		{"code", finished("if x:\n      y()"), Complete, "if x:\n    y()"},
		{"no end line yet", busy("❯ Why?\n\n● Because"), Working, "Because"},
		{"a suggestion is no prompt", idle(""), Ready, ""},
		{"an error", idle("❯ Why?\n\n∷ API Error: 400 Bad"), Error, "API Error: 400 Bad"},
		{"an interruption", idle("❯ Why?\n\n● Bec\n\n∷ Interrupted"), Interrupted, "Bec"},
		{"a new kind of block", idle("❯ Why?\n\n● Because.\n\n◆ Something new"), Unknown, ""},
		{"no input box", "❯ Why?\n\n● Because.\n", Unknown, ""},
		{"another program", "$ ls\nREADME.md\n", Unknown, ""},
		{"nothing", "", Unknown, ""},
	} {
		r := Parse([]byte(c.screen)).Report(Options{})
		if r.State != c.state || r.Result != c.result || r.IsError != (c.state != Complete) {
			t.Errorf("%s: got %s, %q, is_error %t", c.name, r.State, r.Result, r.IsError)
		}
	}
}

func TestPartialAcceptsOnlyAnAnswer(t *testing.T) {
	for screen, isAccepted := range map[string]bool{
		busy("❯ Why?\n\n● Bec"):            true,
		idle("❯ Why?"):                     false,
		idle("❯ Why?\n\n∷ API Error: 400"): false,
	} {
		if r := Parse([]byte(screen)).Report(Options{Partial: true}); r.IsError == isAccepted {
			t.Errorf("is_error is %t for\n%s", r.IsError, screen)
		}
	}
}

func TestStreamedTextLosesAndGainsNothing(t *testing.T) {
	box := "\n\n" + rule + "\n❯\u00a0\n" + rule + "\n"
	for _, c := range []struct {
		name    string
		screens []string
		want    string
	}{
		{"two calls whose marks have blinked off", []string{"❯ Go.\n\n● Looking.\n\n  Bash(ls)\n  ⎿ \u00a0Running…\n\n  Read(a)\n\n✻ Hm… (esc to interrupt)" + box}, "Looking."},
		{"the top of the screen has been printed", []string{"● Alpha beta" + box + "  esc to interrupt", "  beta\n  gamma" + box + "  esc to interrupt"}, "gamma"},
		{"the top of the screen is new", []string{"● Alpha" + box + "  esc to interrupt", "  beta\n  gamma" + box + "  esc to interrupt"}, "beta\ngamma"},
	} {
		var follower Follower
		var r Report
		for _, screen := range c.screens {
			r, _ = follower.Next(Parse([]byte(screen)))
		}
		if r.Text != c.want {
			t.Errorf("%s: got %q, want %q", c.name, r.Text, c.want)
		}
	}
}

func TestClipboardMustAgreeWithTheScreen(t *testing.T) {
	screen := idle("❯ Why?\n\n● Title\n  x\n\n✻ Baked for 1s\n\n❯ /copy\n  ⎿ \u00a0Copied to clipboard")
	for copied, want := range map[string]string{"IyMjIFRpdGxlCng=": "### Title\nx", "b3RoZXI=": "Title\nx"} {
		if got := Parse([]byte(screen + "\x1b]52;c;" + copied + "\a")).Report(Options{}).Result; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCopyPickerIsNoQuestion(t *testing.T) {
	screen := "❯ Why?\n\n● Two\n  rows\n\n✻ Baked for 1s\n\n" + rule + "\n Copy response\n\n ❯ Full response\n   Code block\n"
	c := Parse([]byte(screen))
	r := c.Report(Options{})
	if !c.ExpectsCopy() || r.IsError || r.Question != "" {
		t.Errorf("got %+v", r)
	}
}

func stored(t testing.TB, name string) fixture.Recording {
	return fixture.LoadRecording(t, filepath.Join(fixture.Root, "testdata/claude/corpus", name))
}

func TestMarkdownComesBack(t *testing.T) {
	got := Parse(lastScreen(stored(t, "2.1.358-inline-markup"), "ansi")).Report(Options{}).Result
	for _, want := range []string{"# Release notes\n", "**bold text**, *italic text*, ***both at once***, `inline code`", "\n> A quoted line.\n", "snake_case_names and 2 * 3 * 4."} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
	for _, name := range []string{"2.1.358-inline-copy-lists", "1.0.128-paragraphs"} {
		if truth := stored(t, name); Parse(lastScreen(truth, "ansi")).Report(Options{}).Result != truth.Answer {
			t.Errorf("%s is not byte-equal", name)
		}
	}
}

func TestToolTurns(t *testing.T) {
	want := []Turn{
		{Role: RoleUser, Text: "Count to three."},
		{Role: RoleAssistant, Text: "I will run a command first."},
		{Role: RoleToolUse, Name: "Bash", Text: "seq 3"},
		{Role: RoleToolResult, Text: "1\n2\n3"},
		{Role: RoleAssistant, Text: "It printed **three** numbers."},
	}
	for _, name := range []string{"2.1.358-inline-tool-bash", "2.0.77-tool-bash"} {
		if r := Parse(lastScreen(stored(t, name), "ansi")).Report(Options{}); !slices.Equal(r.Turns, want) || r.NumTurns != 2 {
			t.Errorf("%s: got %d turns: %q", name, r.NumTurns, r.Turns)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(finished("\x1b[1mA\x1b[m\n\n  ┌─┬─┐\n  │a│b│\n  ├─┼─┤\n  │c│d│\n  └─┴─┘\n  ▎ q\n  1. x\n     a. y")))
	for _, name := range []string{"2.1.358-inline-permission", "2.1.358-inline-trust", "2.0.77-tool-bash", "1.0.128-interrupted"} {
		f.Add([]byte(strings.ReplaceAll(string(lastScreen(stored(f, name), "ansi")), rule+rule, "")))
	}
	f.Fuzz(func(t *testing.T, screen []byte) {
		follower := Follower{Turns: 1}
		r, _ := follower.Next(Parse(screen))
		isWholeAnswer := r.State == Complete && !r.Truncated && r.Result != ""
		if !r.IsError && !isWholeAnswer {
			t.Errorf("%+v is no error", r)
		}
	})
}
