package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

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

// findPending notes which call the open dialog is about, if that is sure.
func (r *run) findPending() {
	r.pending = nil
	dialog := r.view.conversation.Dialog()
	turn := r.candidates.only()
	if dialog == nil || turn == nil {
		return
	}
	if call, isSure := pending.Find(dialog, turn.Calls(), turn.Dir()); isSure {
		r.pending = &call
	}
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

// planAnswers is planReply for Claude's questions.
func (r *run) planAnswers(dialog *layout.Dialog) (sendFunc, error) {
	if r.Reply.Allow != "" {
		return nil, errors.New("the pending call is a question; reply with --answer or --answer-text")
	}
	questions := pending.Questions(*r.pending)
	answers, err := pending.Distribute(questions, r.Reply.Answers)
	if err != nil {
		return nil, err
	}
	if !questions[0].IsShown(dialog) {
		return nil, fmt.Errorf("someone has begun to answer; go on with ptyctl -s %s, or use --deny", r.Keep)
	}
	isFree := func(answer pending.Answer) bool { return answer.IsFree }
	if slices.ContainsFunc(answers[0], isFree) && dialog.FreeAnswer() < 0 {
		return nil, fmt.Errorf("this question takes no free answer: it offers %q", dialog.Options)
	}
	r.replied.answers = answers
	return func(ctx context.Context) error { return r.answerAll(ctx, questions, answers) }, nil
}

// answerAll goes through the questions, and the review that follows unless one key has answered all.
func (r *run) answerAll(ctx context.Context, questions []pending.Question, answers [][]pending.Answer) error {
	hasReview := len(questions) > 1 || questions[0].TakesSeveral
	for i, question := range questions {
		if !question.IsShown(r.view.conversation.Dialog()) {
			return errScreenChanged
		}
		leave, err := r.answer(ctx, question, answers[i])
		if err != nil {
			return err
		}
		if !hasReview {
			return r.press(ctx, leave)
		}
		if err := r.step(ctx, keyStep(leave)); err != nil {
			return err
		}
	}
	return r.choose(ctx, labelled(pending.SubmitAnswers))
}

// answer enters the answers to the question that is shown, and returns the key that goes on from it.
func (r *run) answer(ctx context.Context, question pending.Question, answers []pending.Answer) (leave string, err error) {
	freeAnswer := (*layout.Dialog).FreeAnswer
	if !question.TakesSeveral && answers[0].IsFree {
		return "Enter", r.fill(ctx, freeAnswer, answers[0].Text)
	}
	if !question.TakesSeveral {
		return "Enter", r.moveTo(ctx, labelled(answers[0].Text))
	}
	for _, option := range question.Options {
		isWanted := slices.Contains(answers, pending.Answer{Text: option.Label})
		if err := r.setTick(ctx, option.Label, isWanted); err != nil {
			return "", err
		}
	}
	for _, answer := range answers {
		if !answer.IsFree {
			continue
		}
		if err := r.fill(ctx, freeAnswer, answer.Text); err != nil {
			return "", err
		}
	}
	return "Tab", r.moveTo(ctx, labelled(question.Options[len(question.Options)-1].Label))
}

// checkAnswers fails if the transcript says that Claude has had other answers than those that were given.
func (r *run) checkAnswers(turn *transcript.Turn) error {
	if r.replied.answers == nil {
		return nil
	}
	for _, call := range turn.Calls() {
		if call.ID == r.replied.callID {
			return pending.CheckRecorded(call, r.replied.answers)
		}
	}
	return nil
}
