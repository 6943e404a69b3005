package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/plugin"
	"terminal-capture/internal/claude/transcript"
)

// This file keeps Claude Code from granting more than claude -p does.

// restrictedArgs installs the plugin in dir, and returns the arguments with which Claude Code grants no more than claude -p.
func (r *run) restrictedArgs(ctx context.Context, dir string) (args, env []string, err error) {
	r.startFlags = r.Args
	if r.lacksPlugins { // such a release has no auto mode either
		return r.Args, nil, nil
	}
	command := cmdline.Command{
		Executable:  cmdline.Executable(r.Claude),
		Args:        r.Args,
		Dir:         r.Dir,
		AsPrint:     r.GrantsAsPrint,
		WithoutUser: r.GrantsAsPrint && r.Keep == "",
	}
	if r.GrantsAsPrint && cmdline.Has(r.Args, "--continue") { // interactive --continue skips conversations from claude -p
		if id := transcript.Latest(r.Dir); id != "" {
			command.Args = cmdline.ResumeInstead(r.Args, id)
		}
	}
	r.plugin, err = plugin.Install(dir, r.Args)
	if err != nil {
		return nil, nil, err
	}
	if r.Keep != "" {
		command.Editor, env = r.plugin.Editor()
	}
	args, err = command.Restricted(ctx)
	return append([]string{r.plugin.Flag()}, args...), env, cmp.Or(err, r.forbidWiderModes())
}

// forbidWiderModes makes the plugin block the prompt in a permission mode that the caller has not asked for. A
// wrapper script can undo the arguments that prevent auto mode, and a person can change the mode of a kept session.
func (r *run) forbidWiderModes() error {
	modes := []string{cmdline.AutoMode}
	if r.hasJoined && (r.GrantsAsPrint || cmdline.LimitsPermissions(r.Args)) {
		first := r.plugin.FirstMode()
		modes = slices.DeleteFunc(cmdline.GrantingModes(), func(mode string) bool { return mode == first && mode != cmdline.AutoMode })
	}
	return r.plugin.Forbid(slices.DeleteFunc(modes, func(mode string) bool { return mode == cmdline.NamedMode(r.startFlags) }))
}

// blockedByMode returns why the plugin has blocked this run's prompt, or nil.
func (r *run) blockedByMode() error {
	mode := r.plugin.BlockedMode()
	if mode == "" || r.Prompt == "" {
		return nil
	}
	return fmt.Errorf("nothing was sent: Claude Code is in the permission mode %s, which grants more than this call asks for; "+
		"to use that mode, start Claude Code with --permission-mode %[1]s", mode)
}

// checkGrants warns about each call that -p or a policy has denied. It fails the result if a denied call ran anyway, or if the
// turn ran in auto mode unasked, which can happen only if hooks are off and a wrapper has undone our arguments.
func (r *run) checkGrants(result *Result) {
	for _, denial := range result.Denials {
		message := fmt.Sprintf("denied: %s (%.*q)", denial.Name, maxArgumentShown, exact.Argument(denial.Input))
		if r.Policy != "" {
			r.Notice(message)
		} else if r.GrantsAsPrint && r.Keep == "" {
			r.Notice(message + "; allow it with --allowedTools")
		}
	}
	for _, call := range result.Turn.Calls() {
		if slices.Contains(r.denied, call.ID) && call.Ended && !call.Denied && !result.IsError {
			result.Fail(result.State, fmt.Errorf("the call %s of %s was denied too late: a person or another hook had allowed it", call.ID, call.Name))
		}
	}
	isUnasked := result.Turn.Opening.Mode == cmdline.AutoMode && cmdline.NamedMode(r.startFlags) != cmdline.AutoMode
	hooksAreOff := r.plugin.FirstMode() == "" // 2.1.220 can record auto for a prompt that its hook sees in the default mode
	if isUnasked && hooksAreOff && r.Prompt != "" && !result.IsError {
		result.Fail(result.State, errors.New("the turn ran in auto mode, so Claude Code may have run calls that claude -p denies; "+
			"name a mode with --permission-mode"))
	}
}
