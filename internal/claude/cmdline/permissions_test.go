package cmdline

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// project returns a folder with those modes in the user's settings, the project's and the local ones.
func project(t *testing.T, user, shared, local string) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(dir, "config"))
	t.Setenv("TMPDIR", dir)
	managed := managedFolders
	managedFolders = nil
	t.Cleanup(func() { managedFolders = managed })
	for name, mode := range map[string]string{"config/settings.json": user, ".claude/settings.json": shared, ".claude/settings.local.json": local} {
		path := filepath.Join(dir, name)
		text := "\ufeff{\r\n\"permissions\": {\"defaultMode\": \"" + mode + "\"}}\r\n" // as Notepad saves it
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestNamedMode(t *testing.T) {
	for _, c := range []struct{ user, shared, local, args, want string }{
		{},
		{user: "auto", want: "auto"},
		{user: "auto", shared: "plan", local: "acceptEdits", want: "acceptEdits"},
		{user: "auto", shared: "plan", args: "--setting-sources user,local", want: "auto"},
		{user: "auto", args: "--setting-sources=", want: ""},
		{user: "acceptEdits", shared: "auto", want: ""},
		{local: "bypassPermissions", want: ""},
		{user: "newMode", want: ""},
		{local: "plan", args: `--settings {"permissions":{"defaultMode":"auto"}}`, want: "auto"},
		{user: "auto", local: "plan", args: "--settings config/settings.json", want: "auto"},
		{user: "auto", args: "--permission-mode plan --permission-mode=default", want: "default"},
		{user: "plan", args: "--dangerously-skip-permissions", want: "bypassPermissions"},
	} {
		if got := NamedMode(words(c.args), project(t, c.user, c.shared, c.local)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestArgumentsOfPrintMode(t *testing.T) {
	for _, c := range []struct{ user, args, asking, denying string }{
		{"", "--model x", "--permission-mode default --settings NO-AUTO --model x", "NO-TOOLS --permission-mode dontAsk --model x"},
		{"", "--permission-mode manual -c", "--settings NO-AUTO --permission-mode manual -c", "NO-TOOLS --permission-mode dontAsk -c"},
		{"auto", "", "", "NO-TOOLS --plugin-dir=PLUGIN --permission-mode auto"},
		{"bypassPermissions", "--settings {}", "--settings {}", "NO-TOOLS --plugin-dir=PLUGIN --permission-mode bypassPermissions --settings {}"},
	} {
		dir := project(t, c.user, "", "")
		if got := strings.Join(Asking(words(c.args), dir), " "); got != strings.ReplaceAll(c.asking, "NO-AUTO", asksInPlanMode) {
			t.Errorf("%+v: asking, got %s", c, got)
		}
		permissions, err := Denying(words(c.args), dir)
		if err != nil {
			t.Fatal(err)
		}
		want := strings.NewReplacer("PLUGIN", permissions.plugin, "NO-TOOLS", withoutUserTools).Replace(c.denying)
		if got := strings.Join(permissions.Args, " "); got != want {
			t.Errorf("%+v: denying, got %s", c, got)
		}
	}
}

func TestThePluginIsJSONAndIsRemoved(t *testing.T) {
	permissions, err := Denying(nil, project(t, "plan", "", ""))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".claude-plugin/plugin.json", "hooks/hooks.json", "denial.json"} {
		if data, err := os.ReadFile(filepath.Join(permissions.plugin, name)); err != nil || !json.Valid(data) {
			t.Errorf("%s has %q: %v", name, data, err)
		}
	}
	permissions.Remove()
	if _, err := os.Stat(permissions.plugin); err == nil {
		t.Errorf("%s is left", permissions.plugin)
	}
}

func TestLacksDenying(t *testing.T) {
	for output, want := range map[string]bool{
		"error: option '--permission-mode <mode>' argument 'dontAsk' is invalid. Allowed choices are acceptEdits, default, plan.": true,
		"error: unknown option '--plugin-dir=/tmp/claude-pipe1'":                                                                  true,
		"error: option '--permission-mode <mode>' argument 'typo' is invalid. Allowed choices are auto, dontAsk, plan.":           false,
	} {
		if LacksDenying(output) != want {
			t.Errorf("%s: got %t", output, !want)
		}
	}
}
