package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/pending"
	"terminal-capture/internal/claude/transcript"
)

// A Reply is for the dialog that is open in a kept session. It has one of its fields, or none.
type Reply struct {
	// Allow and Deny are the id of the call that the dialog must be about.
	Allow string
	Deny  string
	// Answers are for a question or a plan.
	Answers []pending.Answer
}

// IsGiven reports whether there is anything to reply.
func (r Reply) IsGiven() bool { return r.Allow != "" || r.Deny != "" || len(r.Answers) > 0 }

// replied is what a run has replied to.
type replied struct {
	callID string
	// answers has those of each question, if the call asks any.
	answers [][]pending.Answer
}

// sendReply sends the reply, and returns noEnding. If that does not fit the dialog, it sends nothing, and returns notSent.
func (r *run) sendReply(ctx context.Context) (ending, error) {
	isClear := func() bool { return r.pending != nil || !r.view.asksAboutCall() }
	if _, err := r.lookUntil(ctx, maxTranscriptLag, isClear); err != nil {
		return noEnding, err
	}
	send, err := r.planReply()
	if err != nil {
		r.refusal = fmt.Errorf("nothing was sent: %w", err)
		return notSent, nil
	}
	r.replied.callID = r.pending.ID
	r.candidates.isSettled = true
	err = send(ctx)
	if errors.Is(err, errScreenChanged) {
		return noEnding, refusef("the reply was not completed, because the dialog has changed; see what it is now with --await")
	}
	return noEnding, err
}

// A sendFunc sends the keys of a reply.
type sendFunc func(ctx context.Context) error

// planReply returns how to send the reply, or why it does not fit the dialog.
func (r *run) planReply() (sendFunc, error) {
	dialog := r.view.conversation.Dialog()
	id := cmp.Or(r.Reply.Allow, r.Reply.Deny)
	switch {
	case dialog == nil || dialog.IsOffer():
		return nil, errors.New("no call is pending")
	case r.pending == nil:
		return nil, fmt.Errorf("the dialog (%q) is not known to be about a call; "+
			"answer it with ptyctl -s %s, or stop the turn with --interrupt", dialog.Question, r.Keep)
	case id != "" && id != r.pending.ID:
		return nil, fmt.Errorf("the pending call is %s, and not %q", r.pending.ID, id)
	case r.Reply.Deny != "" && (pending.Refusing(dialog) < 0 || dialog.IsQuestionnaire()):
		return func(ctx context.Context) error { return r.press(ctx, "Escape") }, nil
	case r.Reply.Deny != "":
		return r.choosing(pending.Refusing), nil
	case r.pending.Name == transcript.QuestionTool:
		return r.planAnswers(dialog)
	case r.Reply.Allow != "" && pending.Granting(dialog) < 0:
		return nil, fmt.Errorf("no option is known to grant the call this one time: the dialog offers %q", dialog.Options)
	case r.Reply.Allow != "":
		return r.choosing(pending.Granting), nil
	case pending.IsPlan(*r.pending):
		return r.planVerdict(dialog)
	}
	return nil, fmt.Errorf("the dialog asks for permission, which only --allow %s or --deny %[1]s answers", r.pending.ID)
}

func (r *run) choosing(option optionFunc) sendFunc {
	return func(ctx context.Context) error { return r.choose(ctx, option) }
}

// planVerdict is planReply for an answer to a plan.
func (r *run) planVerdict(dialog *layout.Dialog) (sendFunc, error) {
	answer := r.Reply.Answers[0]
	at := pending.Index(dialog, answer.Text)
	switch {
	case len(r.Reply.Answers) > 1:
		return nil, errors.New("a plan takes one answer")
	case answer.IsFree && pending.Feedback(dialog) < 0:
		return nil, fmt.Errorf("this dialog takes no text: it offers %q", dialog.Options)
	case answer.IsFree:
		return func(ctx context.Context) error {
			if err := r.fill(ctx, pending.Feedback, answer.Text); err != nil {
				return err
			}
			return r.press(ctx, "Enter")
		}, nil
	case at < 0:
		return nil, fmt.Errorf("%q is not offered: the dialog has %q", answer.Text, dialog.Options)
	case at == pending.Feedback(dialog):
		return nil, fmt.Errorf("%q takes a text; give that with --answer-text, or refuse the plan with --deny", answer.Text)
	case at != pending.Granting(dialog) && at != pending.Refusing(dialog):
		return nil, fmt.Errorf("%q may also change a mode or a setting; --allow %s approves the plan and no more", answer.Text, r.pending.ID)
	}
	return r.choosing(labelled(answer.Text)), nil
}
