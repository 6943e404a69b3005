package claude

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/layout"
)

// An exchange is a prompt and all that follows it, up to the next one. The
// first on a screen may have lost its start.
type exchange struct {
	blocks   []layout.Block // without the tips and surveys that come after the end line
	prompt   string
	turns    []Turn
	messages []message
	count    int // as num_turns of claude -p
	state    State

	// last is the kind of the last block that moved the turn on.
	last layout.Kind
	// final means that nothing but the end follows the last message.
	final bool
	// closed means that the exchange ends with its end line.
	closed bool
	// waits means that the turn has ended, but its background work has not.
	waits bool
	// fault is the error that came last, if nothing has followed it.
	fault *layout.Block
}

// group divides the blocks at each prompt or command, and leaves out the banner and the notices under it.
func group(blocks []layout.Block) (groups [][]layout.Block) {
	for len(blocks) > 0 {
		isOldNotice := blocks[0].Kind == layout.Status && len(blocks) > 1 // on its own, it is the spinner
		if blocks[0].Kind != layout.Unrecognised && !isOldNotice {
			break
		}
		blocks = blocks[1:]
	}
	start := 0
	for i := 1; i <= len(blocks); i++ {
		if i == len(blocks) || startsGroup(blocks[i]) {
			groups, start = append(groups, blocks[start:i]), i
		}
	}
	return groups
}

func startsGroup(b layout.Block) bool {
	return b.Kind == layout.Prompt || b.Kind == layout.Local || b.Kind == layout.UnknownCommand
}

func readExchange(blocks []layout.Block, screen *layout.Screen) exchange {
	e := exchange{blocks: withoutAfterword(blocks)}
	e.closed = e.lastBlock().Kind == layout.End
	for rest := e.blocks; len(rest) > 0; {
		if rest[0].Kind != layout.Answer {
			e.add(rest[0], screen)
			rest = rest[1:]
			continue
		}
		m, taken := readMessage(rest, screen)
		// With nothing above it, the message may have had earlier blocks.
		m.truncated = !screen.HasBanner && e.last == layout.Unrecognised
		if e.last == layout.Hook { // it has made Claude go on
			e.count++
		}
		e.messages = append(e.messages, m)
		e.moveOn(layout.Answer, Turn{Role: "assistant", Text: m.text})
		rest = rest[taken:]
	}
	return e
}

// withoutAfterword removes the tips and surveys that follow an end line.
func withoutAfterword(blocks []layout.Block) []layout.Block {
	afterword := []layout.Kind{layout.Unrecognised, layout.Output, layout.Summary, layout.Thought, layout.Hook}
	for i, b := range slices.Backward(blocks) {
		if b.Kind == layout.End {
			return blocks[:i+1]
		}
		if !slices.Contains(afterword, b.Kind) {
			break
		}
	}
	return blocks
}

func (e *exchange) lastBlock() layout.Block { return e.blocks[len(e.blocks)-1] }

func (e *exchange) lastMessage() message { return e.messages[len(e.messages)-1] }

func (e *exchange) moveOn(kind layout.Kind, turns ...Turn) {
	e.turns = append(e.turns, turns...)
	e.last, e.final, e.fault = kind, kind == layout.Answer, nil
}

// add reads a block that is no part of a message.
func (e *exchange) add(b layout.Block, screen *layout.Screen) {
	switch b.Kind {
	case layout.Prompt:
		e.prompt, e.count = b.Text, 1
		e.moveOn(b.Kind, Turn{Role: "user", Text: b.Text})
	case layout.Call, layout.Summary:
		for _, use := range b.Uses() {
			e.count += use.Count
			e.moveOn(b.Kind, Turn{Role: "tool_use", Name: use.Name, Text: use.Text})
		}
	case layout.Output, layout.Notice, layout.UnknownCommand:
		e.addOutput(b, screen)
	case layout.Hook:
		e.last = layout.Hook
	case layout.TaskEnd: // it is a new prompt to Claude, and claude -p counts from there
		e.count = 1
		e.moveOn(b.Kind)
	case layout.Thought:
		// In plain text it may be the answer's last paragraph, which must not go missing.
		e.final = e.final && screen.Styled
	case layout.End:
		if e.last == layout.Unrecognised {
			e.last = layout.End
		}
	}
}

func (e *exchange) addOutput(b layout.Block, screen *layout.Screen) {
	underCall := e.last == layout.Call || e.last == layout.Summary
	underResult := e.last == layout.Output && e.fault == nil && e.count > 1
	fromTool := b.Kind == layout.Output && (underCall || underResult)
	mayBeError := !fromTool && (screen.ErrorsAsResults || e.awaitsAnswer())
	command, isCommand := strings.CutPrefix(b.Text, "$ ")
	isDescribed := e.last == layout.Call && screen.FoldsCalls && e.turns[len(e.turns)-1].Text == ""
	switch {
	case b.IsInterruption(), fromTool && b.IsProgress():
	case isCommand && isDescribed: // the description stood in for the name
		e.turns[len(e.turns)-1] = Turn{Role: "tool_use", Name: "Bash", Text: command}
	case b.IsHookMessage() && (e.last == layout.Answer || e.last == layout.Hook):
		e.last = layout.Hook
	case b.Kind != layout.Output, b.IsAPIError(), mayBeError && b.LooksLikeError():
		e.moveOn(b.Kind, Turn{Role: "error", Text: b.Text})
		e.fault = &b
	case e.awaitsAnswer(): // about an attachment, or the like
	default:
		e.moveOn(b.Kind, Turn{Role: "tool_result", Text: b.Text})
	}
}
