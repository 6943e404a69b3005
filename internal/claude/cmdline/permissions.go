package cmdline

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Permission modes.
const (
	// AutoMode lets a model decide what is allowed. The interactive program starts in this mode, but claude -p does not.
	AutoMode    = "auto"
	defaultMode = "default"
	bypassMode  = "bypassPermissions"
)

// GrantingModes returns the modes that allow calls for which the default mode would ask permission.
func GrantingModes() []string { return []string{"acceptEdits", AutoMode, bypassMode} }

// NamedMode returns the value of the last --permission-mode, or "".
func NamedMode(args []string) string {
	if modes := valuesByFlag(args)["--permission-mode"]; len(modes) > 0 {
		return modes[len(modes)-1]
	}
	return ""
}

// A Command is how the caller wants Claude Code to be run.
type Command struct {
	Executable string
	Args       []string
	Dir        string
	// AsPrint skips the warning about bypassing permissions, which claude -p does not show.
	AsPrint bool
	// WithoutUser removes the tools that need a user, which claude -p does not offer.
	WithoutUser bool
	// Editor, if set, overrides a value for $VISUAL in the settings.
	Editor string
}

// Restricted returns arguments with which the interactive program grants no more than claude -p would.
// Claude Code still resolves its own settings. The arguments undo only what it does differently when it is interactive:
//
//   - It starts in auto mode, and plan mode hands calls to auto mode.
//   - It restores the mode of a resumed conversation.
//   - With --allow-dangerously-skip-permissions, plan mode bypasses permissions.
func (c Command) Restricted(ctx context.Context) ([]string, error) {
	args := without(c.Args, "--allow-dangerously-skip-permissions")
	named := NamedMode(args)
	conversation, _ := Read(args) // the caller has checked the arguments
	hasSettings := Has(args, "--settings")

	var added, removedTools []string
	switch {
	case !hasSettings: // only the last --settings counts, so ours cannot be combined with the caller's
		added = append(added, "--settings", c.settings(named))
	case named != AutoMode:
		removedTools = []string{"EnterPlanMode"}
	}
	if c.WithoutUser {
		removedTools = []string{"EnterPlanMode", "ExitPlanMode", "AskUserQuestion"}
	}
	if len(removedTools) > 0 {
		added = append(added, "--disallowedTools="+strings.Join(removedTools, ","))
	}

	mayFallBack := named == "" || named == AutoMode || named == bypassMode // settings can forbid those two modes
	if mayFallBack && (hasSettings || conversation.Resumed) {
		mode, err := c.printMode(ctx)
		if err != nil {
			return nil, err
		}
		if mode == AutoMode && named != AutoMode {
			mode = defaultMode
		}
		if mode != "" {
			args = without(args, "--permission-mode")
			added = append(added, "--permission-mode", mode)
		}
	}
	return slices.Concat(added, args), nil
}

// settings returns the value of --settings for a caller who gives none.
func (c Command) settings(namedMode string) string {
	var settings struct {
		DisableAutoMode string            `json:"disableAutoMode,omitempty"`
		SkipWarning     bool              `json:"skipDangerousModePermissionPrompt,omitempty"`
		Env             map[string]string `json:"env,omitempty"`
	}
	settings.SkipWarning = c.AsPrint
	if namedMode != AutoMode {
		settings.DisableAutoMode = "disable"
	}
	if c.Editor != "" {
		settings.Env = map[string]string{"VISUAL": c.Editor}
	}
	encoded, _ := json.Marshal(settings) // these types always encode
	return string(encoded)
}

// printMode asks claude -p which permission mode it would use. The command /cost sends nothing to the model, and --bare
// runs no hooks. The mode is "" for a release without --bare, which neither starts in auto mode nor restores a mode.
func (c Command) printMode(ctx context.Context) (string, error) {
	command := []string{c.Executable, "-p", "/cost", "--bare", "--no-session-persistence", "--output-format", "stream-json", "--verbose"}
	for _, flag := range readFlags(c.Args) {
		if among("--permission-mode --dangerously-skip-permissions --settings --setting-sources --restricted", flag.name) {
			command = append(command, flag.words...)
		}
	}
	query := exec.CommandContext(ctx, command[0], command[1:]...)
	query.Dir = c.Dir
	query.Env = append(os.Environ(), StartVariable(command))
	query.WaitDelay = time.Second       // for a child that keeps the pipe open
	output, _ := query.CombinedOutput() // the output says more than the error
	for line := range bytes.Lines(output) {
		var event struct {
			Mode string `json:"permissionMode"`
		}
		if json.Unmarshal(line, &event) == nil && event.Mode != "" {
			return event.Mode, nil
		}
	}
	if bytes.Contains(output, []byte("unknown option '--bare'")) || query.ProcessState == nil { // starting Claude Code will then fail too
		return "", context.Cause(ctx)
	}
	return "", cmp.Or(context.Cause(ctx), fmt.Errorf("cannot learn the permission mode from claude -p, which says %.200q (%s); "+
		"name the mode with --permission-mode", bytes.TrimSpace(output), query.ProcessState))
}
