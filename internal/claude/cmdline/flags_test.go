package cmdline

import (
	"slices"
	"strings"
	"testing"
)

const (
	sessionID = "11111111-2222-4333-8444-555555555555"
	otherID   = "99999999-2222-4333-8444-555555555555"
)

// words splits a command line at its spaces. An underscore is a space within a word.
func words(line string) (all []string) {
	for word := range strings.FieldsSeq(line) {
		all = append(all, strings.ReplaceAll(word, "_", " "))
	}
	return all
}

func TestSplitArgs(t *testing.T) {
	for _, c := range []struct{ line, own, claudes string }{
		{"Why?", "-- Why?", ""},
		{"--format text Why?", "--format=text -- Why?", ""},
		{"--format=text --stream", "--format=text --stream --", ""},
		{"-p --model x Why?", "-p -- Why?", "--model x"},
		{"--model=x Why?", "-- Why?", "--model=x"},
		{"--output-format json -p Why?", "--output-format=json -p -- Why?", ""},
		{"--system-prompt -x Why?", "-- Why?", "--system-prompt -x"},
		{"-cp Why?", "-p -- Why?", "-c"},
		{"-pc Why?", "-p -- Why?", "-c"},
		{"--resume id Why?", "-- Why?", "--resume id"},
		{"--resume -p Why?", "-p -- Why?", "--resume"},
		{"Why? --allowedTools Bash Edit -p", "-p -- Why?", "--allowedTools Bash Edit"},
		{"-p --allowedTools Bash -- Why?", "-p -- Why?", "--allowedTools Bash"},
		{"Why? -- --new-flag x", "-- Why?", "--new-flag x"},
		{"--new-flag Why?", "--new-flag -- Why?", ""},
		{"-v_is_a_flag", "-- -v_is_a_flag", ""},
		{"-1", "-- -1", ""},
		{"Why? --format", "--format -- Why?", ""},
	} {
		own, claudes := SplitArgs(words(c.line), "--format", "--output-format")
		if !slices.Equal(own, words(c.own)) || !slices.Equal(claudes, words(c.claudes)) {
			t.Errorf("%s: got %q and %q, want %q and %q", c.line, own, claudes, words(c.own), words(c.claudes))
		}
	}
}

func TestArgsNameTheConversation(t *testing.T) {
	for line, want := range map[string]Conversation{
		"":                          {},
		"--session-id " + sessionID: {ID: sessionID},
		"--resume=" + sessionID:     {ID: sessionID, Resumed: true},
		"-r " + sessionID:           {ID: sessionID, Resumed: true},
		"--continue":                {Resumed: true},
		"--resume a-name":           {Resumed: true},
		"--system-prompt --resume":  {},

		"--fork-session -r " + sessionID:                              {Resumed: true},
		"--fork-session -r " + sessionID + " --session-id " + otherID: {ID: otherID, Resumed: true},
	} {
		if got, err := Read(words(line)); got != want || err != nil {
			t.Errorf("%s: got %+v and %v, want %+v", line, got, err, want)
		}
	}
}

func TestCheckRefusesByName(t *testing.T) {
	for line, want := range map[string]string{
		"--max-turns 3":              "--max-turns works only with claude -p",
		"--model x --json-schema={}": "--json-schema works only with claude -p",
		"--max-budget-usd 1":         "--max-budget-usd works only with claude -p",
		"-cp":                        "-p does not start interactive Claude Code",
		"--background":               "--background does not start interactive Claude Code",
	} {
		if _, err := Read(words(line)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
