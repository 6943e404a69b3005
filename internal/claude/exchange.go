package claude

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/layout"
)

// An exchange is a prompt and all that follows it, up to the next one. The
// first on a screen may have lost its start.
//
//	❯ Count to three.
//
//	● I will run a command first.      a message
//
//	● Bash(seq 3)
//	  ⎿  1
//
//	● It printed three numbers.        the last message
//
//	✻ Baked for 1s                     the end line
type exchange struct {
	blocks   []layout.Block // without the tips and surveys that come after the end line
	prompt   string
	turns    []Turn
	messages []message
	numTurns int // as claude -p counts them
	state    State

	// lastStep is the kind of the last block that moved the turn on, or Unrecognised if none has.
	lastStep layout.Kind
	// endsWithMessage means that no call, result or error follows the last message.
	endsWithMessage bool
	hasEndLine      bool
	// awaitsTasks means that the turn has ended, but its background work has not.
	awaitsTasks bool
	// failure is the error that came last, if nothing has followed it.
	failure *layout.Block
}

// groupByPrompt divides the blocks at each prompt or command.
func groupByPrompt(blocks []layout.Block) [][]layout.Block {
	blocks = withoutStartupNotices(blocks)
	var groups [][]layout.Block
	start := 0
	for i := 1; i <= len(blocks); i++ {
		if i == len(blocks) || startsGroup(blocks[i]) {
			groups = append(groups, blocks[start:i])
			start = i
		}
	}
	return groups
}

func startsGroup(b layout.Block) bool {
	return b.Kind == layout.Prompt || b.Kind == layout.Local || b.Kind == layout.UnknownCommand
}

// withoutStartupNotices leaves out the banner, and the notices under it:
//
//	 ▐▛███▛█   Claude Code v2.1.358
//
//	▎ Auto mode is now Claude Code's default permission mode.
func withoutStartupNotices(blocks []layout.Block) []layout.Block {
	for i, b := range blocks {
		isLast := i == len(blocks)-1
		isOldNotice := b.Kind == layout.Status && !isLast // as the last block, it is the spinner
		if b.Kind != layout.Unrecognised && !isOldNotice {
			return blocks[i:]
		}
	}
	return nil
}

// withoutTrailingTips removes the tips and surveys that follow an end line.
func withoutTrailingTips(blocks []layout.Block) []layout.Block {
	mayBeTip := []layout.Kind{layout.Unrecognised, layout.Output, layout.Summary, layout.Thought, layout.Hook}
	for i, b := range slices.Backward(blocks) {
		if b.Kind == layout.End {
			return blocks[:i+1]
		}
		if !slices.Contains(mayBeTip, b.Kind) {
			break
		}
	}
	return blocks
}

// readExchange reads one group of blocks. It leaves the state to the caller.
func readExchange(blocks []layout.Block, screen *layout.Screen) exchange {
	e := exchange{blocks: withoutTrailingTips(blocks)}
	e.hasEndLine = e.lastBlock().Kind == layout.End
	for rest := e.blocks; len(rest) > 0; {
		if rest[0].Kind == layout.Answer {
			m, taken := readMessage(rest, screen)
			e.addMessage(m, screen)
			rest = rest[taken:]
		} else {
			e.addBlock(rest[0], screen)
			rest = rest[1:]
		}
	}
	return e
}

func (e *exchange) lastBlock() layout.Block { return e.blocks[len(e.blocks)-1] }

func (e *exchange) lastMessage() message { return e.messages[len(e.messages)-1] }

func (e *exchange) lastTurn() *Turn { return &e.turns[len(e.turns)-1] }

// addStep notes a block that moves the turn on, and the turns that it stands for.
func (e *exchange) addStep(kind layout.Kind, turns ...Turn) {
	e.turns = append(e.turns, turns...)
	e.lastStep = kind
	e.endsWithMessage = kind == layout.Answer
	e.failure = nil
}

func (e *exchange) addMessage(m message, screen *layout.Screen) {
	// With nothing above it, the message may have had earlier blocks.
	m.truncated = !screen.HasBanner && e.lastStep == layout.Unrecognised
	if e.lastStep == layout.Hook { // it has made Claude go on
		e.numTurns++
	}
	e.messages = append(e.messages, m)
	e.addStep(layout.Answer, Turn{Role: RoleAssistant, Text: m.text})
}

// addBlock reads a block that is no part of a message.
func (e *exchange) addBlock(b layout.Block, screen *layout.Screen) {
	switch b.Kind {
	case layout.Prompt:
		e.prompt = b.Text
		e.numTurns = 1
		e.addStep(b.Kind, Turn{Role: RoleUser, Text: b.Text})
	case layout.Call, layout.Summary:
		for _, use := range b.Uses() {
			e.numTurns += use.Count
			e.addStep(b.Kind, Turn{Role: RoleToolUse, Name: use.Name, Text: use.Text})
		}
	case layout.Output, layout.Notice, layout.UnknownCommand:
		e.addOutput(b, screen)
	case layout.Hook:
		e.lastStep = layout.Hook
	case layout.TaskEnd: // it is a new prompt to Claude, and claude -p counts from there
		e.numTurns = 1
		e.addStep(b.Kind)
	case layout.Thought:
		// In plain text it may be the answer's last paragraph, which must not go missing.
		if !screen.Styled {
			e.endsWithMessage = false
		}
	case layout.End:
		if e.lastStep == layout.Unrecognised {
			e.lastStep = layout.End
		}
	}
}

// addOutput reads a result or a notice. Not every result is from a tool:
//
//	● Done
//	  ⎿  Stop says: Formatted 3 files
func (e *exchange) addOutput(b layout.Block, screen *layout.Screen) {
	fromTool := b.Kind == layout.Output && e.expectsToolResult()
	mayBeFromHook := e.lastStep == layout.Answer || e.lastStep == layout.Hook
	command, isCommand := strings.CutPrefix(b.Text, "$ ")
	switch {
	case b.IsInterruption(), fromTool && b.IsProgress():
		// These are no turns.
	case isCommand && e.endsWithDescribedCall(screen):
		*e.lastTurn() = Turn{Role: RoleToolUse, Name: "Bash", Text: command}
	case mayBeFromHook && b.IsHookMessage():
		e.lastStep = layout.Hook
	case e.isFailure(b, screen):
		e.addStep(b.Kind, Turn{Role: RoleError, Text: b.Text})
		e.failure = &b
	case e.awaitsAnswer():
		// It is about an attachment, or the like.
	default:
		e.addStep(b.Kind, Turn{Role: RoleToolResult, Text: b.Text})
	}
}

// endsWithCall reports whether the last step is a call, drawn whole or folded.
func (e *exchange) endsWithCall() bool {
	return e.lastStep == layout.Call || e.lastStep == layout.Summary
}

// expectsToolResult reports whether the last step is a call, or an earlier result of one.
func (e *exchange) expectsToolResult() bool {
	hasCalled := e.numTurns > 1
	endsWithResult := e.lastStep == layout.Output && e.failure == nil && hasCalled
	return e.endsWithCall() || endsWithResult
}

// endsWithDescribedCall reports whether the last step is a call whose description
// stands in for its name. The command comes next, in the place of a result:
//
//	● Count to three
//	  ⎿  $ seq 3
func (e *exchange) endsWithDescribedCall(screen *layout.Screen) bool {
	return e.lastStep == layout.Call && screen.FoldsCalls && e.lastTurn().Text == ""
}

// isFailure reports whether a result or a notice tells of an error of the turn.
// A tool's own error is none, since Claude goes on from it.
//
//	> What is the answer?
//	  ⎿  API Error: 400
func (e *exchange) isFailure(b layout.Block, screen *layout.Screen) bool {
	if b.Kind != layout.Output || b.IsAPIError() {
		return true
	}
	mayBeError := screen.ErrorsAsResults || e.awaitsAnswer()
	return mayBeError && !e.expectsToolResult() && b.LooksLikeError()
}
