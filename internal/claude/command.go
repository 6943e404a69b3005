package claude

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/layout"
)

// CommandOutput returns the output of a built-in slash command, if that is the
// last thing on the screen and is finished: the text of an open panel, the text
// under the command, or the notice that there is no such command. It has no
// frame, key hints or common indent.
func (c *Conversation) CommandOutput() (text string, ok bool) {
	if c.hasPanel() {
		if c.screen.Dialog.IsLoading() || c.screen.Dialog.AsksToChoose() {
			return "", false
		}
		return c.screen.Dialog.Text, true
	}
	if c.screen.Box == nil || c.screen.Busy {
		return "", false
	}
	if c.command != nil {
		return textUnder(c.command)
	}
	e := c.last()
	if e == nil || e.blocks[0].Kind != layout.UnknownCommand {
		return "", false
	}
	if e.failure == nil { // something has followed the notice
		return "", false
	}
	return e.failure.Text, true
}

// textUnder returns what a slash command has printed:
//
//	❯ /cost
//	  ⎿  Total cost: $0.0000
func textUnder(command []layout.Block) (text string, ok bool) {
	var parts []string
	for _, b := range command[1:] {
		switch {
		case b.Kind == layout.Output && !b.IsProgress():
			parts = append(parts, b.Verbatim())
		case b.Kind == layout.Notice:
			parts = append(parts, b.Text)
		default:
			return "", false
		}
	}
	if !command[0].IsCommand() || len(parts) == 0 {
		return "", false
	}
	return strings.Join(parts, "\n"), true
}

// isBuiltInCommand reports whether the blocks are a command that Claude has no part in, and its output.
// While the program is busy with a command, that cannot be told yet.
func isBuiltInCommand(blocks []layout.Block, busy bool) bool {
	if blocks[0].Kind == layout.Local {
		return true
	}
	return blocks[0].IsCommand() && !busy && !slices.ContainsFunc(blocks[1:], involvesClaude)
}

// involvesClaude reports whether a block shows that a request was made, as a skill makes one:
//
//	❯ /review
//
//	● Fine.
func involvesClaude(b layout.Block) bool {
	switch b.Kind {
	case layout.Answer, layout.Call, layout.Summary, layout.Status, layout.End:
		return true
	}
	return b.IsAPIError()
}

// hasPanel reports whether the dialog is what a built-in command shows. The
// full-screen mode draws it as an overlay, without the command.
//
//	❯ /status
//
//	────────────────
//	  Settings  Status   Config
//
//	  Version: 2.1.358
func (c *Conversation) hasPanel() bool {
	d := c.screen.Dialog
	if d == nil || !c.recognised {
		return false
	}
	isPartOfTurn := d.AsksPermission() || d.IsFromClaude()
	if isPartOfTurn || d.IsOffer() || d.IsCopyPicker() {
		return false
	}
	if len(c.command) == 1 && c.command[0].IsCommand() {
		return true
	}
	awaitsCall := c.last() != nil && c.last().awaitsCall()
	return d.Overlay && !awaitsCall && !strings.HasSuffix(d.Question, "?")
}

func panelLines(d *layout.Dialog) []string {
	return strings.FieldsFunc(d.Text, func(r rune) bool { return r == '\n' })
}
