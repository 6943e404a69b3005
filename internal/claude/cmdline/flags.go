package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"terminal-capture/internal/claude/transcript"
)

// An arity is how many of the words after one of Claude Code's flags are its values.
type arity uint8

const (
	none     arity = iota
	one            // the next word, whatever it is
	optional       // the next word, unless it starts with a dash
	several        // the next word, and all later words before the first that starts with a dash
)

// claudeFlags lists the known flags of Claude Code. Unknown flags can still be given after "--".
var claudeFlags = map[arity]string{
	none: `-c --continue --fork-session --verbose --bare --brief --chrome --no-chrome --ide --restricted --safe-mode
		--allow-dangerously-skip-permissions --dangerously-skip-permissions --disable-slash-commands --ax-screen-reader
		--strict-mcp-config --exclude-dynamic-system-prompt-sections --mcp-debug --init --maintenance
		-p --print --include-partial-messages --include-hook-events --replay-user-messages --no-session-persistence
		--forward-subagent-text --allow-account-switch --bg --background --desktop --tmux`,
	one: `--model --fallback-model --effort --agent --agents --permission-mode --session-id --settings --setting-sources
		--system-prompt --system-prompt-file --append-system-prompt --append-system-prompt-file --system-prompt-snapshot
		--plugin-dir --plugin-url --debug-file --autocompact -n --name --max-thinking-tokens
		--max-turns --max-budget-usd --json-schema --output-format --input-format --permission-prompts --permission-prompt-tool`,
	optional: `-r --resume --from-pr -d --debug -w --worktree --prompt-suggestions`,
	several:  `--add-dir --allowedTools --allowed-tools --disallowedTools --disallowed-tools --tools --mcp-config --betas --file`,
}

// The flags that cannot be passed on.
const (
	// printOnly flags are silently ignored by the interactive program.
	printOnly = `--max-turns --max-budget-usd --json-schema --output-format --input-format --permission-prompts
		--permission-prompt-tool --include-partial-messages --include-hook-events --replay-user-messages
		--no-session-persistence --forward-subagent-text --allow-account-switch --init --maintenance`
	// notInteractive flags start something other than the interactive program.
	notInteractive = `-p --print --bg --background --desktop --tmux`
)

func among(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

func arityOf(name string) (takes arity, known bool) {
	for n, names := range claudeFlags {
		if among(names, name) {
			return n, true
		}
	}
	return none, false
}

// A claudeFlag is one of Claude Code's flags, with its values.
type claudeFlag struct {
	name   string // or "" for an unknown flag
	values []string
	words  []string // the flag as it is to be passed on
}

// cutFlag removes the first flag from args, parsing it as Claude Code would. From combined short flags, such as -cp, it takes one.
func cutFlag(args []string) (flag claudeFlag, rest []string, known bool) {
	word := args[0]
	rest = args[1:]
	name, value, hasValue := strings.Cut(word, "=")
	isShortAndMore := len(word) > 2 && word[0] == '-' && word[1] != '-' // as -cp or -nNAME
	if isShortAndMore {
		name, value = word[:2], word[2:]
	}
	takes, known := arityOf(name)
	switch {
	case !known:
		return claudeFlag{words: args[:1]}, rest, false
	case isShortAndMore && takes == none:
		otherFlags := "-" + value
		return claudeFlag{name: name, words: []string{name}}, append([]string{otherFlags}, rest...), true
	case isShortAndMore || hasValue:
		return claudeFlag{name: name, values: []string{value}, words: args[:1]}, rest, true
	}
	count := countValues(takes, rest)
	return claudeFlag{name: name, values: rest[:count], words: args[:1+count]}, rest[count:], true
}

// readFlags returns the flags among the arguments, in order. A word that belongs to no known flag is returned with no name.
func readFlags(args []string) []claudeFlag {
	var flags []claudeFlag
	for len(args) > 0 {
		var flag claudeFlag
		flag, args, _ = cutFlag(args)
		flags = append(flags, flag)
	}
	return flags
}

// Has reports whether the arguments have the flag with that long name.
func Has(args []string, name string) bool {
	_, isGiven := valuesByFlag(args)[name]
	return isGiven
}

// without removes the named flags and their values from the arguments.
func without(args []string, names ...string) []string {
	var kept []string
	for _, flag := range readFlags(args) {
		if !slices.Contains(names, flag.name) {
			kept = append(kept, flag.words...)
		}
	}
	return kept
}

// ResumeInstead replaces --continue with --resume of a session.
func ResumeInstead(args []string, id string) []string {
	return append([]string{"--resume", id}, without(args, "-c", "--continue")...)
}

// countValues returns how many of the words after a flag are its values.
func countValues(takes arity, words []string) int {
	if len(words) == 0 {
		return 0
	}
	switch takes {
	case one:
		return 1
	case optional:
		return countUntilDash(words[:1])
	case several:
		return 1 + countUntilDash(words[1:])
	}
	return 0
}

func countUntilDash(words []string) int {
	for i, word := range words {
		if strings.HasPrefix(word, "-") {
			return i
		}
	}
	return len(words)
}

// A Conversation is what Claude Code's arguments say about the session.
type Conversation struct {
	ID      string // or "" if Claude Code will choose
	Resumed bool   // the conversation has earlier turns
}

// Read returns the conversation that the arguments name. It refuses flags that interactive mode ignores, or that select another mode.
func Read(args []string) (Conversation, error) {
	var c Conversation
	resumedID := ""
	forks := false
	for _, flag := range readFlags(args) {
		value := strings.Join(flag.values, "")
		switch name := flag.name; {
		case among(printOnly, name):
			return c, fmt.Errorf("%s works only with claude -p, and interactive Claude Code would ignore it; "+
				"remove the flag, or run claude -p instead", name)
		case among(notInteractive, name):
			return c, fmt.Errorf("%s does not start interactive Claude Code in this terminal; run claude %[1]s instead", name)
		case name == "--session-id":
			c.ID = value
		case name == "--fork-session":
			forks = true
		case among("-c --continue -r --resume --from-pr", name):
			c.Resumed = true
			resumedID = value
		}
	}
	if c.ID == "" && !forks {
		c.ID = resumedID
	}
	if c.Resumed && !transcript.IsID(c.ID) { // a name, or words to search for
		c.ID = ""
	}
	return c, nil
}
