package repl

import (
	"regexp"
	"testing"
	"time"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/state"
)

// These are the ways in which a program can be at a text.
func local(text string) (state.Snapshot, progress) {
	return state.Snapshot{Cursor: state.Cursor{Before: text}, Observation: state.Observation{Activity: child.Activity{Waiting: child.Yes, OnlyReads: true}, Discipline: child.Discipline{Echo: true}}}, progress{hasReacted: true}
}

func far(text string) (state.Snapshot, progress) {
	return state.Snapshot{Cursor: state.Cursor{Before: text}, MayRelay: true, Observation: state.Observation{Silent: state.Reaction, Discipline: child.Discipline{Raw: true}}}, progress{hasReacted: true}
}

func localEditor(text string) (state.Snapshot, progress) {
	at, now := local(text)
	at.Discipline = child.Discipline{Raw: true}
	return at, now
}

func marked(text string) (state.Snapshot, progress) {
	at, now := far(text)
	now.mark = markIn([]byte(pasteOn + text))
	return at, now
}

func afterOutput(text string) (state.Snapshot, progress) {
	at, now := far(text)
	now.hasOutput = true
	return at, now
}

type manner func(text string) (state.Snapshot, progress)

const none = "(no prompt)"

func TestTheDefaultPromptIsFollowed(t *testing.T) {
	for _, c := range []struct {
		firstAs manner
		first   string
		nextAs  manner
		next    string
		want    string
	}{
		{far, "In [9]: ", far, "xIn [10]: ", "In [10]: "},
		{far, "router>", far, "router(config-if)#", "router(config-if)#"},
		{far, "127.0.0.1:6379> ", far, "127.0.0.1:6379[1](TX)> ", "127.0.0.1:6379[1](TX)> "},
		{far, "/usr$ ", far, "~/src$ ", "~/src$ "},
		{local, "/usr$ ", local, "a~/src$ ", "~/src$ "},
		{local, "1> ", local, "total 52> ", "2> "},
		{far, "mydb> ", far, "Vacuuming mydb: 10%", none},
		{far, "host1#", far, "host1 ####", none},
		{far, "$ ", far, "|", none},
		{far, "$ ", far, "... ", none},
		{far, "shop$ ", far, "(venv) shop$ ", "(venv) shop$ "},
		{local, "usr$ ", local, "src$ ", "src$ "},
		{far, "usr$ ", far, "src$ ", none},
		{far, "> ", far, ">> ", ">> "},
		{far, ">>> ", far, "... ", "... "},
		{far, ">>> ", afterOutput, "... ", none},
		{local, ">>> ", local, "name> ", none},
		{marked, "ada$ ", marked, "root@far:~# ", "root@far:~# "},
		{marked, "➜  ~ ", marked, "➜  src ", "➜  src "},
		{marked, "ada$ ", marked, "Delete all? ", none},
		{marked, "ada$ ", marked, "Name: ", none},
		{marked, "❯ ", marked, "∙ ", "∙ "},
		{local, ">>> ", local, "> ", none},
		{marked, ">>> ", marked, "name> ", none},
		{marked, ">>> ", marked, "(Pdb) ", "(Pdb) "},
		{marked, "ada$ ", local, "> ", none},
		{marked, "ada$ ", far, "ada$ ", none},
		{marked, "ada$ ", localEditor, "ada$ ", "ada$ "},
		{marked, "ada$ ", local, "ada$ ", none},
	} {
		p := newPrompts(nil, nil)
		at, now := c.firstAs(c.first)
		at.Idle, at.Silent = time.Minute, time.Minute
		p.findFirst(at, now)
		got := none
		if found, isFound := p.find(c.nextAs(c.next)); isFound {
			got = found.text
		}
		if got != c.want {
			t.Errorf("after %q, %q gives %q, not %q", c.first, c.next, got, c.want)
		}
	}
}

func TestARemoteShellGetsTimeToPrintMore(t *testing.T) {
	for _, c := range []struct {
		first, last, next string
		nextAs            manner
		isDelayed         bool
	}{
		{"# ", "# ", "# ", far, true}, // the start of a comment, on a slow line
		{"$ ", "$ ", "> ", far, true},
		{"$ ", "> ", "> ", far, false},
		{"router#", "router#", "router#", far, false},
		{"router#", "router#", "router#", afterOutput, true},
		{">>> ", ">>> ", ">>> ", far, false},
	} {
		p := newPrompts(nil, nil)
		at, now := far(c.first)
		at.Idle, at.Silent = time.Minute, time.Minute
		p.findFirst(at, now)
		p.last.text = c.last
		at, now = c.nextAs(c.next)
		_, isFoundLater := p.find(at, now)
		at.Silent = 0
		if _, isFoundAtOnce := p.find(at, now); !isFoundLater || isFoundAtOnce == c.isDelayed {
			t.Errorf("%q after %q: found at once: %t, later: %t", c.next, c.last, isFoundAtOnce, isFoundLater)
		}
	}
}

func TestAQuestionIsNeverTheFirstPrompt(t *testing.T) {
	for _, text := range []string{
		"[sudo] password for ada: ", "ada@far's password: ", "Enter passphrase for key 'id': ", "board login: ",
		"Are you sure you want to continue connecting (yes/no/[fingerprint])? ",
	} {
		if _, isFound := newPrompts(nil, nil).findFirst(local(text)); isFound {
			t.Errorf("%q is learnt", text)
		}
	}
	at, now := far("Connecting... ")
	at.Idle = time.Second
	if _, isFound := newPrompts(nil, nil).findFirst(at, now); isFound {
		t.Error("a pause in a banner is learnt")
	}
}

func TestAGivenPromptMayHaveSeveralLines(t *testing.T) {
	p := newPrompts(regexp.MustCompile(`(?m)--\{ \w+ \}--\nleaf1# $`), nil)
	at, now := far("leaf1# ")
	at.Above = []string{"Welcome", "--{ running }--"}
	p.findFirst(at, now)
	at.Above = []string{"ok--{ candidate }--"}
	found, _ := p.find(at, now)
	if got := cutPrompt("up\nok--{ candidate }-- \nleaf1# ", found.text); got != "up\nok" {
		t.Errorf("the output is %q", got)
	}
}

func TestALineAboveThePromptIsOutputUnlessItLooksLikeAPartOfIt(t *testing.T) {
	for above, want := range map[string]string{"OK": "OK\n", "4711": "4711\n", "[edit]": "", "ada@far ~": ""} {
		p := newPrompts(nil, nil)
		at, now := local("$ ")
		at.Above = []string{above}
		p.findFirst(at, now)
		if got := p.upper.cut(above + "\n"); got != want {
			t.Errorf("of %q, %q is left", above, got)
		}
	}
}

func TestAMarkedPromptIsFoundUnderAJobsOutput(t *testing.T) {
	p := newPrompts(nil, nil)
	p.findFirst(marked("$ "))
	at, now := marked("$ job done\r\n")
	at.Before = ""
	if found, isFound := p.find(at, now); !isFound || found.after != "job done\n" {
		t.Errorf("got %+v", found)
	}
}

func TestMoreLinesAfterAMarkAreNotDroppedInSilence(t *testing.T) {
	for prompt, isOutput := range map[string]bool{"$ ": true, "root# ": false} {
		notices := 0
		p := newPrompts(nil, func(string) { notices++ })
		p.findFirst(marked("$ "))
		at, now := marked("a line\r\n" + prompt)
		at.Before = prompt
		found, _ := p.find(at, now)
		if isKept := !p.accept(found, at).mark.hasStart; isKept != isOutput || isKept == (notices > 0) {
			t.Errorf("at %q, the line is kept: %t, with %d notices", prompt, isKept, notices)
		}
	}
}

func TestNoSecretIsTypedAheadOfARemotePrompt(t *testing.T) {
	p := newPrompts(nil, nil)
	p.findFirst(far("db> "))
	for text, want := range map[string]bool{"": true, "Password:db> ": true, "Password: ": false} {
		at, _ := far(text)
		at.Raw = true
		if p.refusesAnswer(at, true) != want {
			t.Errorf("at %q: got %t", text, !want)
		}
	}
}
