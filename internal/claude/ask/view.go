package ask

import (
	"bytes"
	"context"
	"slices"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/claude/exact"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/pty/drive"
)

// A view is the last reading of the screen.
type view struct {
	follower claude.Follower
	// lastIsOurs means that the last exchange is this run's, even if it ended before the run began.
	lastIsOurs bool

	document        []byte // the scrollback and the screen, with styles
	conversation    *claude.Conversation
	text            string    // of the visible rows
	hasDraft        bool      // the input box contains text
	changedAt       time.Time // when text last changed
	firstReadAt     time.Time
	dialogChangedAt time.Time // when a dialog last opened, changed or closed

	// last describes the last exchange on the screen, which in a resumed conversation may be an earlier turn.
	last claude.Report
	// followed describes this run's exchange, and over means that the screen shows the end of that exchange.
	followed claude.Report
	over     bool
}

// read parses the next complete frame, or the current screen if ctx ends first.
func (v *view) read(ctx context.Context, from terminal) {
	frame := from.Frame(ctx, true)
	document, _ := render.Document(frame.Scrollback, frame.Screen, render.Options{Format: "ansi"}) // this format never fails
	isFirst := v.conversation == nil
	if !isFirst && bytes.Equal(document, v.document) {
		return
	}
	if isFirst {
		v.firstReadAt = time.Now()
	}
	if text := render.Text(frame.Screen); isFirst || text != v.text {
		v.text = text
		v.changedAt = time.Now()
	}
	v.document = document
	v.hasDraft = shows(v.text, anyBox) && hasDraft(frame.Lines)
	dialogBefore := v.dialogText()
	v.conversation = claude.Parse(document)
	if isFirst || v.dialogText() != dialogBefore {
		v.dialogChangedAt = time.Now()
	}
	v.last = v.conversation.Report(v.follower.Options)

	followed, over := v.follower.Next(v.conversation)
	v.followed = followed
	if v.lastIsOurs {
		v.over = v.last.State == claude.Complete || v.last.State == claude.Error || v.last.State == claude.Interrupted
	} else {
		v.over = over && followed.State != claude.Working
	}
}

func isAsking(state claude.State) bool { return state == claude.Permission || state == claude.Dialog }

// isAsking reports whether a dialog blocks the last exchange.
func (v *view) isAsking() bool { return isAsking(v.last.State) }

// asksAboutCall reports whether the open dialog belongs to a tool call.
func (v *view) asksAboutCall() bool {
	dialog := v.conversation.Dialog()
	return dialog != nil && v.isAsking() && !dialog.AsksTrust() && (dialog.AsksPermission() || dialog.IsFromClaude())
}

func (v *view) dialogText() string {
	if v.conversation == nil || v.conversation.Dialog() == nil {
		return ""
	}
	return v.conversation.Dialog().Text
}

// showsDialog is like isAsking, but also counts an offer, which leaves the preceding exchange complete.
func (v *view) showsDialog() bool { return v.isAsking() || v.last.Question != "" }

// showsPrompt reports whether the last prompt on the screen can be the one that was sent.
func (v *view) showsPrompt(sent string) bool {
	for _, turn := range slices.Backward(v.last.Turns) {
		if turn.Role == "user" {
			return exact.ShowsPrompt(turn.Text, sent)
		}
	}
	return exact.ShowsPrompt("", sent)
}

func (v *view) stableFor() time.Duration { return time.Since(v.changedAt) }

// hasColours reports whether the screen may have a colour (SGR 38); text with "38;" in it counts too.
// Without colours, the screen does not show what was Markdown.
func (v *view) hasColours() bool { return bytes.Contains(v.document, []byte("38;")) }

// lastLines returns the end of the screen, to show with a failure.
func (v *view) lastLines() []string { return drive.LastLines(v.text) }
