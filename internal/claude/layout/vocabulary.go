package layout

import (
	"regexp"
	"sync"

	"terminal-capture/internal/claude/row"
)

// A glyph or a phrase counts only in its own place: an answer is indented, so
// nothing in it can stand at the left edge or below the input box.

// Each of these is a set of glyphs.
const (
	promptMarks  = "❯>"
	localMarks   = "!#" // in place of a prompt mark, for a shell command or a note
	answerMarks  = "●⏺"
	statusMarks  = "·✢✳✶✻✽*∗✺"
	noticeMarks  = "∷"
	thoughtMark  = "∴"
	bannerMarks  = "╭▐▝▗ "
	borderGlyphs = "─╌│╭╮╰╯"
)

const (
	ruleGlyph    = "─"
	overlayGlyph = "▔"
	optionCursor = "❯"
	optionTick   = "✔"
	ellipsis     = "…"
	frameTop     = "╭"
	frameSide    = "│"
	resultHook   = "  ⎿ "
)

// Columns at which text starts, and other sizes.
const (
	textIndent    = 2
	resultIndent  = 5
	callIndent    = 6
	outputMargin  = 5 // of a command's output
	logoHeight    = 3
	busyHintWidth = len(" - esc to interrupt")
)

// The banner, the input box and the footer.
var (
	bannerTitle   = phrase(`Claude Code(?: v(\d+\.\d+\.\d+)|!| *[│─]|$)`)
	movingLogo    = phrase(`^[ ·▀-▟]{8,}Claude Code v\d+\.\d+\.\d+$`) // it hops into place, so the row can start with any part of it
	busyHint      = phrase(`(?i)\b(?:esc|ctrl\+c) to (?:in|…|cancel)|\+\w+ to interrupt`)
	queuedHint    = phrase(`^Press up to edit queued messages`)
	recentHint    = phrase(`for agents|/effort|auto mode`)
	shortcutsHint = phrase(`(?m)(?:^ +|· )\? for shortcuts`)
	modeHint      = phrase(`[⏵⏸] .* on(?: \(| ·|  |$)|← for agents`)
	cycleHint     = phrase(`to cycle\)$`)
	vimMode       = phrase(`-- [A-Z ]+ --`)
	agentsHint    = phrase(`← for agents`)
	manageHint    = phrase(`↓ to manage|(?m:^ +◯ )`)
	taskCount     = phrase(`(?m)(?:^  |· )\d+ (?:shells?|bash(?:es)?|monitors?|(?:background|local) (?:tasks?|agents?))(?:,| ·|  |$)`)
	scrolledHint  = phrase(`^ {4,}(?:Jump to bottom|\d+ new messages?)\b`)
)

// The course of a turn.
var (
	spinnerText    = phrase(`^\S.*…(?: \(.*)?$`)
	spinnerRemains = phrase(`(?:  \S*|rrupt|tokens)\)$`)
	endLine        = phrase(`^(?:` + endLineText + `(?: · .*)?$|Waiting for \d+ )`)
	workLeft       = phrase(`^Waiting for|still running`)
	taskStart      = phrase(`^Running in the background`)
	taskEnd        = phrase(`^(?:Background command|(?:Background a|A)gent|Monitor|Task) ".*" (?:completed|finished|failed|came to rest|stream ended|was stopped|was killed|stopped)(?: by \w+)?(?: \(exit code \d+.*\)| with exit code \d+|: .*| · .*)?\.?$`)
	hookReport     = phrase(`^Ran \d+ \w+ hooks?(?: \(.*\))?$`)
	harmlessHook   = phrase(`non-blocking`)
	hookMessage    = phrase(`^[A-Z]\w+(?::\S+)? (?:says:|hook )`)
	stopMessage    = phrase(`^Stop (?:says:|hook )`)
	interruption   = phrase(`^Interrupted\b`)
	progress       = phrase(`^(?:Running|Waiting)\b.*…$`)
	slashCommand   = phrase(`^/[\w:-]+(?: |$)`)
	exitCommand    = phrase(`^/(?:exit|quit)$`)
)

// Errors.
var (
	apiError       = phrase(`^API Error`)
	retrying       = phrase(`(?i)\bretrying\b`)
	unknownCommand = phrase(`^Unknown (?:slash command|command|skill): \S+(?: Did you mean .*)?$`)
	// failure is for the place of a result, where no answer can stand.
	failure = phrase(`^(?:API Error|Error:|Invalid API key|Not logged in|Credit balance|Prompt is too long|Request timed out|Unknown (?:slash )?command)|run /login|(?i:limit reached|hit your .*limit)`)
	// bulletError is for the place of an answer, so it has more of each message.
	bulletError = phrase(`^(?:` +
		`[^.:]{1,60}(?:\.| ·) API Error: .*|[^.]{1,80} · (?:Please run|Run) /login.*` +
		`|(?:Please run /login|Invalid API key|Not logged in|Authentication error|Prompt is too long|Request timed out|Credit balance (?:is )?too low)(?: · .*)?` +
		`|(?:You've hit your|You're out of) [\w -]*(?:limit|usage)(?: · .*)?|[\w -]{1,30} limit reached(?: [·∙] .*)?` +
		`|There's an issue with the selected model \(.*|The model \S+ is not available on your .*|Claude \w+ is not available with .*` +
		`|(?:Request|PDF) too large \(max .*|PDF is password protected\..*|The PDF file was not valid\..*|Image was too large\..*` +
		`|Your (?:account|organization) does not have access to Claude.*|Your ANTHROPIC_API_KEY belongs to a disabled organization.*` +
		`|\w+ is experiencing high load, please use /model.*` +
		`)$`)
)

// Tool calls.
var (
	callStart  = phrase(`^(?:` + toolName + `) ?\(`)
	toolCall   = phrase(`(?s)^(` + toolName + `) ?\((.*)\)(?: [^\n()]*)?$`)
	toolTitle  = phrase(`^[A-Z]\w*(?: \w+){0,3}…?$|\(MCP\)$`)
	toolReport = phrase(`^(?:` + agentGroupText + `(?: \(.*\))?|Entered plan mode|Exited plan mode|User (?:answered|approved|declined|rejected) (?:to answer |Claude's )\w+:?)$`)
	agentGroup = phrase(`^` + agentGroupText)
	expandHint = phrase(` ?\(ctrl\+[a-z] to expand\)`)

	// A summary is a list of these, such as "Read 2 files, ran 1 shell command".
	summaryPart = phrase(`(?i)^(?:(?:read|reading|ran|running|listed|listing|searched for|searching for) \d+ (?:files?|shell commands?|bash commands?|director(?:y|ies)|patterns?)` +
		`|(?:called|calling) (?:claude\.ai )?[\w:.-]*\w(?: \d+ times)?)…?$`)
	thoughtOnly  = phrase(`(?i)^(?:thought|thinking)(?: for` + durationText + `)?…?$`)
	otherSummary = phrase(`^(?:[A-Z][a-z]+ed|Read|Ran|Wrote|Thought)\b[^.:!?]*\b\d+ [a-z]+[^.:!?]*$`)
	summaryTail  = phrase(` · \d+ failed$`)
)

// summaryTools names the tool behind the first letters of a summary's verb.
var summaryTools = [...]struct{ verb, tool string }{
	{"rea", "Read"}, {"ran", "Bash"}, {"run", "Bash"}, {"lis", "LS"}, {"sea", "Grep"}, {"call", "MCP"},
}

// Dialogs.
var (
	keyHint            = phrase(`(?i)^(?:press )?(?:[←→↑↓/]+|enter|esc|escape|tab|space|type|[a-z]|(?:ctrl|shift|alt)\+\w+)(?:/[\w↑↓]+(?: keys)?)? to \w`)
	closeHint          = phrase(`(?i)\besc(?:ape)? to (?:cancel|close|exit|reject|decline|dismiss|go back|skip|clear|continue)|\benter to (?:confirm|continue)`)
	dialogSign         = phrase(`(?i)\bclaude\b|ANTHROPIC_|trust th|MCP server|esc to (?:cancel|exit|close|go back)`)
	optionNumber       = phrase(`^\d+\. +`)
	checkBox           = phrase(`^\[.\] +`)
	innerQuestion      = phrase(`\w\? `)
	permissionQuestion = phrase(`^Do you want to (?:proceed|create|make|overwrite|allow)\b`)
	trustQuestion      = phrase(`(?i)\btrust\b`)
	planQuestion       = phrase(`^(?:Exit|Enter) plan mode\?|Would you like to proceed\?`)
	offerQuestion      = phrase(`^Make auto mode your default`)
	freeAnswer         = phrase(`^Type something`)
	loading            = phrase(`(?m)^[^\pL\n]*(?:Loading|Checking|Fetching)\b.*(?:…|\.\.\.)$`)
)

const (
	durationText   = `(?: \d+[dhms])+`
	endLineText    = `\S+ for` + durationText
	toolName       = `[A-Z]\w*(?: [A-Z]\w*)?|[\w.: -]+ \(MCP\)`
	agentGroupText = `(?:Running )?(\d+) (?:\w+ )?agents(?: launched| finished|…)`
	copyTitle      = "Copy response"
)

// CopyCommand makes Claude Code send its last answer by OSC 52. The patterns
// match the screen's text before, while and after it is typed.
const (
	CopyCommand = "/copy"
	BeforeCopy  = `^  .*\n\n[` + statusMarks + `] ` + endLineText + `(?: · done [^·\n]*)? *$`
	TypedCopy   = `^` + ruleGlyph + `.*\n[` + promptMarks + `][ ` + row.NoBreakSpace + `]` + CopyCommand + ` *$`
	CopyPicker  = `^─+\n +` + copyTitle + `\n\n +❯ Full response`
)

// phrase compiles on first use, which keeps start-up quick.
func phrase(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
