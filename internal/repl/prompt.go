package repl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/drive"
	"terminal-capture/internal/pty/state"
	"terminal-capture/internal/vt/screen"
)

// maxKnown is how many of the latest prompts are remembered.
const maxKnown = 16

// A shownPrompt is a prompt that the program has drawn. Text before it on the same line is output without a final newline:
//
//	>>> print("a", end="")
//	a>>> █
type shownPrompt struct {
	// text is the prompt's last line, and any lines above it that --prompt matches.
	text           string
	mark           mark
	isContinuation bool
	// isMissing means that there is no prompt, because the run ended in the middle of the output.
	isMissing bool
	// isRefusal means that the program has put the command back in its line editor.
	isRefusal bool
	// isGuess means that the text may be output: no mark, process state or non-empty match of --prompt confirms that it is a prompt.
	isGuess bool
	// isRaw is the terminal's mode at that prompt.
	isRaw bool
	// reason says why the text counts as a prompt.
	reason string
	// after is what a background job printed after the prompt.
	after string
}

// mayBeRedrawnAs reports whether a line printed at the prompt is blank, or only a redraw of the prompt.
func (p shownPrompt) mayBeRedrawnAs(line string) bool {
	shape := shapeOf(screen.Compact(line))
	return strings.Contains(shapeOf(screen.Compact(p.text+p.mark.drawn)), shape)
}

// prompts distinguishes the program's prompts from its output and its questions. Only the run changes it, inside pollPrompt.
type prompts struct {
	re *regexp.Regexp // --prompt, or nil to learn the prompts
	// matchesWhole means that re matched all of the first prompt, and not only its end, as `\$ $` would.
	matchesWhole bool

	first, last shownPrompt
	known       []shownPrompt // oldest first, without continuation prompts
	upper       upperLines
	program     child.Foreground // the program that showed the last prompt
	// fault says why the last output cannot be separated from its prompt, or is "".
	fault  string
	notice func(message string)
}

func newPrompts(re *regexp.Regexp, notice func(message string)) *prompts {
	p := &prompts{re: re, notice: notice}
	if re != nil {
		p.upper.count = strings.Count(re.String(), `\n`) + strings.Count(re.String(), "\n")
	}
	return p
}

// findFirst reports whether the program is at its first prompt, and if so learns the prompt.
func (p *prompts) findFirst(at state.Snapshot, now progress) (shownPrompt, bool) {
	text, isFound := at.Before, mayBeFirst(at, now.isSet)
	if p.re != nil {
		text, isFound = p.match(at)
	}
	if !isFound || at.IsAnswered && !at.IsInPlainRead() {
		return shownPrompt{}, false
	}
	p.matchesWhole = strings.HasSuffix(text, at.Before)
	if !p.matchesWhole {
		text = at.Before
	}
	found := shownPrompt{text: text, mark: now.mark, isRaw: at.Raw, reason: "the program waits at its first prompt"}
	if p.re == nil {
		found.text = markedText(at.Before, now.mark)
	}
	if len(at.Above) > 0 && p.re == nil {
		above := strings.TrimRight(at.Above[len(at.Above)-1], " ")
		p.upper.line = above
		isNotebooks := above == "" && notebookPrompt.MatchString(found.text)
		p.upper.hasLine = isNotebooks || len(now.lines()) <= 1 && mayBeUpperLine(above, found.text)
	}
	p.first, p.program = found, foregroundOf(at)
	p.learn(found)
	return found, true
}

// A history says what has been sent to a Session's program since its last command.
type history uint8

const (
	untouched  history = iota // no input, and no command yet
	finished                  // no input, and the command returned to the prompt
	unfinished                // no input, and the command did not return to the prompt
	incomplete                // no input, and the command stopped at a continuation prompt
	typedInto                 // other input
)

// findReady reports whether the program of a Session is at an empty prompt.
func (p *prompts) findReady(at state.Snapshot, now progress, since history) (shownPrompt, bool) {
	if at.IsTyping || at.IsAnswered && !at.IsInPlainRead() {
		return shownPrompt{}, false
	}
	if len(p.known) > 0 {
		if !now.isSet && at.Before == p.last.text { // nothing has been printed since that prompt
			now.mark = p.last.mark
		}
		now.hasOutput = !at.IsSeen() && at.Before != p.last.text
		if found, isFound := p.find(at, now); isFound {
			p.learn(found)
			return found, !found.isContinuation
		}
	}
	// A job in the background may have printed over the prompt.
	isIdleShell := at.IsSeen() && at.HasLineEditor && at.Before == "" && at.IsShell()
	if len(p.known) > 0 && !p.last.isContinuation && foregroundOf(at) == p.program && (since == finished || since == typedInto && isIdleShell) {
		buried := p.last
		buried.reason = "the program has had no command since its last prompt"
		return buried, true
	}
	// The user may have started another program, or reached a question in this program.
	isContinuation := state.IsContinuation(at.Before) && p.program == foregroundOf(at)
	isNewPrompt := since == typedInto && at.IsAtPrompt() && (at.Raw || at.IsShell()) && !isContinuation
	if since == untouched || p.re != nil || isNewPrompt {
		return p.findFirst(at, now)
	}
	return shownPrompt{}, false
}

func foregroundOf(at state.Snapshot) child.Foreground {
	if at.Foreground == nil {
		return child.Foreground{}
	}
	return at.Foreground()
}

// mayBeFirst reports whether the text at which a program first waits may be its prompt.
func mayBeFirst(at state.Snapshot, isMarked bool) bool {
	line := strings.TrimSpace(at.Before)
	if line == "" || state.WordingOf(line) >= state.Consent || at.HidesInput() && state.PromptSign(line) == "" {
		return false
	}
	switch {
	case at.IsSeen() || isMarked:
		return true
	case state.PromptSign(line) == "": // it may be a banner
		return at.Idle >= bannerPause
	}
	return !at.MayRelay || at.Silent >= state.DialogDelay // the connection's latency is still unknown
}

// markedText returns the part of the cursor's line that was printed after the mark.
func markedText(before string, m mark) string {
	if lines := m.lines(); len(lines) > 0 {
		last := strings.TrimRight(lines[len(lines)-1], " ")
		if output, isThere := strings.CutSuffix(strings.TrimRight(before, " "), last); isThere {
			return before[len(output):]
		}
	}
	return before
}

// find reports whether the program is back at a prompt.
func (p *prompts) find(at state.Snapshot, now progress) (shownPrompt, bool) {
	if !now.hasReacted && !at.IsInPlainRead() {
		return shownPrompt{}, false
	}
	found := shownPrompt{mark: now.mark, isRaw: at.Raw}
	found.text, found.reason = p.recognise(at, now)
	if p.re == nil && !p.isKnown(found.text) && p.isOtherREPL(at) {
		found.text, found.reason = at.Before, "another program waits at its prompt"
		p.first = found
	}
	if found.reason == "" {
		return p.findBuried(now)
	}
	if p.last.isRaw && !at.Raw && at.IsSeen() && foregroundOf(at) == p.program {
		return shownPrompt{}, false // the program is reading without its line editor, so this is a question
	}
	found.isGuess = (p.re == nil || found.text == "") && !found.mark.isSet && !at.IsInPlainRead()
	found.isContinuation = p.isContinuation(found.text, at, now)
	if found.isGuess && at.MayRelay && p.needsDelay(found, now) && at.Silent < state.Reaction {
		return shownPrompt{}, false
	}
	if p.lacksItsMark(found) && !at.TakesPastes && !at.IsInPlainRead() {
		return shownPrompt{}, false
	}
	return found, true
}

// needsDelay reports whether a guessed remote prompt counts only after a silence. A shell without a line editor,
// such as dash, never echoes a line again, so a wrong guess could not be detected later.
//
//	$ █          yes
//	> █          yes, but only for the first line of a block, because the shell runs nothing during a block
//	router#█     only after output: a prompt without a final space is usually a device's, which has a line editor
func (p *prompts) needsDelay(found shownPrompt, now progress) bool {
	if found.isContinuation {
		return state.IsShellPrompt(p.last.text)
	}
	return state.IsShellPrompt(found.text) && (now.hasOutput || strings.HasSuffix(found.text, " "))
}

func (p *prompts) isKnown(text string) bool {
	return slices.ContainsFunc(p.known, func(known shownPrompt) bool { return known.text == text })
}

// isOtherREPL reports whether a command has started a local shell, or a local program with a line editor, which is at its prompt.
func (p *prompts) isOtherREPL(at state.Snapshot) bool {
	return at.IsSeen() && foregroundOf(at) != p.program && at.IsAtPrompt() && (at.Raw || at.IsShell())
}

// lacksItsMark reports whether the text was marked as a prompt earlier but is unmarked now, and so may be output.
func (p *prompts) lacksItsMark(found shownPrompt) bool {
	return !found.mark.isSet && slices.ContainsFunc(p.known, func(known shownPrompt) bool {
		return known.mark.isSet && known.text == found.text
	})
}

func (p *prompts) isContinuation(text string, at state.Snapshot, now progress) bool {
	if shapeOf(text) == shapeOf(p.first.text) {
		return false
	}
	if now.isSecondary {
		return true
	}
	isInEditor := now.isSet || now.isEditorActive || at.Raw && !at.MayRelay && !now.hasOutput
	isIndent := text != "" && strings.TrimSpace(text) == "" && isInEditor // as in fish
	if isPythons(p.first.text) {                                          // so "> " is a question
		return state.IsContinuation(text) && strings.Contains(text, "...")
	}
	return isIndent || state.IsContinuation(text)
}

// recognise returns the prompt before the cursor, and why it counts as a prompt. reason is "" if there is no prompt.
func (p *prompts) recognise(at state.Snapshot, now progress) (text, reason string) {
	if p.re != nil {
		if text, isFound := p.findGiven(at); isFound {
			return text, "the program waits at what --prompt matches"
		}
		return "", ""
	}
	if now.isSet && len(now.lines()) > 0 && now.drawn == p.last.mark.drawn { // wherever the editor has left the cursor
		return p.last.text, "the program has marked the same prompt again"
	}
	line := at.Before
	if now.isSet {
		line = markedText(line, now.mark)
	}
	if p.isContinuation(line, at, now) {
		if p.trustsContinuation(line, at, now) {
			return line, "the program waits at a continuation prompt"
		}
		return "", ""
	}
	if start, isKnown := p.startOfKnown(line); isKnown {
		isAllPrompt := now.hasStart && now.isSet || environmentName.MatchString(line[:start])
		if isAllPrompt {
			start = 0
		}
		return line[start:], "the program waits at a prompt that it has shown before"
	}
	switch {
	case state.WordingOf(line) != state.Plain:
		return "", ""
	case now.isSet && p.mayBeNew(line):
		return line, "the program waits at a new prompt, which it has marked"
	case now.isSet:
		return "", ""
	}
	for _, known := range slices.Backward(p.known) {
		if start, isThere := startOfVariant(known.text, line, at.IsInPlainRead()); isThere && !known.mark.isSet {
			return line[start:], "the program waits at a prompt that resembles an earlier prompt"
		}
	}
	return "", ""
}

func (p *prompts) startOfKnown(line string) (start int, isFound bool) {
	for _, known := range slices.Backward(p.known) {
		if start, isFound = startOfShape(known.text, line); isFound {
			return start, true
		}
	}
	return 0, false
}

// trustsContinuation reports whether text that looks like a continuation prompt can be accepted as such.
func (p *prompts) trustsContinuation(text string, at state.Snapshot, now progress) bool {
	switch {
	case now.isSet, now.isEditorActive && strings.HasSuffix(text, " "):
		return true
	case p.last.mark.isSet: // the program would have marked this prompt too
		return false
	case at.IsInPlainRead(), strings.TrimSpace(text) == "":
		return true
	}
	return mayContinue(p.first.text, text) && (at.IsSeen() || !now.hasOutput)
}

// mayBeNew reports whether marked text may be a new prompt, and not a question asked through the same line editor.
func (p *prompts) mayBeNew(text string) bool {
	if isPythons(p.last.text) { // Python's input() uses the same line editor
		return isPythons(text) || oneLinePrompt.MatchString(text) || strings.HasSuffix(text, "db> ") || state.IsShellPrompt(text)
	}
	text = strings.TrimSpace(text)
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	isSentence := last == ':' || last == '.' || unicode.IsLetter(last) || unicode.IsDigit(last)
	startsAlike := strings.HasPrefix(p.last.text, string(first)) && unicode.IsSymbol(first) // ➜  src
	return text != "" && (!isSentence || startsAlike || notebookPrompt.MatchString(text+" "))
}

// findBuried finds a marked prompt that is followed by a background job's output.
func (p *prompts) findBuried(now progress) (shownPrompt, bool) {
	known := p.known[len(p.known)-1]
	after, isThere := strings.CutPrefix(now.drawn, known.mark.drawn)
	if !now.isSet || !known.mark.hasStart || !isThere || !strings.Contains(after, "\n") {
		return shownPrompt{}, false
	}
	known.mark.start = now.start
	known.after = after
	known.reason = "the program has marked its prompt, and a job has printed after that"
	return known, true
}

// accept records found as the prompt that ends the output. It returns found, with its mark adjusted for splitting the output.
func (p *prompts) accept(found shownPrompt, at state.Snapshot) shownPrompt {
	p.checkUpper(at, found.isContinuation)
	lines := found.mark.lines()
	if len(lines) > max(len(p.last.mark.lines()), len(p.first.mark.lines()), 1) && !found.isContinuation {
		// The program may have enabled bracketed paste before it finished printing.
		if found.text == p.last.text {
			found.mark = mark{isSet: found.mark.isSet}
		} else {
			p.notice(fmt.Sprintf("%.200q is treated as a new prompt, not as output", strings.Join(lines, "\n")))
		}
	}
	if foreground := foregroundOf(at); foreground != p.program && !found.isContinuation {
		p.first, p.program = found, foreground
	}
	if namesMore := strings.Count(found.text, "\n") >= max(len(lines), 1); namesMore { // as when a hook prints the upper line
		found.mark.hasStart = false
	}
	p.learn(found)
	return found
}

// checkUpper treats the line above the first prompt as part of the prompt only if it is also above the second. Otherwise
// it was a banner. If a confirmed upper line later changes, it cannot be distinguished from output, which is a fault.
func (p *prompts) checkUpper(at state.Snapshot, isContinuation bool) {
	isAbove := len(at.Above) > 0 && p.upper.cut(at.Above[len(at.Above)-1]+"\n") == ""
	p.fault = ""
	if p.upper.isConfirmed && !isAbove && !isContinuation && !modeLine.MatchString(p.upper.line) {
		p.fault = "changed the line above the prompt, and that line could also be output; give --prompt with both lines, as '.*\\n\\$ $'"
	}
	if !p.upper.hasLine || p.upper.isConfirmed || p.upper.line == "" {
		return
	}
	p.upper.isConfirmed = isAbove
	p.upper.hasLine = p.upper.isConfirmed
	if p.upper.isConfirmed {
		p.notice(fmt.Sprintf("the line %.200q is treated as part of the prompt; if it is output, give --prompt", p.upper.line))
	}
}

func (p *prompts) learn(found shownPrompt) {
	p.last = found
	if found.isContinuation {
		return
	}
	shape := shapeOf(found.text)
	p.known = slices.DeleteFunc(p.known, func(known shownPrompt) bool { return shapeOf(known.text) == shape })
	p.known = append(p.known[max(len(p.known)-maxKnown+1, 0):], found)
}

// refusesAnswer reports whether a rule's input, if typed now, might be run as a command.
func (p *prompts) refusesAnswer(at state.Snapshot, isSecret bool) bool {
	if strings.TrimSpace(at.Before) == "" {
		return isSecret && !at.IsSeen() && at.Raw // the secret might be typed ahead of the prompt
	}
	if !isSecret { // a question may look like a continuation prompt
		_, isKnown := p.startOfKnown(at.Before)
		return isKnown && state.WordingOf(at.Before) == state.Plain
	}
	return p.mayBeUp(at) && state.WordingOf(at.Before) != state.Password
}

// mayBeUp reports whether the cursor is after what looks like a prompt, whatever the marks.
func (p *prompts) mayBeUp(at state.Snapshot) bool {
	_, isFound := p.textAt(at)
	return isFound
}

// textAt returns the prompt that mayBeUp finds, or else all the text before the cursor.
func (p *prompts) textAt(at state.Snapshot) (text string, isFound bool) {
	if text, reason := p.recognise(at, progress{}); reason != "" {
		return text, true
	}
	return at.Before, p.re == nil && state.IsShellPrompt(at.Before)
}

// describe quotes the prompt for a message.
func (p *prompts) describe() string {
	if p.re != nil {
		return fmt.Sprintf("%q", strings.TrimPrefix(p.re.String(), "(?m)"))
	}
	return fmt.Sprintf("%q", p.last.text)
}

// advice says what to do after a wait for the prompt has failed with err, or returns "". toAnswer says how to answer a question.
func (p *prompts) advice(err error, toAnswer string) string {
	need, atQuestion := errors.AsType[*state.NeedsInput](err)
	hasSeenPrompt := len(p.known) > 0
	switch {
	case atQuestion && hasSeenPrompt && need.Question == "":
		return toAnswer + "; if the command has more lines, send all of them as one command (in ptyrepl, with -z)"
	case atQuestion:
		return toAnswer + "; " + p.promptOptionAdvice()
	case !errors.Is(err, drive.ErrTimeout):
		return ""
	case hasSeenPrompt:
		return "allow more time with --timeout, or if the prompt changes, give a --prompt that matches each form"
	}
	return p.promptOptionAdvice()
}

// promptOptionAdvice says how --prompt helps if the text on the screen is a prompt that was not recognised.
func (p *prompts) promptOptionAdvice() string {
	switch {
	case p.re != nil:
		return fmt.Sprintf("--prompt %s must match the end of the prompt, as a regular expression", p.describe())
	case len(p.known) == 0:
		return "describe the prompt with --prompt, or give --prompt '^$' if the program has none"
	}
	return "if that is a prompt, match it with --prompt"
}
