package capture

import (
	"slices"

	"terminal-capture/internal/pty/child"
)

// NoPagers are the variables that stop a program from starting a pager, for runs in which nobody can send the pager keys.
var NoPagers = []string{"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "PSQL_PAGER=cat", "SYSTEMD_PAGER=cat"}

// defaults are variables that a program gets unless the caller has set them. Each makes some program draw its
// whole output. ptycap(1) lists them.
var defaults = []struct{ name, value string }{
	// In its full-screen mode, Claude Code never draws the start of a long answer.
	{"CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN", "1"},
}

// withDefaults puts the defaults before the spec's own variables, which override them.
func withDefaults(spec child.Spec) child.Spec {
	if spec.DevTTY { // the terminal's output is not captured, so the defaults are not needed
		if !spec.Sets("SSH_ASKPASS_REQUIRE") { // on a desktop, OpenSSH would ask in a window
			spec.Env = append([]string{"SSH_ASKPASS_REQUIRE=never"}, spec.Env...)
		}
		return spec
	}
	for _, variable := range defaults {
		if !spec.Sets(variable.name) {
			spec.Env = append([]string{variable.name + "=" + variable.value}, spec.Env...)
		}
	}
	if spec.Piped {
		spec.Env = slices.Concat(NoPagers, spec.Env)
	}
	return spec
}
