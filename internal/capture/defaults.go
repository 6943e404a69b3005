package capture

import "terminal-capture/internal/pty/child"

// defaults are the variables that a program gets unless the caller has set
// them. Each makes some program draw all that it has to say. ptycap(1) lists them.
var defaults = []struct{ name, value string }{
	// In its full-screen mode, Claude Code never draws the start of a long answer.
	{"CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN", "1"},
}

func withDefaults(spec child.Spec) child.Spec {
	for _, variable := range defaults {
		if !spec.Sets(variable.name) {
			spec.Env = append([]string{variable.name + "=" + variable.value}, spec.Env...)
		}
	}
	return spec
}
