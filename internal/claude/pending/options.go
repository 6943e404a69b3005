package pending

import (
	"regexp"
	"slices"
	"strings"

	"terminal-capture/internal/claude/layout"
)

// These labels do one thing, one time. Any other may change a mode or a setting as well:
//
//	Yes, and switch to auto mode
//	Yes, and don't ask again for touch commands
var (
	grants = []string{
		"Yes", "Yes, enter plan mode",
		// A plan cannot be approved without leaving plan mode. These go to the mode that asks for everything.
		"Yes, manually approve edits", "Yes, and manually approve edits", "Yes, and switch to default (ask each time) for this session",
	}
	refuses = []string{"No", "No, start implementing now"}
)

// Granting returns the index of the option that grants the call this one time, or -1.
func Granting(dialog *layout.Dialog) int { return indexAmong(dialog, grants) }

// Refusing returns the index of the option that refuses the call, or -1. Escape does that too.
func Refusing(dialog *layout.Dialog) int { return indexAmong(dialog, refuses) }

func indexAmong(dialog *layout.Dialog, labels []string) int {
	return slices.IndexFunc(dialog.Options, func(label string) bool { return slices.Contains(labels, label) })
}

// Feedback returns the index of the option of a plan that takes what Claude should change, or -1.
func Feedback(dialog *layout.Dialog) int {
	takesText := regexp.MustCompile(`(?i)^(?:type here to )?tell Claude what to change|^No, keep planning`)
	return slices.IndexFunc(dialog.Options, takesText.MatchString)
}

// Index returns the index of the one option with that label, or -1.
func Index(dialog *layout.Dialog, label string) int {
	hasLabel := func(option string) bool { return same(option, label) }
	at := slices.IndexFunc(dialog.Options, hasLabel)
	if strings.TrimSpace(label) == "" || slices.ContainsFunc(dialog.Options[at+1:], hasLabel) {
		return -1
	}
	return at
}
