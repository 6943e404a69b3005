package ask

import (
	"bytes"
	"context"
	"time"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/format/render"
)

// A view is the last reading of the screen.
type view struct {
	follower claude.Follower
	// takesLast means that the last exchange is this run's, even if it ended before the run began.
	takesLast bool

	record       []byte
	text         string // of the visible rows
	changed      time.Time
	conversation *claude.Conversation
	// last is about the last exchange on the screen, which in a resumed conversation may be an old one.
	last claude.Report
	// followed and over are about this run's exchange.
	followed claude.Report
	over     bool
}

// read reads the next whole frame, or if ctx ends first, the screen as it is.
func (v *view) read(ctx context.Context, s terminal) {
	frame := s.Frame(ctx, true)
	record, _ := render.Document(frame.Scrollback, frame.Screen, render.Options{Format: "ansi"}) // this format never fails
	if v.conversation != nil && bytes.Equal(record, v.record) {
		return
	}
	if text := render.Text(frame.Screen); text != v.text || v.changed.IsZero() {
		v.text, v.changed = text, time.Now()
	}
	v.record, v.conversation = record, claude.Parse(record)
	v.last = v.conversation.Report(v.follower.Options)
	var over bool
	v.followed, over = v.follower.Next(v.conversation)
	v.over = over && v.followed.State != claude.Working
	if v.takesLast {
		v.over = v.last.State == claude.Complete || v.last.State == claude.Error || v.last.State == claude.Interrupted
	}
}

func (v *view) isAsking() bool {
	return v.last.State == claude.Permission || v.last.State == claude.Dialog
}

// still returns for how long the text has not changed.
func (v *view) still() time.Duration { return time.Since(v.changed) }

// styled reports whether the screen has colours, without which it does not show what was Markdown.
func (v *view) styled() bool { return bytes.Contains(v.record, []byte("38;")) }

// lastPrompt returns the last prompt on the screen.
func (v *view) lastPrompt() (prompt string) {
	for _, turn := range v.last.Turns {
		if turn.Role == "user" {
			prompt = turn.Text
		}
	}
	return prompt
}
