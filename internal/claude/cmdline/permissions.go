package cmdline

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Permission modes.
const (
	// AutoMode lets a model decide what is allowed. The interactive program starts in it, and claude -p does not.
	AutoMode    = "auto"
	askingMode  = "default"
	denyingMode = "dontAsk"
	bypassMode  = "bypassPermissions"
)

// onlyAsksOrDenies reports whether a mode grants nothing by itself.
func onlyAsksOrDenies(mode string) bool {
	return slices.Contains([]string{"", askingMode, "manual", denyingMode}, mode)
}

// GrantsMore reports whether a mode that Claude Code is in grants more than the one that has been named, which may be "".
func GrantsMore(mode, named string) bool {
	return mode != named && mode != "plan" && !onlyAsksOrDenies(mode)
}

// Permissions make the interactive program grant what claude -p would, with the same arguments in the same folder.
type Permissions struct {
	// Args take the place of the caller's.
	Args []string
	// plugin is the folder of the hook that denies, or "".
	plugin string
}

// Plan mode hands calls to auto mode unless it is told not to, and Claude can enter it by itself.
const (
	// withoutUserTools takes away the tools that claude -p does not offer.
	withoutUserTools = "--disallowedTools=EnterPlanMode,ExitPlanMode,AskUserQuestion"
	// asksInPlanMode is for a session, which has those tools.
	asksInPlanMode = `{"useAutoModeDuringPlan":false}`
)

// Asking returns the arguments for a session that asks for what claude -p would deny.
func Asking(args []string, dir string) []string {
	var added []string
	mode := NamedMode(args, dir)
	if mode == "" {
		added = append(added, "--permission-mode", askingMode)
	}
	if mode != AutoMode && !hasSettings(args) {
		added = append(added, "--settings", asksInPlanMode)
	}
	return slices.Concat(added, args)
}

// hasSettings reports whether the caller has given --settings, of which only one would count.
func hasSettings(args []string) bool {
	_, isGiven := valuesByFlag(args)["--settings"]
	return isGiven
}

// Denying returns the permissions for a run that denies whatever it would have to ask for.
// Only one mode does that by itself, so in any other a hook does it. Call Remove after the run.
func Denying(args []string, dir string) (Permissions, error) {
	mode := NamedMode(args, dir)
	var others []string
	for _, flag := range readFlags(args) {
		if flag.name != "--permission-mode" {
			others = append(others, flag.words...)
		}
	}
	if onlyAsksOrDenies(mode) {
		return Permissions{Args: slices.Concat([]string{withoutUserTools, "--permission-mode", denyingMode}, others)}, nil
	}
	plugin, err := writeDenyingPlugin()
	if err != nil {
		return Permissions{}, fmt.Errorf("cannot store the hook that denies calls: %w", err)
	}
	// With "=", because in some releases the flag takes several folders.
	added := []string{withoutUserTools, "--plugin-dir=" + plugin, "--permission-mode", mode}
	if mode == bypassMode && !hasSettings(args) { // claude -p has no warning to accept either
		added = append(added, "--settings", `{"skipDangerousModePermissionPrompt":true}`)
	}
	return Permissions{Args: slices.Concat(added, others), plugin: plugin}, nil
}

// LacksDenying reports whether Claude Code's last words are that it is too old for the arguments of
// Denying. Such a release has no auto mode, so with the caller's arguments it asks for all the rest.
//
//	error: option '--permission-mode <mode>' argument 'dontAsk' is invalid.
//	error: unknown option '--plugin-dir=/tmp/claude-pipe1'
func LacksDenying(output string) bool {
	return strings.Contains(output, "argument '"+denyingMode+"' is invalid") || strings.Contains(output, "unknown option '--plugin-dir")
}

// HookDenies reports whether a hook answers the dialogs, which some releases show until it has.
func (p Permissions) HookDenies() bool { return p.plugin != "" }

// Remove deletes what Denying has stored.
func (p Permissions) Remove() {
	if p.plugin != "" {
		_ = os.RemoveAll(p.plugin) // it is in the temporary folder
	}
}

// writeDenyingPlugin stores the hook in a plugin, and not in --settings, of which only the caller's would count.
func writeDenyingPlugin() (folder string, err error) {
	const manifest = `{"name":"claude-pipe"}`
	const hooks = `{"hooks":{"PermissionRequest":[{"hooks":[{"type":"command","command":"cat \"${CLAUDE_PLUGIN_ROOT}/denial.json\""}]}]}}`
	const denial = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny",` +
		`"message":"Permission to use this tool has been denied, because nobody is there to grant it."}}}`
	folder, err = os.MkdirTemp("", "claude-pipe")
	if err != nil {
		return "", err
	}
	write := func(name, text string) error {
		path := filepath.Join(folder, name)
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
	err = errors.Join(write(".claude-plugin/plugin.json", manifest), write("hooks/hooks.json", hooks), write("denial.json", denial))
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	return filepath.Abs(folder)
}
