package transcript

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// isPrompt reports whether the entry is what a person typed. Claude Code adds many other user entries:
//
//	{"type":"user","isMeta":true,…}
//	{"type":"user","isCompactSummary":true,…}
//	{"type":"user","message":{"content":[{"type":"tool_result",…}]}}
//	{"type":"user","message":{"content":"<bash-stdout>Hi</bash-stdout>"}}
//
// A built-in command may be recorded as a system entry:
//
//	{"type":"system","subtype":"local_command","content":"<command-name>/model</command-name>…"}
func (e *Entry) isPrompt() bool {
	if e.Subtype == "local_command" {
		return e.startsWith("<command-")
	}
	byPerson := e.Origin.Kind == "" || e.Origin.Kind == "human"
	if e.Type != "user" || !byPerson {
		return false
	}
	if e.Meta || e.Summary || e.Message.Content.has("tool_result") {
		return false
	}
	return !e.isWakeUp() && !e.isInterruption() && !e.isCommandOutput()
}

// isWakeUp reports whether the entry tells Claude that a background task has ended:
//
//	user  <task-notification><task-id>b3qq4rs8s</task-id>…
func (e *Entry) isWakeUp() bool {
	return e.Type == "user" && e.startsWith("<task-notification>")
}

// isInterruption reports whether the entry notes that the turn was stopped:
//
//	user  [Request interrupted by user]
func (e *Entry) isInterruption() bool {
	return e.Type == "user" && e.startsWith("[Request interrupted by user")
}

// isCommandOutput reports whether the entry has what a slash command or a ! command has printed.
func (e *Entry) isCommandOutput() bool {
	return e.startsWith("<local-command-") || e.startsWith("<bash-std")
}

// promptText returns a prompt as it was typed. A long paste is stored as
//
//	<pasted_content id="a1">
//	The text.
//	</pasted_content id="a1">
//
// and the command "/review 12" as
//
//	<command-message>review</command-message>
//	<command-name>/review</command-name>
//	<command-args>12</command-args>
func (e *Entry) promptText() string {
	text := e.text()
	if strings.Contains(text, pastedContent) {
		pasteTag := regexp.MustCompile(`\n*</?pasted_content id="\w+">\n?`)
		return strings.Trim(pasteTag.ReplaceAllString(text, ""), "\n")
	}
	names := tagged(text, "command-name")
	if !e.startsWith("<command-") || len(names) == 0 {
		return text
	}
	command := "/" + strings.TrimPrefix(names[0], "/")
	args := strings.Join(tagged(text, "command-args"), " ")
	return strings.TrimSpace(command + " " + args)
}

const pastedContent = "<pasted_content "

// FollowsClear reports whether the turn's conversation began with /clear, which gives a session a new id.
func (t *Turn) FollowsClear() bool {
	for t.Previous != nil {
		t = t.Previous
	}
	return t.Prompt == "/clear" || strings.HasPrefix(t.Prompt, "/clear ")
}

// SamePrompt reports whether two prompts differ only in invisible characters, which Claude Code may change.
func SamePrompt(a, b string) bool { return Visible(a) == Visible(b) }

// Visible returns text without white space, controls and the like, and with its accents composed.
func Visible(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == unicode.ReplacementChar {
			return -1
		}
		return r
	}, text))
}
