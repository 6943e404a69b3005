package layout

import "terminal-capture/internal/claude/row"

// A Kind says what a block is.
type Kind uint8

// The kinds, each with an example.
const (
	Unrecognised   Kind = iota
	Prompt              // ❯ Why?
	Local               // ! ls (a shell command or a note, which Claude does not answer)
	Answer              // ● Because.
	Call                // ● Bash(ls)
	Output              //   ⎿  notes.txt
	Summary             //   Read 2 files
	Notice              // ∷ API Error: 400
	Thought             //   Thought for 1s
	Thinking            // ∴ Thinking…
	Status              // ✻ Wibbling…
	End                 // ✻ Baked for 1s
	Hook                // ∷ Ran 1 stop hook
	TaskEnd             // ● Agent "Explore" finished · 2s
	UnknownCommand      // ∷ Unknown command: /nosuch
)

// A Block is one entry of the transcript.
type Block struct {
	Kind Kind
	// Text is without mark, indent and wrapping. An Answer has Lines instead.
	Text  string
	Lines []row.Row
	// LacksStart means that the block's start has scrolled away.
	LacksStart bool

	rows []row.Row // as drawn
}

// Height returns the number of rows that the block takes.
func (b Block) Height() int { return len(b.rows) }

// MayBeOutput reports whether a block that lacks its start is indented throughout as a result is:
//
//	      13  the rest of a diff
//
//	● The next message.
func (b Block) MayBeOutput() bool { return b.LacksStart && isIndented(b.rows, resultIndent) }

// Verbatim returns the text of an Output with its rows as they were drawn.
func (b Block) Verbatim() string {
	lines := []row.Row{b.rows[0].After(resultIndent)}
	for _, r := range b.rows[1:] {
		lines = append(lines, r.Outdent(resultIndent))
	}
	return outdented(lines)
}

// IsSpinner reports whether the block is a spinner that offers to interrupt:
//
//	✻ Percolating… (esc to interrupt)
func (b Block) IsSpinner() bool { return b.Kind == Status && busyHint().MatchString(b.Text) }

// LeavesWork reports whether the block ends a turn whose background work goes on:
//
//	✻ Brewed for 0s · 1 shell still running
//	✻ Waiting for 1 background agent to finish
func (b Block) LeavesWork() bool { return b.Kind == End && workLeft().MatchString(b.Text) }

// IsInterruption reports whether the block says that the user has stopped the turn:
//
//	∷ Interrupted · What should Claude do instead?
func (b Block) IsInterruption() bool {
	return (b.Kind == Output || b.Kind == Notice) && interruption().MatchString(b.Text)
}

// IsAPIError reports whether the block says that a request has failed:
//
//	∷ API Error: 400 Bad
func (b Block) IsAPIError() bool { return apiError().MatchString(b.Text) }

// IsRetry reports whether the block says that a request will be made again.
func (b Block) IsRetry() bool { return retrying().MatchString(b.Text) }

// LooksLikeError reports whether an Output has the words or the colour of an error.
func (b Block) LooksLikeError() bool {
	return failure().MatchString(b.Text) || row.IsRed(b.rows[0].After(resultIndent).FirstStyle())
}

// IsProgress reports whether an Output only says that its call has not ended:
//
//	⎿  Running…
func (b Block) IsProgress() bool { return progress().MatchString(b.Text) }

// IsHookMessage reports whether an Output is from a hook:
//
//	⎿  Stop says: Formatted 3 files
func (b Block) IsHookMessage() bool { return b.Kind == Output && hookMessage().MatchString(b.Text) }

// MayResumeTurn reports whether the block tells of a Stop hook that may have made Claude go on:
//
//	● Ran 1 stop hook
//	  ⎿  Stop hook error: Test it.
func (b Block) MayResumeTurn() bool { return b.Kind == Hook && !harmlessHook().MatchString(b.Text) }

// StartsTask reports whether an Output says that its command runs in the background:
//
//	⎿  Running in the background
func (b Block) StartsTask() bool { return b.Kind == Output && taskStart().MatchString(b.Text) }

// IsCommand reports whether the block is a prompt that starts with a slash command.
func (b Block) IsCommand() bool { return b.Kind == Prompt && slashCommand().MatchString(b.Text) }

// IsExit reports whether the block is the command that ends the program.
func (b Block) IsExit() bool { return b.Kind == Prompt && exitCommand().MatchString(b.Text) }

// IsCopy reports whether the block is the command that copies the answer.
func (b Block) IsCopy() bool { return b.Kind == Prompt && b.Text == CopyCommand }
