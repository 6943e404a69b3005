package state

import (
	"testing"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/vt/screen"
)

func TestClassify(t *testing.T) {
	reading := Observation{Activity: child.Activity{Known: true, Waiting: child.Yes, OnlyReads: true}, Discipline: child.Discipline{Echo: true}}
	working := reading
	working.Report.State = screen.Working
	asleep := reading
	asleep.Waiting = child.No
	at := func(before string) Cursor { return Cursor{Before: before} }
	for name, c := range map[string]struct {
		Snapshot
		want State
	}{
		"a prompt while work is reported":   {Snapshot{Observation: working, Cursor: at("$ ")}, Working},
		"a question while it sleeps":        {Snapshot{Observation: asleep, Cursor: at("Ready? ")}, Working},
		"the alternate screen":              {Snapshot{Observation: reading, Cursor: at("$ "), Alternate: true}, InTUI},
		"a hidden cursor":                   {Snapshot{Observation: reading, CursorHidden: true}, InTUI},
		"a hidden cursor behind a relay":    {Snapshot{Observation: reading, CursorHidden: true, MayRelay: true}, Unknown},
		"a shell":                           {Snapshot{Observation: reading, Cursor: at("~/src ❯ ")}, AtPrompt},
		"a REPL with typed text":            {Snapshot{Observation: reading, Cursor: at(">>> 6*"), IsTyping: true, InputPrompt: ">>> "}, AtPrompt},
		"unfinished text":                   {Snapshot{Observation: reading, Cursor: at("Folder: ")}, AtQuestion},
		"unfinished text behind a relay":    {Snapshot{Observation: reading, Cursor: at("Copying: "), MayRelay: true}, Unknown},
		"a question's words behind a relay": {Snapshot{Observation: reading, Cursor: at("Go on? [y/N] "), MayRelay: true}, AtQuestion},
		"a question that has been answered": {Snapshot{Observation: reading, Cursor: at("Go on? "), IsAnswered: true}, Unknown},
		"a percentage":                      {Snapshot{Observation: reading, Cursor: at("42%"), MayRelay: true}, Unknown},
	} {
		if got := c.Classify(); got != c.want {
			t.Errorf("%s: the state is %d, not %d", name, got, c.want)
		}
	}
}
