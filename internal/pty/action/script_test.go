package action

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestLoad(t *testing.T) {
	t.Chdir(t.TempDir())
	for script, want := range map[string]string{
		"# a note\n\n  wait $ \nline  echo # \"x\"\nkey Enter \nline\n": `[--wait "$ " --line " echo # \"x\"" --key "Enter" --line ""]`,
		"\ufeffsend \"a\\tb\\n\"\r\nsend \"not\" JSON\r\n":              `[--send "a\tb\n" --send "\"not\" JSON"]`,
		"key Enter\nkey Entr": `error: steps: line 2: --key "Entr": unknown key`,
		"# a note\rkey Up\r":  `[--key "Up"]`,
		"wait-regex (":        `error: steps: line 1: --wait-regex "(": bad regular expression`,
		"wait  ":              `error: steps: line 1: --wait " ": the text to look for is blank`,
		"sleep 5":             `error: steps: line 1: --sleep "5": not a duration`,
		"resize 0x80":         `error: steps: line 1: --resize "0x80": rows must be from 1`,
		"send-env NO_SUCH":    `error: steps: line 1: --send-env "NO_SUCH": that variable is not set`,
		"--wait x":            `error: steps: line 1: "--wait" is not a step`,
		"type x":              `error: steps: line 1: --type "x": no such step`,
	} {
		if err := os.WriteFile("steps", []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
		var plan Plan
		err := plan.Add("script", "steps")
		got := fmt.Sprint(plan.Steps)
		if err != nil {
			got = "error: " + err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q\n got %s\nwant %s", script, got, want)
		}
	}
}
