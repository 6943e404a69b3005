package cmdline

import "testing"

func TestCompare(t *testing.T) {
	for _, c := range []struct{ session, call, want string }{
		{"--model opus --allowedTools Bash", "", ""},
		{"--verbose Why? --session-id 1 --model opus --add-dir /x", "--model=opus", ""},
		{"--allowed-tools Read Bash -c", "--continue --allowedTools Bash --allowedTools Read", ""},
		{"--permission-mode plan --allowedTools Read", "--allowedTools Read", ""},
		{"--new-flag a b --model opus", "--new-flag a b", ""},
		{"--model opus-4-1", "--model opus-4", `the session has --model ["opus-4-1"]`},
		{"--verbose use_--model_opus", "--model opus", "the session has no --model"},
		{"--system-prompt --bare", "--bare", "the session has no --bare"},
		{"--new-flag a b", "--new-flag a", `the session has --new-flag ["a" "b"]`},
		{"--allowedTools Read Bash", "--allowedTools Read", `the session has --allowedTools ["Bash" "Read"]`},
		{"--allowedTools Read --allowedTools Bash", "--allowedTools Read", `the session has --allowedTools ["Bash" "Read"]`},
		{"--allowedTools Read --dangerously-skip-permissions", "--allowedTools Read", "the session also has --dangerously-skip-permissions"},
		{"--allowedTools Read --settings s.json", "--allowedTools Read", "the session also has --settings"},
		{"--settings s.json --dangerously-skip-permissions", "--settings s.json", "the session also has --dangerously-skip-permissions"},
		{"--permission-mode acceptEdits --allowedTools Read", "--allowedTools Read", "the session also has --permission-mode"},
		{"--permission-mode dontAsk --allowedTools Bash", "--permission-mode dontAsk", "the session also has --allowedTools"},
	} {
		got := ""
		if err := Compare(words(c.call), words(c.session), LimitsPermissions(words(c.call))); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.call, c.session, got, c.want)
		}
	}
}
