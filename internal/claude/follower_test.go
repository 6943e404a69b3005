package claude

import (
	"errors"
	"testing"

	"terminal-capture/internal/delta"
)

// follow returns the last report, the index of the screen that ended the run or -1, and what prefixdelta prints.
func follow(f Follower, screens ...string) (r Report, end int, printed string) {
	var stream delta.Stream
	for i, screen := range screens {
		var over bool
		r, over = f.Next(Parse([]byte(screen)))
		added, _ := stream.Next(r.Text)
		printed += added
		if over {
			return r, i, printed
		}
	}
	return r, -1, printed
}

// during draws a prompt and what follows it, above a busy footer.
func during(transcript string) string { return asked("2.1.358", transcript, atWork) }

// after draws the same with an end line, above an idle footer.
func after(transcript string) string { return asked("2.1.358", transcript+endLine, autoMode) }

func TestRedrawnAnswerFails(t *testing.T) {
	screens := []string{during("● One\n\n  two"), during("● One\n\n  2\n\n  three"), after("● One\n\n  2\n\n  three")}
	for _, interim := range []bool{false, true} {
		r, end, _ := follow(Follower{Options: Options{Interim: interim}, Turns: 1}, screens...)
		if end != 2 || !r.IsError || !errors.Is(r.Problem, errRedrawn) {
			t.Errorf("it ended at %d with %+v", end, r)
		}
	}
	if r, _, _ := follow(Follower{Turns: 1, LastOnly: true}, screens...); r.IsError {
		t.Errorf("with nothing printed, got %v", r.Problem)
	}
}

func TestStreamAddsUp(t *testing.T) {
	const call = "● Looking.\n\n● Update(a)" + result + "Done"
	for want, screens := range map[string][]string{
		"Looking.\nFound.":            {during("● Looking.\n\n  Update(a)\n\n✻ Hm…"), during(call), after(call + "\n\n● Found.")},
		"One.\n\nTwo.":                {during("● One."), during("● One.\n\n● Two."), after("● One.\n\n● Two.")},
		"One two":                     {during("● One"), during("● Glitch"), after("● One two")},
		"1. A\n   1. B":               {during("● 1. A\n     a."), after("● 1. A\n     a. B")},
		"See:\n\n| a |\n|---|\n| b |": {during("● See:\n\n  | a |"), after("● See:\n\n  ┌───┐\n  │ a │\n  ├───┤\n  │ b │\n  └───┘")},
	} {
		if r, _, printed := follow(Follower{Turns: 1}, screens...); r.IsError || printed != want {
			t.Errorf("got %q (%v), want %q", printed, r.Problem, want)
		}
	}
}

func TestSpinnerAloneShowsAPendingCall(t *testing.T) {
	screen := asked("2.1.50", "● Starting.\n\n  Bash(make)"+result+"Running…\n\n✽ Forming…", "A notice that hides the hints")
	if _, _, printed := follow(Follower{Turns: 1}, screen); printed != "Starting." {
		t.Errorf("got %q", printed)
	}
}

func TestEachPromptHasItsOwnStream(t *testing.T) {
	const again = "● One." + endLine + "\n\n❯ Go.\n\n"
	if r, end, _ := follow(Follower{Turns: 2}, during("● One."), after("● One."), after(again+"● Two.")); end != 2 || r.IsError {
		t.Errorf("it ended at %d with %+v", end, r)
	}
}

func TestFollowerOutlastsBackgroundWork(t *testing.T) {
	const soon = "● Soon." + endLine
	r, end, _ := follow(Follower{Turns: 1},
		asked("2.1.358", soon+" · 1 shell still running", autoMode),
		asked("2.1.358", soon, autoMode),
		after(soon+"\n\n● Background command \"A\" completed (exit code 0)\n\n● Soon."))
	if end != 2 || r.IsError {
		t.Errorf("it ended at %d with %+v", end, r)
	}
}

func TestHintThatWasSeenCanBeMissed(t *testing.T) {
	if _, end, _ := follow(Follower{Turns: 1}, asked("2.1.321", "● Yes.", atWork), asked("2.1.321", "● Yes.", autoMode)); end != 1 {
		t.Errorf("it ended at %d", end)
	}
}

func TestResumedTakesNoEarlierTurn(t *testing.T) {
	const old = "● Old." + endLine
	const prompt = old + "\n\n❯ Again."
	for _, c := range []struct {
		name    string
		screens []string
		want    string
	}{
		{"only history", []string{after("● Old.")}, ""},
		{"a busy footer under it", []string{during(old), after("● Old.")}, ""},
		{"a spinner under it", []string{during("● Old.\n\n✻ Hm…"), asked("2.1.358", "● Old.", autoMode)}, ""},
		{"a prompt that is taken back", []string{during(prompt), after("● Old.")}, ""},
		{"a new turn", []string{during(old), after("● Old."), during(prompt), after(prompt + "\n\n● New.")}, "New."},
		{"the same answer again", []string{during(prompt), after(prompt + "\n\n● Old.")}, "Old."},
		{"first seen in mid-answer", []string{during(prompt + "\n\n● New"), during(prompt + "\n\n● New one"), after(prompt + "\n\n● New one")}, "New one"},
	} {
		r, end, printed := follow(Follower{Turns: 1, Resumed: true}, c.screens...)
		if printed != c.want || r.Result != c.want || (end >= 0) != (c.want != "") {
			t.Errorf("%s: it ended at %d with %q, and printed %q", c.name, end, r.Result, printed)
		}
	}
}
