package claude

import (
	"slices"
	"strconv"
	"strings"
)

// An exchange is a prompt and all that follows it, up to the next one. The
// first on a screen may have lost its start.
type exchange struct {
	prompt string
	turns  []Turn
	count  int // of prompts and tool calls
	state  State

	texts []text // what Claude said, in order
	// final means that nothing but the end follows the last of them.
	final bool
	// closed means that the exchange has its end line.
	closed bool
	last   kind // of the last block that is a turn
	fault  string
}

// A text is one of Claude's messages.
type text struct {
	markdown  string
	settled   int // bytes at its start that more text will not change
	rows      int
	truncated bool
}

// exchanges groups the blocks, and leaves out the commands that Claude has no
// part in. It returns the command that the transcript ends with, if there is one.
func (l *layout) exchanges() (all []exchange, command string) {
	blocks := l.blocks()
	for len(blocks) > 0 && (blocks[0].kind == unrecognised || blocks[0].kind == status && len(blocks) > 1) {
		blocks = blocks[1:] // the banner, and the notices under it
	}
	for len(blocks) > 0 {
		n := 1
		for n < len(blocks) && blocks[n].kind != prompt && blocks[n].kind != local {
			n++
		}
		group := blocks[:n]
		blocks = blocks[n:]
		e := l.read(group)
		answered := slices.ContainsFunc(group, func(b block) bool { return b.kind == answer || b.kind == call || b.kind == status })
		if command = e.prompt; group[0].kind == local || slashCommand().MatchString(e.prompt) && !answered && (n > 1 || !l.busy) {
			continue
		}
		e.state = l.stateOf(&e, group, len(blocks) == 0)
		all, command = append(all, e), ""
	}
	return all, command
}

func (l *layout) read(blocks []block) (e exchange) {
	for _, b := range blocks {
		var turns []Turn
		switch b.kind {
		case prompt:
			e.prompt = l.promptText(b.rows)
			turns, e.count = []Turn{{Role: "user", Text: e.prompt}}, 1
		case answer:
			t := l.markdown(l.answerLines(b.rows))
			t.rows, t.truncated = len(b.rows), b.headless
			turns, e.texts = []Turn{{Role: "assistant", Text: t.markdown}}, append(e.texts, t)
		case call:
			turns = []Turn{callTurn(l.callText(b.rows))}
			e.count++
		case summary:
			calls, _ := summaryCalls(l.callText(b.rows))
			for _, c := range calls {
				turns, e.count = append(turns, c.Turn), e.count+c.count
			}
		case output, notice:
			turns = l.readOutput(&e, b)
		case end:
			e.closed = true
		case unrecognised, local, thought, status:
		}
		if len(turns) > 0 {
			e.turns, e.last, e.fault = append(e.turns, turns...), b.kind, ""
			if e.final = b.kind == answer; turns[0].Role == "error" {
				e.fault = turns[0].Text
			}
		}
	}
	return e
}

func (l *layout) readOutput(e *exchange, b block) []Turn {
	text := l.outputText(b.rows)
	fromTool := b.kind == output && (e.last == call || e.last == summary || e.last == output && e.fault == "" && e.count > 1)
	switch command, isCommand := strings.CutPrefix(text, "$ "); {
	case interruption().MatchString(text), fromTool && progress().MatchString(text):
		return nil
	case e.last == call && isCommand && e.turns[len(e.turns)-1].Text == "" && l.modern: // its description stood in for its name
		e.turns[len(e.turns)-1] = Turn{Role: "tool_use", Name: "Bash", Text: command}
		return nil
	case b.kind == notice, apiError().MatchString(text),
		!fromTool && (failure().MatchString(text) || isRed(b.rows[0].after(resultIndent).firstStyle())) && (!l.modern || e.last == prompt):
		return []Turn{{Role: "error", Text: text}}
	case e.last == prompt, e.last == answer && e.closed: // about an attachment, or the like
		return nil
	}
	return []Turn{{Role: "tool_result", Text: text}}
}

func callTurn(text string) Turn {
	if parts := toolCall().FindStringSubmatch(text); parts != nil {
		return Turn{Role: "tool_use", Name: parts[1], Text: parts[2]}
	}
	return Turn{Role: "tool_use", Name: text}
}

// A foldedCall stands for a number of calls of one tool.
type foldedCall struct {
	Turn
	count int
}

func summaryCalls(text string) (calls []foldedCall, ok bool) {
	ok = startsSentence(text)
	for part := range strings.SplitSeq(summaryTail().ReplaceAllString(text, ""), ", ") {
		found := summaryPart().FindStringSubmatch(part)
		if found == nil {
			ok = false
			continue
		}
		for _, known := range summaryTools {
			if count, _ := strconv.Atoi(found[2]); strings.HasPrefix(strings.ToLower(found[1]), known.verb) {
				calls = append(calls, foldedCall{Turn{Role: "tool_use", Name: known.tool, Text: part}, count})
			}
		}
	}
	return calls, ok
}

// stateOf says how an exchange stands. Only the one at the end of the screen can still be going on.
func (l *layout) stateOf(e *exchange, blocks []block, current bool) State {
	for e.closed && blocks[len(blocks)-1].kind != end && !isActivity(blocks[len(blocks)-1]) {
		blocks = blocks[:len(blocks)-1] // tips and surveys come after the end
	}
	last := blocks[len(blocks)-1]
	e.closed = last.kind == end
	since := blocks[lastIndex(blocks, func(b block) bool { return b.kind == answer || b.kind == call || b.kind == prompt })+1:]
	spinning := last.kind == status || last.kind == thought || slices.ContainsFunc(since, isSpinner)
	switch {
	case current && spinning && l.spinsAfterError && apiError().MatchString(e.fault) && !retrying().MatchString(e.fault):
		return Error
	case current && (l.busy || spinning):
		return Working
	case slices.ContainsFunc(since, func(b block) bool { return b.kind == unrecognised }):
		return Unknown
	case (last.kind == output || last.kind == notice) && interruption().MatchString(l.outputText(last.rows)):
		return Interrupted
	case e.fault != "" && !retrying().MatchString(e.fault):
		return Error
	case e.closed:
		return Complete
	case !current && (e.last == prompt || l.endsTurns && !e.final):
		return Interrupted
	case current && (e.last == prompt || e.fault != "" || l.dialog != nil || l.dimmed || l.endsTurns && !l.styled):
		return Working
	}
	return Complete
}

func isSpinner(b block) bool { return b.kind == status && busyHint().MatchString(plainText(b.rows)) }

func isActivity(b block) bool { return b.kind != unrecognised && b.kind != output && b.kind != summary }
