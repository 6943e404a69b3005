package ask

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
)

const (
	sessionID = "11111111-2222-4333-8444-555555555555"
	otherID   = "99999999-2222-4333-8444-555555555555"
)

func user(text string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%q}}`+"\n", text)
}

func says(text string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"model":"mock","content":%q}}`+"\n", text)
}

// with adds fields to a line of a transcript.
func with(fields, line string) string { return "{" + fields + "," + line[1:] }

// record writes the transcript of a session in a configuration folder.
func record(t *testing.T, config, id, lines string) {
	t.Helper()
	dir := filepath.Join(config, "projects", "project")
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, id+".jsonl"), []byte(lines), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// firstTurn returns the first turn of a transcript.
func firstTurn(t *testing.T, lines string) *transcript.Turn {
	t.Helper()
	config := t.TempDir()
	record(t, config, sessionID, lines)
	turns, err := transcript.NewFinder(filepath.Join(config, "projects"), sessionID).Find()
	if err != nil {
		t.Fatal(err)
	}
	return turns[0]
}

func TestCandidatesGiveOnlyThisRunsTurn(t *testing.T) {
	here, away := t.TempDir(), t.TempDir()
	asked := func(id, dir, version string) string {
		return with(fmt.Sprintf(`"sessionId":%q,"cwd":%q,"version":%q`, id, dir, version), user("Where?"))
	}
	ours, theirs := asked(sessionID, here, "2.1.358"), asked(otherID, here, "2.1.358")
	earlier := user("Before?") + says("Yes.")
	paris := says("**Paris**.")
	resumed, continued := cmdline.Conversation{ID: sessionID, Resumed: true}, cmdline.Conversation{Resumed: true}
	for _, c := range []struct {
		name         string
		conversation cmdline.Conversation
		before       string // in our session, when the run starts
		added, other string // to our session, and in another
		want         error
	}{
		{name: "a new session beside another", conversation: cmdline.Conversation{ID: sessionID}, added: ours + paris, other: theirs + paris},
		{name: "resumed", conversation: resumed, before: ours + says("Rome."), added: ours + paris},
		{name: "only an earlier turn", conversation: resumed, before: ours + paris, want: exact.ErrNoTurn},
		{name: "an earlier turn and the prompt", conversation: resumed, before: ours + paris, added: ours, want: exact.ErrLags},
		{name: "another prompt", conversation: resumed, added: earlier, want: exact.ErrNoTurn},
		{name: "another session", conversation: resumed, other: earlier + theirs + paris, want: exact.ErrNoTurn},
		{name: "an old release has forked", conversation: resumed, other: earlier + asked(otherID, here, "2.0.77") + paris},
		{name: "continued", conversation: continued, before: earlier, added: ours + paris},
		{name: "a new run in this folder", conversation: continued, other: theirs + paris, want: exact.ErrNoTurn},
		{name: "a run in another folder", conversation: continued, other: earlier + asked(otherID, away, "2.1.358") + paris, want: exact.ErrNoTurn},
		{name: "two runs that the screen tells apart", conversation: resumed, added: ours + paris + ours + says("Rome.")},
		{name: "two runs that it does not", conversation: resumed, added: ours + paris + ours + says("_Paris_."), want: exact.ErrAmbiguous},
	} {
		t.Run(c.name, func(t *testing.T) {
			config := t.TempDir()
			t.Setenv("CLAUDE_CONFIG_DIR", config)
			record(t, config, sessionID, c.before)
			r := run{Options: Options{Dir: here, Prompt: "Where?"}, Conversation: c.conversation}
			r.candidates = r.newCandidates()
			record(t, config, sessionID, c.before+c.added)
			record(t, config, otherID, c.other)
			r.readTranscript()
			turn, err := r.candidates.ended(claude.Report{State: claude.Complete, Result: "Paris."})
			if !errors.Is(err, c.want) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			if err == nil && turn.Answer().Text != "**Paris**." {
				t.Errorf("the answer is %q", turn.Answer().Text)
			}
		})
	}
}
