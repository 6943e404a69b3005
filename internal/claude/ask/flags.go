package ask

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
	several        // the words up to the next that starts with a dash
)

// claudeFlags are Claude Code's flags, as far as they are known. Others can still be given after "--".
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
	// printOnly are ignored in silence by the interactive program.
	printOnly = `--max-turns --max-budget-usd --json-schema --output-format --input-format --permission-prompts
		--permission-prompt-tool --include-partial-messages --include-hook-events --replay-user-messages
		--no-session-persistence --forward-subagent-text --allow-account-switch`
	elsewhere = `-p --print --bg --background --desktop --tmux`
)

func among(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

func arityOf(name string) (_ arity, known bool) {
	for n, names := range claudeFlags {
		if among(names, name) {
			return n, true
		}
	}
	return none, false
}

// A Flag is one of Claude Code's, with its values.
type Flag struct {
	Name   string
	Values []string
	// Words is the flag as it is to be passed on.
	Words []string
}

// CutFlag takes one of Claude Code's flags off the start of args, as Claude Code
// would read it. Of short flags that are run together, such as -cp, it takes the first.
func CutFlag(args []string) (flag Flag, rest []string, known bool) {
	word, rest := args[0], args[1:]
	name, value, attached := strings.Cut(word, "=")
	isShort := len(word) > 2 && word[0] == '-' && word[1] != '-'
	if isShort {
		name, value, attached = word[:2], word[2:], true
	}
	n, known := arityOf(name)
	switch {
	case !known:
		return Flag{Words: args[:1]}, rest, false
	case isShort && n == none:
		return Flag{Name: name, Words: []string{name}}, append([]string{"-" + value}, rest...), true
	case attached:
		return Flag{Name: name, Values: []string{value}, Words: args[:1]}, rest, true
	}
	count := countValues(n, rest)
	return Flag{Name: name, Values: rest[:count], Words: args[:1+count]}, rest[count:], true
}

func countValues(n arity, words []string) (count int) {
	if (n == one || n == several) && len(words) > 0 {
		count = 1
	}
	for count < len(words) && !strings.HasPrefix(words[count], "-") && (n == several || n == optional && count == 0) {
		count++
	}
	return count
}

// A conversation is what Claude Code's arguments say about the session.
type conversation struct {
	id      string // or "" if Claude Code will choose
	resumed bool   // it has earlier turns
}

// CheckArgs refuses arguments that the interactive Claude Code would ignore, or that would leave it.
func CheckArgs(args []string) error {
	_, err := readArgs(args)
	return err
}

func readArgs(args []string) (c conversation, err error) {
	resumedID, forks := "", false
	for len(args) > 0 {
		var flag Flag
		flag, args, _ = CutFlag(args)
		value := strings.Join(flag.Values, "")
		switch name := flag.Name; {
		case name == "":
		case among(printOnly, name):
			return c, fmt.Errorf("%s is honoured only by claude -p, and the interactive program would ignore it; drop it, or run claude -p itself", name)
		case among(elsewhere, name):
			return c, fmt.Errorf("%s would leave the interactive program; run claude %[1]s itself", name)
		case name == "--session-id":
			c.id = value
		case name == "--fork-session":
			forks = true
		case among("-c --continue -r --resume --from-pr", name):
			c.resumed, resumedID = true, value
		}
	}
	if c.id == "" && !forks {
		c.id = resumedID
	}
	if c.resumed && !transcript.IsID(c.id) { // a name, or words to search for
		c.id = ""
	}
	return c, nil
}
