package repl

import (
	"regexp"
	"strconv"
	"strings"

	"terminal-capture/internal/pty/state"
)

// This file compares a prompt with the prompts that the same program has shown before. Package state has the general shapes.

var digits = regexp.MustCompile(`\d+`)

// shapeOf replaces each number with 0, so that a prompt keeps its shape when its counter or clock changes.
func shapeOf(prompt string) string { return digits.ReplaceAllString(prompt, "0") }

var (
	// stem matches the fixed start of a prompt whose remainder names a folder or a mode.
	stem = regexp.MustCompile(`^[<\[]?[\pL\d_.@-]{2,}`)

	folderPrompt = regexp.MustCompile(`[~/][^$#%>]*[$#%>] ?$`)
	userPrompt   = regexp.MustCompile(`^\[?[\w.-]+@[\w.-]+[: ]\S*[$#%] $`)
	wordPrompt   = regexp.MustCompile(`^([\pL\d_.@~/-]*) ?[$#%] $`)
	// environmentName is what Python's venv and conda put before a prompt.
	environmentName = regexp.MustCompile(`^\([\w.-]+\) $`)
	// oneLinePrompt matches the prompt of a debugger or of sqlite3, which identifies those programs behind a relay.
	oneLinePrompt = regexp.MustCompile(`^(\(\w+\)|sqlite>) $`)
	// modeLine matches the upper line of a network device's prompt, such as [edit], or of a framed prompt.
	modeLine = regexp.MustCompile(`^(--\{|[\[{┌╭]).*[-\]})─]$`)
	// notebookPrompt is IPython's, which begins with a blank line.
	notebookPrompt = regexp.MustCompile(`^In \[\d+\]: $`)
)

// startOfVariant finds a variant of a known prompt at the end of a line. isSure means that the program is
// known to be waiting for input, so a weaker resemblance is enough.
//
//	router>        router(config-if)#
//	/usr$          ~/src$
//	ada@web:~$     root@web:/home#
//	usr$           src$, only if isSure
func startOfVariant(known, line string, isSure bool) (start int, isFound bool) {
	endsAlike := strings.HasSuffix(known, " ") == strings.HasSuffix(line, " ")
	if state.PromptSign(known) == "" || state.PromptSign(line) == "" || !endsAlike && !isSure {
		return 0, false
	}
	name := stem.FindString(known)
	folder := folderPrompt.FindStringIndex(line)
	switch {
	case name != "" && strings.Contains(line, name):
		start = strings.Index(line, name)
	case userPrompt.MatchString(known) && userPrompt.MatchString(line):
	case isFolderPrompt(known) && folder != nil && state.PromptSign(line) == state.PromptSign(known):
		start = folder[0]
	default:
		return 0, isSure && wordPrompt.MatchString(known) && wordPrompt.MatchString(line)
	}
	isOnlyPrompt := start == 0 && strings.Count(line, " ") <= strings.Count(known, " ")
	return start, isSure || isOnlyPrompt
}

func isPythons(prompt string) bool { return prompt == ">>> " || notebookPrompt.MatchString(prompt) }

func isFolderPrompt(text string) bool {
	found := folderPrompt.FindStringIndex(text)
	return found != nil && found[0] == 0
}

// mayContinue reports whether unmarked text may be a continuation prompt, and not paused output such as a spinner's "|".
func mayContinue(first, text string) bool {
	suitsShell := !state.IsShellPrompt(first) || state.PromptSign(text) != ""
	return strings.HasSuffix(text, " ") && suitsShell
}

// mayBeUpperLine reports whether the line above a prompt looks like a part of it.
//
//	[edit]         ada@far ~/src
//	ada@router#    $
func mayBeUpperLine(line, prompt string) bool {
	isBareSign := state.PromptSign(prompt) == prompt
	return modeLine.MatchString(line) || isBareSign && strings.ContainsAny(line, "@/~")
}

// startOfShape finds a known prompt at the end of a line, whatever its numbers.
func startOfShape(known, line string) (start int, isFound bool) {
	if output, isSame := strings.CutSuffix(line, known); isSame {
		return len(output), true
	}
	if number := digits.FindStringIndex(known); number != nil && number[0] == 0 { // output may end in digits too
		count, _ := strconv.Atoi(known[:number[1]])
		if output, isNext := strings.CutSuffix(line, strconv.Itoa(count+1)+known[number[1]:]); isNext {
			return len(output), true
		}
	}
	shape := shapeOf(known)
	if !strings.HasSuffix(shapeOf(line), shape) {
		return 0, false
	}
	start = len(line)
	for range len(shape) { // each byte of the shape matches one byte, or a whole number
		start--
		for start > 0 && isDigit(line[start]) && isDigit(line[start-1]) {
			start--
		}
	}
	return start, true
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// cutPrompt removes a prompt from the end of text. It compares line by line, because screen lines have no trailing spaces.
func cutPrompt(text, prompt string) string {
	if strings.TrimSpace(prompt) == "" {
		return strings.TrimSuffix(text, prompt)
	}
	lines := strings.Split(prompt, "\n")
	rest := strings.TrimRight(text, " \n")
	for i := len(lines) - 1; i >= 0; i-- {
		rest = strings.TrimRight(rest, " ")
		lineStart := strings.LastIndexByte(rest, '\n') + 1
		start, isThere := startOfShape(strings.TrimSpace(lines[i]), rest[lineStart:])
		if !isThere {
			return text
		}
		indent := lines[i][:len(lines[i])-len(strings.TrimLeft(lines[i], " "))]
		text = strings.TrimSuffix(rest[:lineStart+start], indent)
		rest = strings.TrimSuffix(text, "\n")
	}
	return text
}
