package ask

import (
	"errors"
	"fmt"
	"slices"

	"terminal-capture/internal/claude/cmdline"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/claude/transcript"
)

// checkGrants tells a caller who asked for the permissions of claude -p what was denied, and if more was granted.
func (r *run) checkGrants(result *Result) {
	if !r.GrantsAsPrint {
		return
	}
	if r.Keep == "" { // a kept session has several results for one turn, and its caller does the denying
		for _, denial := range result.Denials {
			r.Notice(fmt.Sprintf("denied: %s (%.*q); allow it with --allowedTools", denial.Name, maxArgumentShown, exact.Argument(denial.Input)))
		}
	}
	hasRun := func(call transcript.Call) bool { return call.Ended && !call.Denied }
	mode := result.Turn.Opening.Mode
	if !cmdline.GrantsMore(mode, cmdline.NamedMode(r.Args, r.Dir)) || !slices.ContainsFunc(result.Turn.Calls(), hasRun) {
		return
	}
	problem := fmt.Sprintf("Claude Code is in the mode %s, so it may have run calls that claude -p denies", mode)
	if r.Keep != "" {
		r.Notice(problem + "; -p counts only when the session starts")
	} else if !result.IsError {
		result.Fail(result.State, errors.New(problem+"; name a mode with --permission-mode"))
	}
}
