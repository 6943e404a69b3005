package claude

import (
	"regexp"
	"sync"
)

// This file is all that the package knows of Claude Code's glyphs, phrases and
// margins. A glyph or a phrase counts only in its own place: an answer is
// indented, so nothing in it can stand at the left edge or below the input box.

// Each of these is a set of glyphs.
const (
	promptMarks = "❯>"
	localMarks  = "!#" // in place of a prompt mark, for a shell command or a note
	answerMarks = "●⏺"
	statusMarks = "·✢✳✶✻✽*∗✺"
	noticeMarks = "∷"
	thoughtMark = "∴"
	bannerMarks = "╭▐▝▗ "
)

const (
	ruleGlyph    = "─"
	dashedGlyph  = "╌"
	optionCursor = "❯"
	optionTick   = "✔"
	ellipsis     = "…"
	quoteBar     = "▎"
	frameTop     = "╭"
	frameSide    = "│"
	frameBottom  = "╰"
	tableTop     = "┌"
	tableJoin    = "├"
	tableBottom  = "└"
	tableSide    = "│"
	resultHook   = "  ⎿ "
	// The no-break space tells the interface's own marks from an answer's.
	noBreakSpace = "\u00a0"

	copyCommand = "/copy"
)

// Columns at which text starts.
const (
	textIndent   = 2
	resultIndent = 5
	callIndent   = 6
)

// Phrases.
var (
	bannerTitle  = phrase(`Claude Code(?: v(\d+)\.(\d+)\.(\d+)|!| *[│─]|$)`)
	movingLogo   = phrase(`^[ ·▀-▟]{8,}Claude Code v\d+\.\d+\.\d+$`) // it hops into place, so the row can start with any part of it
	busyHint     = phrase(`(?i)\b(?:esc|ctrl\+c) to (?:in|…|cancel)`)
	modernHint   = phrase(`for agents|/effort|auto mode`)
	scrolledHint = phrase(`^ {4,}(?:Jump to bottom|\d+ new messages?)\b`)
	endLine      = phrase(endLineText + `(?: · .*)?$`)
	interruption = phrase(`^Interrupted\b`)
	failure      = phrase(`^(?:API Error|Error:|Invalid API key|Not logged in|Credit balance|Prompt is too long|Request timed out|Unknown (?:slash )?command)|run /login|(?i:limit reached|hit your .*limit)`)
	apiError     = phrase(`^API Error`)
	retrying     = phrase(`(?i)\bretrying\b`)
	progress     = phrase(`^(?:Running|Waiting)\b.*…$`)
	slashCommand = phrase(`^/[\w:-]+(?: |$)`)
	exitCommand  = phrase(`^/(?:exit|quit)$`)
	expandHint   = phrase(` ?\(ctrl\+[a-z] to expand\)`)

	toolCall  = phrase(`(?s)^([A-Z]\w*(?: [A-Z]\w*)?|[\w.: -]+ \(MCP\)) ?\((.*)\)(?: [^\n()]*)?$`)
	toolTitle = phrase(`^[A-Z]\w*(?: \w+){0,3}…?$|\(MCP\)$`)
	// Tool calls that are folded into one line, such as "Read 2 files, ran 1 shell command".
	summaryPart = phrase(`(?i)^(?:(?:thought|thinking)(?: for` + durationText + `)?|(read|reading|ran|running|listed|listing|searched for|searching for) (\d+) (?:files?|shell commands?|bash commands?|director(?:y|ies)|patterns?))…?$`)
	summaryTail = phrase(` · \d+ failed$`)

	permissionQuestion = phrase(`^Do you want to (?:proceed|create|make|overwrite|allow)\b`)
	dialogSign         = phrase(`(?i)\bclaude\b|ANTHROPIC_|trust th|esc to (?:cancel|exit)`)
	trustQuestion      = phrase(`(?i)\btrust\b`)
)

const (
	durationText = `(?: \d+[dhms])+`
	endLineText  = `^\S+ for` + durationText
	copyTitle    = "Copy response"
	copyPicker   = `^─+\n +` + copyTitle + `\n\n +❯ Full response`
)

// summaryTools names the tool behind the first letters of a summary's verb.
var summaryTools = [...]struct{ verb, tool string }{
	{"rea", "Read"}, {"ran", "Bash"}, {"run", "Bash"}, {"lis", "LS"}, {"sea", "Grep"},
}

// A release is what differs between the layouts. Margins are the columns that
// wrapping leaves free at the right.
type release struct {
	promptMargin, answerMargin int
	promptIndent               int  // of a prompt's later rows
	terminalWraps              bool // answers are left to wrap in mid-word
	modern                     bool // lists hang, plain code has a colour, tools are folded
	spinsAfterError            bool
	coloursLinks               bool // as it does inline code
}

var (
	release1  = release{promptMargin: 4, answerMargin: 4, spinsAfterError: true, coloursLinks: true}
	release20 = release{promptMargin: 5, promptIndent: textIndent, terminalWraps: true}
	release21 = release{promptMargin: 1, promptIndent: textIndent, modern: true}
)

const (
	outputMargin = 5 // of a command's output
	logoHeight   = 3
)

// endLinesSince is the first version that is known to end every turn with a line.
var endLinesSince = []int{2, 1, 358}

// phrase compiles on first use, which keeps start-up quick.
func phrase(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
