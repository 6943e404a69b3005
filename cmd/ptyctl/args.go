package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// nextWord returns the index of the first argument from start on that is not one
// of options' flags or its value, or len(args).
func nextWord(args []string, start int) int {
	for i := start; i < len(args); i++ {
		switch {
		case slices.Contains([]string{"-s", "--session", "-f", "--format"}, args[i]):
			i++
		case !strings.HasPrefix(args[i], "-"):
			return i
		}
	}
	return len(args)
}

// commandOf returns the name of the command, or "".
func commandOf(args []string) string {
	if at := nextWord(args, 0); at < len(args) {
		return args[at]
	}
	return ""
}

// protectDashText moves a text that starts with a dash to behind a "--", if the
// command would otherwise have no text:
//
//	wait '-- INSERT --' -t 1s   becomes   wait -t 1s -- '-- INSERT --'
//	type -5                     becomes   type -- -5
//
// A command line that has its text is left alone, and so is one that no such move mends.
func protectDashText(args []string) []string {
	name := commandOf(args)
	takesText := slices.Contains([]string{"type", "input", "paste", "wait", "find"}, name)
	if !takesText {
		return args
	}
	rest := nextWord(args, 0) + 1
	if !slices.ContainsFunc(args[rest:], startsWithDash) {
		return args
	}
	parser, err := kong.New(&options{}, append(grammar(name), kong.WithHyphenPrefixedParameters(true))...)
	if err != nil || isComplete(parser, args) {
		return args
	}
	for i := len(args) - 1; i >= rest; i-- {
		if !mayBeText(parser, args[i]) {
			continue
		}
		moved := slices.Concat(args[:i], args[i+1:], []string{"--", args[i]})
		if isComplete(parser, moved) {
			return moved
		}
	}
	return args
}

func startsWithDash(word string) bool { return len(word) > 1 && word[0] == '-' }

// isComplete reports whether the arguments parse, and give the command its text or a goal that needs none.
func isComplete(parser *kong.Kong, args []string) bool {
	parsed, err := kong.Trace(parser, args)
	if err != nil || parsed.Error != nil {
		return false
	}
	hasText := false
	for _, step := range parsed.Path {
		switch {
		case step.Positional != nil:
			hasText = true
		case step.Flag == nil:
		case step.Flag.Enum != "" && !step.Flag.EnumMap()[parsed.Value(step).String()]: // -flaglike is no -f
			return false
		case slices.Contains([]string{"stable", "exit", "status", "title"}, step.Flag.Name):
			hasText = true
		}
	}
	return hasText
}

// mayBeText reports whether a word with a dash can be taken for the text. One of
// the command's flags never is, so that `type --enter $EMPTY` fails. Nor is what
// may be meant as one, such as --entr or -t500, but agent-tui types those too.
func mayBeText(parser *kong.Kong, word string) bool {
	name, _, _ := strings.Cut(word, "=")
	if word == "--" || !startsWithDash(word) || isFlag(parser, name) {
		return false
	}
	if runsAsAgentTUI() || strings.Contains(name, " ") {
		return true
	}
	hasFlagsName := isFlag(parser, "--"+strings.ToLower(strings.TrimLeft(name, "-"))) // -enter, --Enter
	likeLongFlag := hasFlagsName || regexp.MustCompile(`^--[a-z]+([-_][a-z]+)*$`).MatchString(name)
	likeShortFlag := !strings.HasPrefix(word, "--") && isFlag(parser, word[:2])
	return !likeLongFlag && !likeShortFlag
}

// isFlag reports whether a word is a flag of the parser's one command.
func isFlag(parser *kong.Kong, word string) bool {
	names := []string{"-V", "--version", "--completion"}
	for _, flag := range slices.Concat(parser.Model.Children[0].AllFlags(false)...) {
		names = append(names, "--"+flag.Name, "-"+string(flag.Short))
		for _, alias := range flag.Aliases {
			names = append(names, "--"+alias)
		}
	}
	return slices.Contains(names, word)
}

// quotingHint returns the advice for a command whose text was given as several words, or "" if the command takes no text.
func quotingHint(command string) string {
	switch command {
	case "exec":
		return "give the command as one argument, as in ptyctl exec 'ls -l'; see ptyctl exec --help"
	case "type", "paste", "wait", "find":
		return "give the text as one argument, in quotes; see ptyctl " + command + " --help"
	}
	return ""
}
