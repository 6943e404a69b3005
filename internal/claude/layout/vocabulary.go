package layout

import (
	"regexp"
	"sync"

	"terminal-capture/internal/claude/row"
)

// A glyph or a phrase counts only in its own place: an answer is indented, so
// nothing in it can stand at the left edge or below the input box.
//
// Where a pattern does not speak for itself, the comment above it has examples,
// with semicolons between them.

// Each of these is a set of glyphs.
const (
	PromptMarks  = "❯>"
	LocalMarks   = "!#" // in place of a prompt mark, for a shell command or a note
	answerMarks  = "●⏺"
	statusMarks  = "·✢✳✶✻✽*∗✺"
	noticeMarks  = "∷"
	thoughtMark  = "∴"
	bannerMarks  = "╭▐▝▗ "
	borderGlyphs = "─╌│╭╮╰╯"
)

// Single glyphs and marks.
const (
	RuleGlyph    = "─"
	overlayGlyph = "▔"
	optionCursor = "❯"
	optionTick   = "✔"
	ellipsis     = "…"
	frameTop     = "╭"
	frameSide    = "│"
	resultMark   = "  ⎿ "
)

// Columns at which text starts, and other sizes.
const (
	textIndent    = 2 // after a mark
	resultIndent  = 5 // after resultMark
	callIndent    = 6 // of the later rows of a call's arguments
	outputMargin  = 5 // columns that a command's output leaves free at the right
	logoHeight    = 3
	busyHintWidth = len(" - esc to interrupt")
)

// The banner, the input box and the footer.
var (
	// Claude Code v2.1.358; Welcome to Claude Code!
	bannerTitle = phrase(`Claude Code(?: v(\d+\.\d+\.\d+)|!| *[│─]|$)`)
	// The title, while the logo hops into place and the row can start with any part of it.
	movingLogo = phrase(`^[ ·▀-▟]{8,}Claude Code v\d+\.\d+\.\d+$`)
	// esc to interrupt; the same cut short by a narrow screen, or with another key
	busyHint   = phrase(`(?i)\b(?:esc|ctrl\+c) to (?:in|…|cancel)|\+\w+ to interrupt`)
	queuedHint = phrase(`^Press up to edit queued messages`)
	// ← for agents; ◐ medium · /effort; ⏵⏵ auto mode on
	recentHint    = phrase(`for agents|/effort|auto mode`)
	shortcutsHint = phrase(`(?m)(?:^ +|· )\? for shortcuts`)
	// ⏵⏵ accept edits on · 2 shells; ⏸ manual mode on · ? for shortcuts
	modeHint = phrase(`[⏵⏸] .* on(?: \(| ·|  |$)|← for agents`)
	// (shift+tab to cycle)
	cycleHint = phrase(`to cycle\)$`)
	// -- INSERT --
	vimMode    = phrase(`-- [A-Z ]+ --`)
	agentsHint = phrase(`← for agents`)
	// ↓ to manage; a row of the list of agents
	manageHint = phrase(`↓ to manage|(?m:^ +◯ )`)
	// · 2 shells; · 1 background task
	taskCount = phrase(`(?m)(?:^  |· )\d+ (?:shells?|bash(?:es)?|monitors?|(?:background|local) (?:tasks?|agents?))(?:,| ·|  |$)`)
	// The full-screen view has been scrolled up.
	scrolledHint = phrase(`^ {4,}(?:Jump to bottom|\d+ new messages?)\b`)
)

// The course of a turn.
var (
	// Puzzling… (1s · ↓ 5 tokens)
	spinnerText = phrase(`^\S.*…(?: \(.*)?$`)
	// The end of a spinner's row, such as "upt)", after text that was written over its start.
	spinnerRemains = phrase(`(?:  \S*|rrupt|tokens)\)$`)
	// Baked for 0s · done 5:39 AM; Waiting for 1 background agent to finish
	endLine = phrase(`^(?:` + endLineText + `(?: · .*)?$|Waiting for \d+ )`)
	// Brewed for 0s · 1 shell still running
	workLeft  = phrase(`^Waiting for|still running`)
	taskStart = phrase(`^Running in the background`)
	// Background command "Long job" completed (exit code 0); Agent "Look" finished · 2s; a Stop hook with asyncRewake
	taskEnd = phrase(`^Stop hook feedback$|^(?:Background command|(?:Background a|A)gent|Monitor|Task) ".*" ` +
		`(?:completed|finished|failed|came to rest|stream ended|was stopped|was killed|stopped)` +
		`(?: by \w+)?(?: \(exit code \d+.*\)| with exit code \d+|: .*| · .*)?\.?$`)
	// Ran 2 stop hooks (ctrl+o to expand)
	hookReport = phrase(`^Ran \d+ \w+ hooks?(?: \(.*\))?$`)
	// Stop hook error: Failed with non-blocking status code
	harmlessHook = phrase(`non-blocking`)
	// Stop says: Formatted 3 files; Stop hook error: Test it.
	hookMessage  = phrase(`^[A-Z]\w+(?::\S+)? (?:says:|hook )`)
	stopMessage  = phrase(`^Stop (?:says:|hook )`)
	interruption = phrase(`^Interrupted\b`)
	progress     = phrase(`^(?:Running|Waiting)\b.*…$`)
	slashCommand = phrase(`^/[\w:-]+(?: |$)`)
	exitCommand  = phrase(`^/(?:exit|quit)$`)
)

// Errors.
var (
	apiError = phrase(`^API Error`)
	retrying = phrase(`(?i)\bretrying\b`)
	// Unknown command: /nosuch; Unknown skill: nosuch
	unknownCommand = phrase(`^Unknown (?:slash command|command|skill): \S+(?: Did you mean .*)?$`)
	// failure knows an error that is drawn as a result. No answer can stand there, so a few words will do.
	failure = phrase(`^(?:API Error|Error:|Invalid API key|Not logged in|Credit balance|Prompt is too long` +
		`|Request timed out|Unknown (?:slash )?command)` +
		`|run /login|(?i:limit reached|hit your .*limit)`)
	// bulletError knows an error that is drawn as an answer. Claude may write about
	// an error too, so this has the whole of each message.
	bulletError = phrase(`^(?:` +
		`[^.:]{1,60}(?:\.| ·) API Error: .*` +
		`|[^.]{1,80} · (?:Please run|Run) /login.*` +
		`|(?:Please run /login|Invalid API key|Not logged in|Authentication error` +
		`|Prompt is too long|Request timed out|Credit balance (?:is )?too low)(?: · .*)?` +
		`|(?:You've hit your|You're out of) [\w -]*(?:limit|usage)(?: · .*)?` +
		`|[\w -]{1,30} limit reached(?: [·∙] .*)?` +
		`|There's an issue with the selected model \(.*` +
		`|The model \S+ is not available on your .*` +
		`|Claude \w+ is not available with .*` +
		`|(?:Request|PDF) too large \(max .*` +
		`|PDF is password protected\..*` +
		`|The PDF file was not valid\..*` +
		`|Image was too large\..*` +
		`|Your (?:account|organization) does not have access to Claude.*` +
		`|Your ANTHROPIC_API_KEY belongs to a disabled organization.*` +
		`|\w+ is experiencing high load, please use /model.*` +
		`)$`)
)

// Tool calls.
var (
	// Bash(
	callStart = phrase(`^(?:` + toolName + `) ?\(`)
	// Bash(seq 3), with the name and the arguments as groups
	toolCall = phrase(`(?s)^(` + toolName + `) ?\((.*)\)(?: [^\n()]*)?$`)
	// A tool's name of a few words, with no arguments.
	toolTitle = phrase(`^[A-Z]\w*(?: \w+){0,3}…?$|\(MCP\)$`)
	// 2 background agents launched (↓ to manage); Entered plan mode
	toolReport = phrase(`^(?:` + agentGroupText + `(?: \(.*\))?|Entered plan mode|Exited plan mode` +
		`|User (?:answered|approved|declined|rejected) (?:to answer |Claude's )\w+:?)$`)
	agentGroup = phrase(`^` + agentGroupText)
	expandHint = phrase(` ?\(ctrl\+[a-z] to expand\)`)

	// A summary is a list of these, such as "Read 2 files, ran 1 shell command".
	summaryPart = phrase(`(?i)^(?:(?:read|reading|ran|running|listed|listing|searched for|searching for) ` +
		`\d+ (?:files?|shell commands?|bash commands?|director(?:y|ies)|patterns?)` +
		`|(?:called|calling) (?:claude\.ai )?[\w:.-]*\w(?: \d+ times)?)…?$`)
	// Thought for 1s
	thoughtOnly = phrase(`(?i)^(?:thought|thinking)(?: for` + durationText + `)?…?$`)
	// Fetched 2 pages: a verb in the past tense and a count, but no sentence
	otherSummary = phrase(`^(?:[A-Z][a-z]+ed|Read|Ran|Wrote|Thought)\b[^.:!?]*\b\d+ [a-z]+[^.:!?]*$`)
	summaryTail  = phrase(` · \d+ failed$`)
)

// summaryTools names the tool behind the first letters of a summary's verb.
var summaryTools = [...]struct{ verb, tool string }{
	{verb: "rea", tool: "Read"}, // read, reading
	{verb: "ran", tool: "Bash"},
	{verb: "run", tool: "Bash"},
	{verb: "lis", tool: "LS"},   // listed, listing
	{verb: "sea", tool: "Grep"}, // searched for, searching for
	{verb: "call", tool: "MCP"}, // called, calling
}

// Dialogs.
var (
	// tab to amend; ←/→ to switch
	keyHint = phrase(`(?i)^(?:press )?(?:[←→↑↓/]+|enter|esc|escape|tab|space|type|[a-z]|(?:ctrl|shift|alt)\+\w+)(?:/[\w↑↓]+(?: keys)?)? to \w`)
	// esc to cancel; enter to confirm
	closeHint = phrase(`(?i)\besc(?:ape)? to (?:cancel|close|exit|reject|decline|dismiss|go back|skip|clear|continue)` +
		`|\benter to (?:confirm|continue)`)
	// Words by which a dialog is known as Claude Code's, on a screen with nothing else.
	dialogSign         = phrase(`(?i)\bclaude\b|ANTHROPIC_|trust th|MCP server|esc to (?:cancel|exit|close|go back)`)
	optionNumber       = phrase(`^\d+\. +`)
	checkBox           = phrase(`^\[.\] +`)
	numberedBox        = phrase(`^ *\d+\. +\[.\] `)
	innerQuestion      = phrase(`\w\? `)
	permissionQuestion = phrase(`^Do you want to (?:proceed|create|make|overwrite|allow)\b`)
	trustQuestion      = phrase(`(?i)\btrust\b`)
	planQuestion       = phrase(`^(?:Exit|Enter) plan mode\?|Would you like to proceed\?`)
	offerQuestion      = phrase(`^` + AutoModeOffer)
	freeAnswer         = phrase(`^Type something`)
	// ←  ☐ DB  ☐ Extras  ✔ Submit  →; Ask  DB ✔   Extras   Submit; Ask · DB
	questionTabs = phrase(`^(?:← +)?[☐☒] |^Ask(?:  | · |$)`)
	// Loading usage data…
	loading = phrase(`(?m)^[^\pL\n]*(?:Loading|Checking|Fetching)\b.*(?:…|\.\.\.)$`)
)

// Parts of the patterns above.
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
	TypedCopy   = `^` + RuleGlyph + `.*\n[` + PromptMarks + `][ ` + row.NoBreakSpace + `]` + CopyCommand + ` *$`
	CopyPicker  = `^─+\n +` + copyTitle + `\n\n +❯ Full response`
)

// phrase compiles on first use, which keeps start-up quick.
func phrase(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// AutoModeOffer starts the question of a dialog that Claude Code opens by itself.
const AutoModeOffer = "Make auto mode your default"
