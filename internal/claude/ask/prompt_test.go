package ask

import (
	"slices"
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

func TestPastes(t *testing.T) {
	full := strings.Repeat("x", maxPasteBytes)
	huge := strings.Repeat(full, maxPastes+1)
	for _, c := range []struct {
		name, prompt string
		want         []string
	}{
		{"short", "Why?\r\n", []string{"Why?"}},
		{"two line breaks a piece", "a\nb\nc\nd\ne\nf", []string{"a\nb\nc", "\nd\ne", "\nf"}},
		{"CRLF stays whole", "a\r\nb\r\nc\r\nd", []string{"a\r\nb\r\nc", "\r\nd"}},
		{"no piece has a picture's path", "/a.PNG\n/b.jpeg is", []string{"/a.P", "NG\n/b.j", "peg is"}},
		{"long", full + "y", []string{full, "y"}},
		{"a character stays whole", full[1:] + "日本", []string{full[1:] + "日", "本"}},
		{"Enter would complete a name", "Read @READ", []string{"Read @READ "}},
		{"Enter would start a line", `In C:\`, []string{`In C:\ `}},
		{"a name before the end", "Read @README now", []string{"Read @README now"}},
		{"too many pieces", huge, []string{huge}},
		{"too many after an instruction", "Review.\n" + huge, []string{"Review.\n", huge}},
	} {
		if got := pastes(c.prompt); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %d pieces, %.40q; want %d, %.40q", c.name, len(got), got, len(c.want), c.want)
		}
	}
}

func TestChangesToThePromptAreNamed(t *testing.T) {
	for _, c := range []struct{ sent, arrived, want string }{
		{"Why?\n", "Why?", ""},
		{"cafe\u0301", "cafe\u0301", ""},
		{"cafe\u0301", "caf\u00e9", "decomposed accents to composed ones"},
		{"a\tb\r\nc", "a    b\nc", "tabs to spaces, CRLF to LF"},
		{"a\x01b", "ab", "white space or control characters"},
	} {
		if got := strings.Join(changes(c.sent, c.arrived), ", "); got != c.want {
			t.Errorf("%q as %q: got %q, want %q", c.sent, c.arrived, got, c.want)
		}
	}
}
