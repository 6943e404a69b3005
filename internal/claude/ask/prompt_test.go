package ask

import (
	"strings"
	"testing"
)

func TestCheckPrompt(t *testing.T) {
	for prompt, want := range map[string]string{
		" \n":             "is empty",
		"/clear":          "would run as a command",
		"\ufeff\u00a0!ls": "would run as a command",
		" exit\n":         "would make Claude Code quit",
		":wq":             "would make Claude Code quit",
	} {
		if err := CheckPrompt(prompt); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", prompt, err, want)
		}
	}
	for _, prompt := range []string{"What is /tmp?", "exit codes?", "# A heading", "-v"} {
		if err := CheckPrompt(prompt); err != nil {
			t.Errorf("%q: %v", prompt, err)
		}
	}
}

func TestReadPromptHasALimit(t *testing.T) {
	longest := strings.Repeat("x", maxPrompt)
	if got, err := ReadPrompt(strings.NewReader(longest)); got != longest || err != nil {
		t.Errorf("at the limit: got %d bytes and %v", len(got), err)
	}
	if _, err := ReadPrompt(strings.NewReader(longest + "x")); err == nil || !strings.Contains(err.Error(), "10 MiB") {
		t.Errorf("over the limit: got %v", err)
	}
}

func TestFitsArgument(t *testing.T) {
	longest := strings.Repeat("X", maxArgument)
	for prompt, want := range map[string]bool{
		"Why?":        true,
		"update it":   true,
		longest:       true,
		"update":      false,
		"setup-token": false,
		"A\x00B":      false,
		longest + "X": false,
	} {
		if got := fitsArgument(prompt); got != want {
			t.Errorf("%.20q of %d bytes: got %v", prompt, len(prompt), got)
		}
	}
}

func TestNoFlagTakesThePrompt(t *testing.T) {
	for prompt, want := range map[string]string{
		"Why?": "claude --verbose Why? --tools Bash",
		"-v?":  "claude --verbose --tools Bash -- -v?",
	} {
		if got := withPrompt(strings.Fields("claude --verbose --tools Bash"), prompt); strings.Join(got, " ") != strings.ReplaceAll(want, "_", " ") {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestEnterSendsTheTextInTheBox(t *testing.T) {
	for prompt, want := range map[string]string{
		"Why?\r\n":         "Why?",
		"a\n\tb":           "a\n\tb",
		"Read @READ":       "Read @READ ", // Enter would complete the name
		`In C:\`:           `In C:\ `,     // Enter would start a line
		"Read @README now": "Read @README now",
	} {
		if got := boxText(prompt); got != want {
			t.Errorf("%q: got %q, want %q", prompt, got, want)
		}
	}
}
