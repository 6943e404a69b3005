package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/pending"
)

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
	return r.choose(ctx, pending.Submitting)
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

// checkAnswers fails the result if the transcript says that Claude has had other answers than those that were given.
func (r *run) checkAnswers(result *Result) {
	if r.replied.answers == nil {
		return
	}
	for _, call := range result.Turn.Calls() {
		if call.ID != r.replied.callID {
			continue
		}
		if err := pending.CheckRecorded(call, r.replied.answers); err != nil {
			result.Pending = nil // so that no script goes on
			result.Fail(result.State, err)
		}
	}
}
