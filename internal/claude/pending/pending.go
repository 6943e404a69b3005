// Package pending says which call of a tool a dialog is about, and which of its options does what.
//
// The order of the calls does not tell: those that run side by side are asked for in any order,
// and the transcript lags. So [Find] compares what the dialog shows with each call that has no
// result yet, and names none unless it is sure. options.go has the labels that may be chosen.
package pending

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/transcript"
)

// Find returns the call that a dialog is about. dir is the folder that Claude Code runs in.
func Find(dialog *layout.Dialog, calls []transcript.Call, dir string) (call transcript.Call, isSure bool) {
	fitting := slices.DeleteFunc(slices.Clone(calls), func(call transcript.Call) bool {
		return call.Ended || call.ID == "" || !fits(dialog, call, dir)
	})
	if !areRepeats(fitting) { // as two changes to one file are not
		fitting = slices.DeleteFunc(fitting, func(call transcript.Call) bool { return !showsWhole(dialog, call) })
	}
	if len(fitting) == 0 || !areRepeats(fitting) {
		return transcript.Call{}, false
	}
	return fitting[0], true
}

// areRepeats reports whether one agent has made the same call each time. It is asked for them in their order.
func areRepeats(calls []transcript.Call) bool {
	return !slices.ContainsFunc(calls, func(call transcript.Call) bool {
		first := calls[0]
		return call.Agent != first.Agent || call.Name != first.Name || !bytes.Equal(call.Input, first.Input)
	})
}

// An input has the fields that the dialogs of Claude Code's own tools show.
type input struct {
	Command     string     `json:"command"`
	Description string     `json:"description"`
	File        string     `json:"file_path"`
	Notebook    string     `json:"notebook_path"`
	Questions   []Question `json:"questions"`
}

func inputOf(call transcript.Call) input {
	var in input
	_ = json.Unmarshal(call.Input, &in) // another tool may give these names other types
	return in
}

// fileVerbs has, for each tool that is about one file, the first words of its dialogs' titles.
var fileVerbs = map[string][]string{
	"Read":         {"Read"},
	"Write":        {"Create", "Overwrite", "Write"},
	"Edit":         {"Edit", "Create"},
	"MultiEdit":    {"Edit"},
	"NotebookEdit": {"Edit"},
}

// fits reports whether the dialog is of the call's kind, and shows what the call acts on.
func fits(dialog *layout.Dialog, call transcript.Call, dir string) bool {
	switch {
	case call.Name == "Bash" || call.Name == "PowerShell":
		return dialog.IsAboutCommand() && showsCommand(dialog, inputOf(call))
	case fileVerbs[call.Name] != nil:
		verb, _, _ := strings.Cut(dialog.Title(), " ")
		return dialog.IsAboutFile() && slices.Contains(fileVerbs[call.Name], verb) && showsFile(dialog, inputOf(call), dir)
	case dialog.IsAboutCommand():
		return false
	case call.Name == transcript.QuestionTool:
		showsOne := slices.ContainsFunc(Questions(call), func(q Question) bool { return q.IsShown(dialog) })
		return dialog.IsQuestionnaire() && showsOne || IsReview(dialog)
	case IsPlan(call):
		return dialog.IsAboutPlan()
	case call.Name == "Agent" || call.Name == "Task": // it has no result while its sub-agent asks
		return false
	}
	// A search has the title "Read file" too.
	isOfOtherTool := dialog.IsFromClaude() || dialog.IsAboutFile() && !strings.HasPrefix(dialog.Title(), "Read")
	return dialog.AsksPermission() && !isOfOtherTool && showsStarts(dialog, call)
}

// IsPlan reports whether the call enters or leaves plan mode.
func IsPlan(call transcript.Call) bool {
	return call.Name == "ExitPlanMode" || call.Name == "EnterPlanMode"
}

// showsCommand reports whether the dialog has all of the command, and no more.
func showsCommand(dialog *layout.Dialog, in input) bool {
	const defaultDescription = "Run shell command"
	shown, withDescription := dialog.Command()
	if !withDescription {
		return same(shown, in.Command)
	}
	if in.Description == "" {
		return same(shown, in.Command) || same(shown, in.Command+defaultDescription)
	}
	return same(shown, in.Command+in.Description)
}

// showsFile reports whether the dialog names the call's file, from the root, from dir or from the home folder.
func showsFile(dialog *layout.Dialog, in input, dir string) bool {
	shown := dialog.File()
	if inside, isCall := strings.CutPrefix(shown, "Read("); isCall {
		shown, _, _ = strings.Cut(strings.TrimSuffix(inside, ")"), " · ") // a range of lines may follow
	}
	return absolute(shown, dir) == absolute(cmp.Or(in.File, in.Notebook), dir)
}

func absolute(path, dir string) string {
	if rest, isInHome := strings.CutPrefix(path, "~/"); isInHome {
		home, _ := os.UserHomeDir() // without one, the path is no other's
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// showsStarts is for any other tool. Its dialog may shorten a long value, but has the start of each:
//
//	db - query(sql: "select 1") (MCP)
func showsStarts(dialog *layout.Dialog, call transcript.Call) bool {
	const enough = 30 // characters
	values := textValues(call)
	if strings.HasPrefix(call.Name, "mcp__") || len(values) == 0 {
		tool := call.Name[strings.LastIndex(call.Name, "__")+1:]
		if !strings.Contains(letters(dialog.Text), letters(tool)) {
			return false
		}
	}
	shown := letters(dialog.Text)
	return !slices.ContainsFunc(values, func(value string) bool {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(value), "\n")
		start := []rune(letters(firstLine))
		return !strings.Contains(shown, string(start[:min(len(start), enough)]))
	})
}

// showsWhole reports whether the dialog has every line of the call's texts.
func showsWhole(dialog *layout.Dialog, call transcript.Call) bool {
	shown := transcript.Visible(dialog.Text)
	for _, value := range textValues(call) {
		for line := range strings.Lines(value) {
			if !strings.Contains(shown, transcript.Visible(line)) {
				return false
			}
		}
	}
	return true
}

// textValues returns the strings at the top of a call's input, but for the path of a file, which is shown in other forms.
func textValues(call transcript.Call) []string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(call.Input, &fields) // an input that is no object has no values
	var values []string
	for name, field := range fields {
		var value string
		if !strings.HasSuffix(name, "path") && json.Unmarshal(field, &value) == nil {
			values = append(values, value)
		}
	}
	return values
}

// same reports whether two texts differ only in what is not seen, and so in where they are wrapped.
func same(shown, written string) bool {
	return transcript.Visible(shown) == transcript.Visible(written)
}

// letters returns the letters and digits of a text in lower case, which no way of quoting it changes.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
