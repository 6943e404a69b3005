// Package pending says which call of a tool a dialog is about, and which of its options does what.
//
// The order of the calls does not tell: those that run side by side are asked for in any order,
// and the transcript lags. So [Find] compares what the dialog shows with each call that has no
// result yet, and names none unless just one fits (fit.go). options.go has the labels that may be chosen.
package pending

import (
	"bytes"
	"slices"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/transcript"
)

// Find returns the call that a dialog is about. dir is the folder that Claude Code runs in.
func Find(dialog *layout.Dialog, calls []transcript.Call, dir string) (call transcript.Call, isSure bool) {
	fitting := slices.DeleteFunc(slices.Clone(calls), func(call transcript.Call) bool {
		return call.Ended || call.ID == "" || !fits(dialog, call, dir)
	})
	// An MCP tool may be shown by a title of its own. If it is shown by its name, that rules out the others.
	isNamed := func(call transcript.Call) bool { return namesMCPTool(dialog, call) }
	if slices.ContainsFunc(fitting, isNamed) {
		fitting = slices.DeleteFunc(fitting, func(call transcript.Call) bool { return isMCP(call) && !isNamed(call) })
	}
	if len(fitting) == 0 || !areRepeats(fitting) {
		return transcript.Call{}, false
	}
	return fitting[0], true
}

// areRepeats reports whether one agent has made the same call each time. It is asked for them in their order.
func areRepeats(calls []transcript.Call) bool {
	first := calls[0]
	return !slices.ContainsFunc(calls, func(call transcript.Call) bool {
		return call.Agent != first.Agent || call.Name != first.Name || !bytes.Equal(call.Input, first.Input)
	})
}

// IsPlan reports whether the call enters or leaves plan mode.
func IsPlan(call transcript.Call) bool {
	return call.Name == "ExitPlanMode" || call.Name == "EnterPlanMode"
}
