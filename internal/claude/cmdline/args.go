// Package cmdline parses and builds Claude Code's command line. It splits arguments between one of our commands and
// Claude Code (args.go), reads the flags (flags.go), compares them with a session's flags (compare.go), adds the
// flags that give the permissions of claude -p (permissions.go), and finds the real executable (executable.go).
package cmdline

import (
	"slices"
	"strings"
	"unicode"
)

// SplitArgs splits a command line between one of our commands and Claude Code. The command gets its own flags,
// then "--" and the prompt. valued lists the command's flags that take a value.
//
//	args     -p --format text --model x Why? -- --new-flag
//	own      -p --format=text -- Why?
//	claudes  --model x --new-flag
func SplitArgs(args []string, valued ...string) (own, claudes []string) {
	valued = append(valued, "--completion")
	var prompts []string
	for len(args) > 0 && args[0] != "--" {
		word := args[0]
		name, _, _ := strings.Cut(word, "=")
		flag, afterFlag, isClaudes := cutFlag(args)
		switch {
		case slices.Contains(valued, word) && len(args) > 1:
			own = append(own, word+"="+args[1])
			args = args[2:]
		case slices.Contains(valued, name):
			own = append(own, word)
			args = args[1:]
		case isPrompt(word):
			prompts = append(prompts, word)
			args = args[1:]
		case isClaudes && !isPrintFlag(flag.name):
			claudes = append(claudes, flag.words...)
			args = afterFlag
		default:
			own = append(own, flag.words...)
			args = afterFlag
		}
	}
	var afterDashes []string
	if len(args) > 0 {
		afterDashes = args[1:]
	}
	// claude -p also accepts its prompt after "--", so that a variadic flag cannot consume the prompt.
	lacksPrompt := len(prompts) == 0 && slices.ContainsFunc(own, isPrintFlag)
	if lacksPrompt && len(afterDashes) == 1 && isPrompt(afterDashes[0]) {
		prompts = afterDashes
	} else {
		claudes = append(claudes, afterDashes...)
	}
	return slices.Concat(own, []string{"--"}, prompts), claudes
}

func isPrintFlag(word string) bool { return word == "-p" || word == "--print" }

// isPrompt reports whether a word cannot be a flag. Such a word may still start with a dash, like "-v is a flag" and "-1".
func isPrompt(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	if len(name) < 2 || name[0] != '-' {
		return true
	}
	startsLikeFlag := name[1] == '-' || unicode.IsLetter(rune(name[1]))
	return !startsLikeFlag || strings.ContainsFunc(name, unicode.IsSpace)
}
