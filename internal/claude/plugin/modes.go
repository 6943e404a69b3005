package plugin

import (
	"errors"
	"strings"
)

// Forbid makes Claude Code block the next prompt if it is then in one of the permission modes.
func (p Plugin) Forbid(modes []string) error {
	if !p.IsInstalled() {
		return nil
	}
	return errors.Join(p.write("blocked-mode", ""), p.write("forbidden-modes", strings.Join(modes, " ")+"\n"))
}

// BlockedMode returns the mode in which a prompt has been blocked since the last call of Forbid, or "".
func (p Plugin) BlockedMode() string { return p.read("blocked-mode") }

// FirstMode returns the permission mode that Claude Code reported with the session's first prompt, or "".
func (p Plugin) FirstMode() string { return p.read("first-mode") }
