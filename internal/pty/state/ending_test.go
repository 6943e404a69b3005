package state

import (
	"errors"
	"testing"

	"terminal-capture/internal/pty/child"
)

// What the system shows of a program that waits in each way.
var (
	blocked     = child.Activity{Known: true, Waiting: child.Yes, OnlyReads: true, ReadsAlone: true}
	withThreads = child.Activity{Known: true, Waiting: child.Yes, OnlyReads: true}
	eventLoop   = child.Activity{Known: true, Waiting: child.Yes}
	sleeping    = child.Activity{Known: true, Waiting: child.No}
	unsure      = child.Activity{Known: true, Waiting: child.Unsure}

	raw       = child.Discipline{Raw: true}
	canonical = child.Discipline{Echo: true}
	hidden    = child.Discipline{}
)

type change func(*Snapshot)

func relayed(s *Snapshot)     { s.MayRelay = true }
func alternate(s *Snapshot)   { s.Alternate = true }
func hidesCursor(s *Snapshot) { s.CursorHidden = true }
func answered(s *Snapshot)    { s.IsAnswered = true }
func inShell(s *Snapshot) {
	s.IsShell, s.HasLineEditor, s.TakesPastes = func() bool { return true }, true, true
}
func below(line string) change { return func(s *Snapshot) { s.Above = []string{line} } }

func snapshot(activity child.Activity, mode child.Discipline, before string, changes ...change) Snapshot {
	s := Snapshot{Observation: Observation{Activity: activity, Discipline: mode, Idle: DefaultIdle}, Cursor: Cursor{Before: before}}
	for _, apply := range changes {
		apply(&s)
	}
	return s
}

func TestTheTableOfEndings(t *testing.T) {
	const goesOn = -1
	for name, c := range map[string]struct {
		Snapshot
		plain, withRules, askedFor int
	}{
		"a shell":                          {snapshot(blocked, raw, "$ "), 0, 0, 0},
		"a shell with an unusual prompt":   {snapshot(blocked, raw, "➜  src ", inShell), 0, 0, 0},
		"node's prompt":                    {snapshot(eventLoop, raw, "> ", below("Welcome.")), 0, 0, 0},
		"a field below its question":       {snapshot(eventLoop, raw, "> ", below("Your name:")), 124, 124, 0},
		"a prompt in canonical mode":       {snapshot(blocked, canonical, "$ "), 124, 124, 124},
		"a pager":                          {snapshot(blocked, raw, ":", alternate), 0, 124, 0},
		"a menu in an event loop":          {snapshot(eventLoop, raw, "", hidesCursor), 0, 124, 0},
		"an empty prompt":                  {snapshot(blocked, raw, ""), 0, 124, 0},
		"read -n1":                         {snapshot(blocked, raw, "Overwrite? "), 124, 124, 0},
		"a question that ends as a prompt": {snapshot(blocked, raw, "Delete? <y/n> "), 124, 124, 0},
		"read":                             {snapshot(withThreads, canonical, "Folder: "), 124, 124, 124},
		"cat":                              {snapshot(blocked, canonical, ""), 124, 124, 124},
		"a remote password question":       {snapshot(eventLoop, raw, "Password: ", relayed), 124, 124, 0},
		"hidden input in any language":     {snapshot(unsure, hidden, "Passwort "), 124, 124, 124},
		"remote work after a colon":        {snapshot(eventLoop, raw, "Copying: ", relayed), goesOn, goesOn, goesOn},
		"a remote spinner":                 {snapshot(eventLoop, raw, "", relayed, hidesCursor), goesOn, goesOn, goesOn},
		"ssh without -t":                   {snapshot(eventLoop, canonical, "Copying: "), goesOn, goesOn, goesOn},
		"an event loop that saves":         {snapshot(eventLoop, raw, ""), goesOn, goesOn, 0},
		"work after an answer":             {snapshot(unsure, canonical, "Install? ", answered), goesOn, goesOn, goesOn},
		"unseen work with a hidden cursor": {snapshot(unsure, canonical, "", hidesCursor), goesOn, goesOn, goesOn},
		"a sleep on the alternate screen":  {snapshot(sleeping, raw, "", alternate), goesOn, goesOn, goesOn},
	} {
		for goal, want := range map[Goal]int{{}: c.plain, {AnswersQuestions: true}: c.withRules, {AnswersQuestions: true, AskedForScreen: true}: c.askedFor} {
			verdict, err := c.Ending(goal, true)
			got := goesOn
			if _, needsInput := errors.AsType[*NeedsInput](err); needsInput {
				got = 124
			} else if verdict.IsOver {
				got = 0
			}
			if got != want {
				t.Errorf("%s, with the goal %+v: got %d, not %d, because %s", name, goal, got, want, verdict.Reason)
			}
		}
	}
}

func TestAWaitFailsOnlyWhereNothingButInputCanHelp(t *testing.T) {
	for name, c := range map[string]struct {
		Snapshot
		isStuck bool
	}{
		"a blocked shell":               {snapshot(blocked, raw, "$ "), true},
		"a remote password question":    {snapshot(eventLoop, raw, "Password: ", relayed), true},
		"another thread may be working": {snapshot(withThreads, raw, "$ "), false},
		"a question with a timeout":     {snapshot(eventLoop, canonical, "Continue? "), false},
		"a remote shell":                {snapshot(eventLoop, raw, "$ ", relayed), false},
	} {
		if err := c.Stuck(); (err != nil) != c.isStuck {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestWhereAStepMayTypeASecret(t *testing.T) {
	for name, c := range map[string]struct {
		Snapshot
		takes bool
	}{
		"a hidden line":                        {snapshot(blocked, hidden, ""), true},
		"a question that echoes":               {snapshot(blocked, canonical, "Token: "), true},
		"a remote question":                    {snapshot(eventLoop, raw, "Passwort: ", relayed), true},
		"a form":                               {snapshot(eventLoop, raw, "", alternate, hidesCursor), true},
		"after a command's first words":        {snapshot(blocked, raw, "$ export T=", inShell, func(s *Snapshot) { s.IsTyping = true }), true},
		"a local REPL":                         {snapshot(blocked, raw, ">>> "), true},
		"a shell":                              {snapshot(blocked, canonical, "$ "), false},
		"a shell with an empty prompt":         {snapshot(blocked, raw, "", inShell), false},
		"a remote prompt":                      {snapshot(eventLoop, raw, "router> ", relayed), false},
		"a shell whose prompt ends as a field": {snapshot(blocked, raw, "[ada ~] ", inShell), false},
		"a shell with its cursor hidden":       {snapshot(eventLoop, raw, "$ ", hidesCursor), false},
		"a shell in tmux":                      {snapshot(eventLoop, raw, "$ ", relayed, alternate), false},
		"a sleep before the question":          {snapshot(sleeping, canonical, ""), false},
		"a link that is connecting":            {snapshot(eventLoop, raw, "", relayed, below("Connecting")), false},
		"the question is answered":             {snapshot(eventLoop, raw, "login: ", relayed, answered), false},
	} {
		if got := c.TakesSecret(); got != c.takes {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
