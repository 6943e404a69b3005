package main

import (
	"slices"
	"strings"
)

// takesValue reports whether a word is a flag whose value is the next word.
func takesValue(word string) bool {
	const flags = "-s --session -f --format -t --timeout --if --wait --wait-status --wait-title --status --title --for --ignore --type-delay"
	return slices.Contains(strings.Fields(flags), word)
}

// commandOf returns the first argument that is not a flag or its value.
func commandOf(args []string) string {
	for i := 0; i < len(args); i++ {
		if takesValue(args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
	}
	return ""
}

// phraseLast moves a text such as "-- INSERT --", which no flag can be, to behind a "--".
func phraseLast(args []string) []string {
	takesText := slices.Contains([]string{"type", "paste", "wait", "find"}, commandOf(args))
	for i := 0; takesText && i < len(args) && args[i] != "--"; i++ {
		name, _, _ := strings.Cut(args[i], "=")
		if takesValue(args[i]) {
			i++
		} else if strings.HasPrefix(name, "-") && strings.Contains(name, " ") {
			return slices.Concat(args[:i], args[i+1:], []string{"--", args[i]})
		}
	}
	return args
}
