package pending

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/transcript"
)

// An input has the fields that the dialogs of Claude Code's own tools show.
type input struct {
	Command     string     `json:"command"`
	Description string     `json:"description"`
	File        string     `json:"file_path"`
	Notebook    string     `json:"notebook_path"`
	Content     string     `json:"content"`
	Old         string     `json:"old_string"`
	New         string     `json:"new_string"`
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

// shownNames has what a dialog calls a tool, where that is not its name.
var shownNames = map[string]string{"WebFetch": "Fetch", "Grep": "Search", "Glob": "Search"}

// fits reports whether the dialog is of the call's kind, and shows what the call does.
func fits(dialog *layout.Dialog, call transcript.Call, dir string) bool {
	in := inputOf(call)
	switch {
	case call.Name == "Bash" || call.Name == "PowerShell":
		return dialog.IsAboutCommand() && showsCommand(dialog, in)
	case fileVerbs[call.Name] != nil:
		verb, _, _ := strings.Cut(dialog.Title(), " ")
		isOfTool := dialog.IsAboutFile() && slices.Contains(fileVerbs[call.Name], verb)
		return isOfTool && showsFile(dialog, in, dir) && showsChange(dialog, call.Name, in)
	case dialog.IsAboutCommand():
		return false
	case call.Name == transcript.QuestionTool:
		return showsQuestions(dialog, in.Questions)
	case IsPlan(call):
		return dialog.IsAboutPlan() && strings.HasPrefix(dialog.Question, "Enter") == (call.Name == "EnterPlanMode")
	case call.Name == "Agent" || call.Name == "Task": // it has no result while its sub-agent asks
		return false
	}
	// A search has the title "Read file" too.
	isOfOtherTool := dialog.IsFromClaude() || dialog.IsAboutFile() && !strings.HasPrefix(dialog.Title(), "Read")
	return dialog.AsksPermission() && !isOfOtherTool && showsTool(dialog, call) && showsValues(dialog, call)
}

// showsCommand reports whether the dialog has all of the command, and no more.
func showsCommand(dialog *layout.Dialog, in input) bool {
	const defaultDescription = "Run shell command"
	const alwaysShown = 3000 // bytes of a command
	rows, withDescription := dialog.Command()
	switch {
	case dialog.WithholdsCommand() && len(in.Command) > alwaysShown:
		return true
	case !withDescription:
		return isWrapped(in.Command, rows)
	case in.Description == "":
		return isWrapped(in.Command, rows) || isWrapped(in.Command+"\n"+defaultDescription, rows)
	}
	return isWrapped(in.Command+"\n"+in.Description, rows)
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

// showsChange reports whether the lines that the dialog lists can be those of the call's change.
func showsChange(dialog *layout.Dialog, tool string, in input) bool {
	removed, added := dialog.Change()
	switch tool {
	case "Write":
		return hasLines(in.Content, added, "")
	case "Edit":
		return hasLines(removed, in.Old, in.New) && hasLines(added, in.New, in.Old)
	}
	return true
}

// showsQuestions reports whether the dialog has one of the questions, or the review of their answers.
func showsQuestions(dialog *layout.Dialog, questions []Question) bool {
	lacksOptions := func(q Question) bool { return len(q.Options) == 0 }
	if len(questions) == 0 || slices.ContainsFunc(questions, lacksOptions) || !dialog.IsQuestionnaire() {
		return false
	}
	return isReview(dialog) || slices.ContainsFunc(questions, func(q Question) bool { return q.IsShown(dialog) })
}

func isMCP(call transcript.Call) bool { return strings.HasPrefix(call.Name, "mcp__") }

// mcpNames returns the parts of a name such as mcp__db__query.
func mcpNames(call transcript.Call) (server, tool string) {
	server, tool, _ = strings.Cut(strings.TrimPrefix(call.Name, "mcp__"), "__")
	return server, tool
}

// showsTool reports whether the dialog names the tool, or for one of an MCP server, that server:
//
//	db - query(sql: "select 1") (MCP)
func showsTool(dialog *layout.Dialog, call transcript.Call) bool {
	name := cmp.Or(shownNames[call.Name], call.Name)
	if isMCP(call) {
		name, _ = mcpNames(call)
	}
	showsMCP := strings.Contains(dialog.Text, "(MCP)")
	return showsMCP == isMCP(call) && strings.Contains(letters(dialog.Text), letters(name))
}

func namesMCPTool(dialog *layout.Dialog, call transcript.Call) bool {
	server, tool := mcpNames(call)
	return isMCP(call) && strings.Contains(letters(dialog.Text), letters(server+tool))
}

// showsValues reports whether the dialog has each value of the call's input, or its start and an
// ellipsis. Claude Code's own tools show only their texts, a path in another form, and no arguments of a skill.
func showsValues(dialog *layout.Dialog, call transcript.Call) bool {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(call.Input, &fields) // an input that is no object has no values
	for name, field := range fields {
		var text string
		isText := json.Unmarshal(field, &text) == nil
		mayBeLeftOut := !isMCP(call) && (!isText || strings.HasSuffix(name, "path") || name == "args")
		isShown := hasOrShortens(dialog.Text, string(field)) || isText && hasOrShortens(dialog.Text, text)
		if !isShown && !mayBeLeftOut {
			return false
		}
	}
	return true
}
