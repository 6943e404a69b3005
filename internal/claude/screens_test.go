package claude

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// These screens are cut down from recordings of the releases that they name.

const (
	endLine  = "\n\n✻ Baked for 1s"
	result   = "\n  ⎿ \u00a0"
	autoMode = "⏵⏵ auto mode on (shift+tab to cycle) · ← for agents"
	atWork   = "⏵⏵ auto mode on (shift+tab to cycle) · esc to interrupt · ← for agents"
)

var wideRule = strings.Repeat("─", 120)

func banner(version string) string {
	return " ▐▛███▛█   Claude Code v" + version + "\n\n"
}

func box(footer string) string {
	return "\n\n" + wideRule + "\n❯\u00a0\n" + wideRule + "\n  " + footer + "\n"
}

// asked draws a prompt, what follows it, and an empty box.
func asked(version, transcript, footer string) string {
	return banner(version) + "❯ Go.\n\n" + transcript + box(footer)
}

// paint replaces <N> with colour N, and </> with the default style.
func paint(screen string) string {
	screen = strings.ReplaceAll(screen, "</>", "\x1b[m")
	return regexp.MustCompile(`<(\d+)>`).ReplaceAllString(screen, "\x1b[38;5;${1}m")
}

// inColour also gives the rules their colour.
func inColour(screen string) string {
	return paint(strings.ReplaceAll(screen, wideRule, "<244>"+wideRule+"</>"))
}

type screenCase struct {
	name, screen string
	state        State
	result       string
}

func checkScreens(t *testing.T, cases []screenCase) {
	t.Helper()
	for _, c := range cases {
		r := Parse([]byte(c.screen)).Report(Options{})
		wantsError := c.state != Complete || c.result == ""
		if r.State != c.state || r.Result != c.result || r.IsError != wantsError {
			t.Errorf("%s: got %s, %q, is_error %t", c.name, r.State, r.Result, r.IsError)
		}
	}
}

func TestErrorsWithAnAnswersMark(t *testing.T) {
	for _, text := range []string{
		"API Error: 400 Bad.", "Please run /login · API Error: 403 Not allowed.", "Request timed out",
		"There's an issue with the selected model (x). It may not exist.", "Request too large (max 32MB). Run /compact.",
	} {
		checkScreens(t, []screenCase{
			{"plain", asked("2.1.280", "● "+text+endLine, autoMode), Error, text},
			{"after some text", asked("2.1.220", "● So far.\n\n● "+text+endLine, autoMode), Error, text},
			{"with no banner", "❯ Go.\n\n● " + text + endLine + box(autoMode), Error, text},
			{"Claude's own words", inColour(asked("2.1.280", "<231>●</> "+text+endLine, autoMode)), Complete, text},
		})
	}
	checkScreens(t, []screenCase{
		{"unknown words", inColour(asked("2.1.321", "<220>● Something broke.</>"+endLine, autoMode)), Error, "Something broke."},
		{"about an error", asked("2.1.280", "● Request timed out means a slow server."+endLine, autoMode), Complete, "Request timed out means a slow server."},
	})
}

func TestStaticSpinner(t *testing.T) {
	checkScreens(t, []screenCase{
		{"before the footer is busy", asked("2.1.358", "● Skedaddling…", autoMode), Working, ""},
		{"in colour", inColour(asked("2.1.358", "<174>● Making it so…</>", autoMode)), Working, ""},
		{"with a tip", asked("2.1.358", "● Draft.\n\n● Puzzling… (1s · ↓ 5 tokens)"+result+"Tip: Start small", atWork), Working, "Draft."},
		{"an answer that trails off", asked("2.1.358", "● Well…"+endLine, autoMode), Complete, "Well…"},
	})
}

func TestLastParagraphIsKept(t *testing.T) {
	checkScreens(t, []screenCase{
		{"under a label", inColour(asked("2.1.358", "<231>●</> Use:\n\n  <248>env</>\n  PORT=8080"+endLine, autoMode)), Complete, "Use:\n\n```env\nPORT=8080\n```"},
		{"under a capital label", inColour(asked("2.1.358", "<231>●</> Use:\n\n  <248>Procfile</>\n  web: go"+endLine, autoMode)), Complete, "Use:\n\n```Procfile\nweb: go\n```"},
		{"under a faint label", inColour(asked("2.1.220", "<231>●</> \x1b[2menv</>\n  A=1"+endLine, autoMode)), Complete, "```env\nA=1\n```"},
		{"plain", asked("2.1.358", "● Use:\n\n  env\n  PORT=8080"+endLine, autoMode), Complete, "Use:\n\nenv\nPORT=8080"},
		{"like a summary, in colour", inColour(asked("2.1.358", "<231>●</> Log:\n\n  Read 2 files"+endLine, autoMode)), Complete, "Log:\n\nRead 2 files"},
		{"like a thought, so refused", asked("2.1.358", "● Log:\n\n  Thought for 2s"+endLine, autoMode), Complete, ""},
	})
}

func TestHookNotices(t *testing.T) {
	for _, notice := range []string{
		result + "Stop says: Formatted 3 files",
		"\n\n∷ Ran 1 stop hook" + result + "Stop hook failed\n     /bin/sh: 1: x: not found",
		"\n\n● Ran 2 stop hooks (ctrl+o to expand)" + result + "Stop hook error: Run the tests first.",
	} {
		checkScreens(t, []screenCase{
			{"at the end", asked("2.1.358", "● Done"+notice+endLine, autoMode), Complete, "Done"},
			{"Claude goes on", asked("2.1.358", "● Draft."+notice+"\n\n✽ Puzzling…", atWork), Working, "Draft."},
			{"Claude went on", asked("2.1.358", "● Draft."+notice+"\n\n● Done."+endLine, autoMode), Complete, "Done."},
		})
	}
}

func TestMessageOfSeveralBlocks(t *testing.T) {
	for between, want := range map[string]string{
		"":                                  "One.\n\nTwo.",
		"\n\n  Thought for 1s":              "One.\n\nTwo.",
		"\n\n  Thought for 1s, read 1 file": "Two.",
		"\n\n  Called db":                   "Two.",
		"\n\n  Fetched 2 pages":             "Two.",
		"\n\n● Bash(ls)" + result + "notes.txt":                            "Two.",
		"\n\n● Agent(Look)" + result + "Done (2s)\n  (ctrl+o to expand)":   "Two.",
		"\n\n● 2 background agents launched (↓ to manage)\n   ├ A\n   └ B": "Two.",
	} {
		checkScreens(t, []screenCase{{between, asked("2.1.358", "● One."+between+"\n\n● Two."+endLine, autoMode), Complete, want}})
	}
	for top, truncated := range map[string]bool{
		"  the rest of one.\n\n  Thought for 1s\n\n": true,
		"  Thought for 1s\n\n":                       true,
		"      13  the rest of a diff\n\n":           false,
		"\x1b[48;5;236m  of a prompt\x1b[m\n\n":      false,
	} {
		if r := Parse([]byte(top + "● Two." + endLine + box(autoMode))).Report(Options{}); r.Truncated != truncated || r.IsError != truncated {
			t.Errorf("under %q: got %+v", top, r)
		}
	}
}

func TestBackgroundWork(t *testing.T) {
	const started = "● Bash(make)" + result + "Running in the background\n\n● Soon."
	const ended = "\n\n● Background command \"Build\" completed (exit code 0)"
	checkScreens(t, []screenCase{
		{"a shell in the end line", asked("2.1.220", started+endLine+" · 1 shell still running", autoMode), Working, "Soon."},
		{"a shell in the footer", asked("2.1.90", started, "⏵⏵ accept edits on · 2 shells · ↓ to manage"), Working, "Soon."},
		{"a task in the footer", asked("2.0.77", started, "⏵⏵ accept edits on · 1 background task · ↓ to view"), Working, "Soon."},
		{"a notice hides the footer", asked("2.1.50", started, "Claude Code has switched installer"), Working, "Soon."},
		{"an agent", asked("2.1.358", "● Soon.\n\n✻ Waiting for 1 background agent to finish", autoMode), Working, "Soon."},
		{"an agent, and no end lines", inColour(asked("2.1.358", "● Soon.", autoMode+" · ↓ to manage")), Working, "Soon."},
		{"no reply yet", asked("2.1.358", started+endLine+ended, autoMode), Working, "Soon."},
		{"the reply", asked("2.1.150", started+endLine+" · 1 shell still running"+ended+"\n\n● Built."+endLine, autoMode), Complete, "Built."},
		{"an agent's reply", asked("2.1.358", "● Soon.\n\n● Agent \"Look\" finished · 2s\n\n● Found."+endLine, autoMode), Complete, "Found."},
	})
}

func TestNoEndLine(t *testing.T) {
	const acceptEdits = "⏵⏵ accept edits on (shift+tab to cycle)"
	for _, c := range []struct {
		name, version, footer string
		state                 State
	}{
		{"idle", "2.1.358", autoMode, Complete},
		{"a pause", "2.1.358", atWork, Working},
		{"shortcuts are offered", "2.1.220", "⏸ manual mode on · ? for shortcuts · ← for agents", Complete},
		{"a status line", "2.1.358", "main | 12%\n  " + autoMode, Complete},
		{"a status line that hides the hints", "2.1.90", "main | 12%\n  " + acceptEdits, Working},
		{"a status line alone", "2.1.150", "main | 12%", Working},
		{"a status line may be empty", "2.1.321", autoMode, Working},
		{"a release with no end lines", "2.1.90", acceptEdits, Complete},
		{"vim mode", "2.1.358", "-- INSERT -- " + autoMode, Working},
		{"typing hides the hints", "2.1.358", "⏵⏵ auto mode on (shift+tab to cycle)", Working},
	} {
		checkScreens(t, []screenCase{{c.name, asked(c.version, "● Paris.", c.footer), c.state, "Paris."}})
	}
	screen := asked("2.1.220", "● Paris.", "main | 12%")
	checkScreens(t, []screenCase{
		{"a bright mark", inColour(screen), Complete, "Paris."},
		{"a dim mark", inColour(strings.Replace(screen, "❯\u00a0", "<246>❯</>\u00a0", 1)), Working, "Paris."},
		{"idle before the reply to a result", asked("2.1.50", "● Soon.\n\n● Bash(ls)"+result+"a", "? for shortcuts"), Working, "Soon."},
		{"idle before the reply to a hook", asked("2.1.50", "● Draft.\n\n● Ran 1 stop hook"+result+"Stop hook error: Test it.", "? for shortcuts"), Working, "Draft."},
		{"idle after a hook that failed", asked("2.1.50", "● Done.\n\n● Ran 1 stop hook"+result+"Stop hook error: Failed with non-blocking status code", "? for shortcuts"), Complete, "Done."},
		{"a frame cut short", asked("2.1.20", "● It is 42.        upt)", "? for shortcuts"), Unknown, ""},
	})
}

func TestNumTurnsAndTools(t *testing.T) {
	for transcript, want := range map[string]int{
		"● Old." + endLine + "\n\n❯ Again.\n\n● New.":                                1,
		"● Querying.\n\n  Called db 2 times\n\n● Done.":                              3,
		"● Draft.\n\n∷ Ran 1 stop hook" + result + "Stop hook failed\n\n● Done.":     2,
		"● Agent(A)" + result + "Backgrounded\n\n● Agent \"A\" finished\n\n● Found.": 1,
	} {
		if r := Parse([]byte(asked("2.1.358", transcript+endLine, autoMode))).Report(Options{}); r.NumTurns != want {
			t.Errorf("got %d turns, want %d, for\n%s", r.NumTurns, want, transcript)
		}
	}
	want := []Turn{
		{Role: RoleUser, Text: "Go."},
		{Role: RoleAssistant, Text: "Querying."},
		{Role: RoleToolUse, Name: "MCP", Text: "Called db"},
		{Role: RoleAssistant, Text: "One row."},
	}
	screen := asked("2.1.358", "● Querying.\n\n  Called db\n\n● One row."+endLine, autoMode)
	if r := Parse([]byte(screen)).Report(Options{}); !slices.Equal(r.Turns, want) {
		t.Errorf("got %q", r.Turns)
	}
}

const offer = "\n  Make auto mode your default permission mode?\n\n  ❯ Yes\n    No\n\n  enter to confirm · esc to decline"

func TestDialogs(t *testing.T) {
	start := banner("2.1.358") + "❯ Go.\n\n"
	top := "\n\n" + wideRule
	long := "Yes, and always allow" + strings.Repeat(" access", 13)
	for _, c := range []struct {
		name     string
		screen   string
		state    State
		question string
		options  string
	}{
		{
			name: "no options, under a pending call",
			screen: start + "● Bash(ls)" + result + "Waiting…" + top +
				"\n  Auto mode can't check\n\n  Stay or leave.\n\n  enter to stay in auto mode · esc to cancel",
			state:    Permission,
			question: "Auto mode can't check",
		},
		{
			name: "at start-up, with no banner",
			screen: top +
				"\n  New MCP server found: db\n\n  It may run code.\n\n    Use it\n  ❯ Go on without\n\n  enter to confirm · esc to reject",
			state:    Dialog,
			question: "New MCP server found: db",
			options:  "Use it|Go on without",
		},
		{
			name: "a plan, in an overlay",
			screen: start + "● My plan.\n\n" + strings.Repeat("▔", 120) +
				"\n   Exit plan mode?\n\n   ❯ 1. Yes\n     2. No\n\n   enter to confirm · esc to cancel",
			state:    Dialog,
			question: "Exit plan mode?",
			options:  "Yes|No",
		},
		{
			name: "Claude's own question",
			screen: start + "  Read 1 file" + top +
				"\nWhich one?\n\n❯ 1. Postgres\n     Robust\n  2. Type something.\n" + wideRule + "\n  3. Chat about this\n\nEnter to select · Esc to cancel",
			state:    Dialog,
			question: "Which one?",
			options:  "Postgres|Type something.|Chat about this",
		},
		{
			name: "an option that wraps",
			screen: start + "● Update(a.txt)" + top +
				"\n Edit file\n\n Do you want to make this edit to a.txt?\n ❯ 1. " + long + "\n      there\n   2. No",
			state:    Permission,
			question: "Do you want to make this edit to a.txt?",
			options:  long + " there|No",
		},
		{
			name:     "an offer after the end line",
			screen:   start + "● Done." + endLine + top + offer,
			state:    Complete,
			question: "Make auto mode your default permission mode?",
			options:  "Yes|No",
		},
		{
			name:     "an offer after an error",
			screen:   start + "∷ API Error: 400 Bad thing" + top + offer,
			state:    Error,
			question: "Make auto mode your default permission mode?",
			options:  "Yes|No",
		},
		{
			name:     "an offer during background work",
			screen:   start + "● Soon.\n\n✻ Waiting for 1 background agent to finish" + top + offer,
			state:    Working,
			question: "Make auto mode your default permission mode?",
			options:  "Yes|No",
		},
		{
			name: "a panel with two columns",
			screen: banner("2.1.358") + "❯ /model" + top +
				"\n  Select model\n\n  ❯ 1. Default ✔  The usual\n    2. Opus       For hard work\n\n  enter to save · esc to cancel",
			state:    Dialog,
			question: "Select model",
			options:  "Default|Opus",
		},
		{
			name: "another program's",
			screen: "$ other" + top +
				"\n  Pick one\n\n  enter to confirm",
			state: Unknown,
		},
	} {
		r := Parse([]byte(c.screen)).Report(Options{})
		if r.State != c.state || r.Question != c.question || strings.Join(r.Options, "|") != c.options {
			t.Errorf("%s: got %s, %q, %q for\n%s", c.name, r.State, r.Question, r.Options, c.screen)
		}
	}
}

func TestCommandOutput(t *testing.T) {
	const panel = "\n  Settings  Status\n\n  Version:  2.1.358\n    more\n\n  ←/→ to switch · esc to close"
	const text = "Settings  Status\n\nVersion:  2.1.358\n  more"
	const taskEnded = "\n\n● Background command \"Build\" completed (exit code 0)"
	earlier := banner("2.1.358") + "❯ Go.\n\n● Done." + endLine + "\n\n"
	for _, c := range []struct {
		name, screen string
		state        State
		want         string
	}{
		{"a panel", earlier + "❯ /status\n\n" + wideRule + panel, Dialog, text},
		{"an overlay", earlier + strings.Repeat("▔", 120) + panel, Dialog, text},
		{"loading", earlier + "❯ /usage\n\n" + wideRule + "\n  Usage\n\n  Loading usage data…\n\n  Esc to cancel", Dialog, ""},
		{"a confirmation", earlier + "❯ /model haiku\n\n" + wideRule + "\n  Switch model?\n  It is slower\n\n  ❯ 1. Yes\n    2. No", Dialog, ""},
		{"text", banner("2.1.358") + "❯ /context" + result + "Usage\n\n       ├ a" + box(autoMode), Ready, "Usage\n\n  ├ a"},
		{"text with plain spaces", banner("2.1.90") + "❯ /cost\n  ⎿  Total: $0" + box("? for shortcuts"), Ready, "Total: $0"},
		{"no text yet", earlier + "❯ /context" + box(autoMode), Complete, ""},
		{"unknown", earlier + "∷ Unknown command: /x" + box(autoMode), Error, "Unknown command: /x"},
		{"unknown, as an answer", banner("2.1.220") + "● Unknown command: /x" + box(autoMode), Error, "Unknown command: /x"},
		{"unknown, as a prompt", banner("2.1.90") + "❯ Unknown skill: x" + box("? for shortcuts"), Error, "Unknown skill: x"},
		{"unknown, and then background work ends", earlier + "∷ Unknown command: /x" + taskEnded + box(autoMode), Working, ""},
		{"Claude's work", banner("2.1.358") + "❯ /review\n\n● Fine." + endLine + box(autoMode), Complete, ""},
		{"an offer", earlier + wideRule + offer, Complete, ""},
	} {
		conversation := Parse([]byte(c.screen))
		got, ok := conversation.CommandOutput()
		r := conversation.Report(Options{})
		if got != c.want || ok != (c.want != "") || r.State != c.state {
			t.Errorf("%s: got %q, %t in the state %s", c.name, got, ok, r.State)
		}
		if c.want == text && !slices.Contains(r.Details, "Version:  2.1.358") {
			t.Errorf("%s: the details are %q", c.name, r.Details)
		}
	}
}

func TestRelease(t *testing.T) {
	for screen, want := range map[string]string{finished("Yes."): "2.1.358", "● Yes." + box(autoMode): ""} {
		if got := Parse([]byte(screen)).Release(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestClipboardHasNoControls(t *testing.T) {
	copied := base64.StdEncoding.EncodeToString([]byte("# One\r\n\t\x1b[2Jtwo\x1b]0;title\a\x00\x7f\u009b"))
	screen := asked("2.1.358", "● One\n  two"+endLine+"\n\n❯ /copy"+result+"Copied", autoMode) + "\x1b]52;c;" + copied + "\a"
	if got := Parse([]byte(screen)).Report(Options{}).Result; got != "# One\n\ttwo" {
		t.Errorf("got %q", got)
	}
}

// At 120 columns the first row is full. The second has room for "seven", but for the space that it has had from the first.
func TestRowAfterAFullOneIsShorter(t *testing.T) {
	full := strings.Repeat("word ", 23) + "one"
	short := strings.Repeat("word ", 22) + "of"
	checkScreens(t, []screenCase{{
		name:   "one paragraph",
		screen: asked("2.1.358", "● "+full+"\n  "+short+"\n  seven days."+endLine, autoMode),
		state:  Complete,
		result: full + " " + short + " seven days.",
	}})
}
