package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terminal-capture/internal/claude/plugin"
)

// A Reply answers a call that an earlier run reported as pending. At most one of Allow, Deny and Answers is set.
type Reply struct {
	// Allow and Deny are the id of the call.
	Allow string
	Deny  string
	// Reason tells Claude why the call is denied, and lets the turn continue.
	Reason string
	// Answers are for a question or a plan.
	Answers []plugin.Answer
}

// IsGiven reports whether Allow, Deny or Answers is set.
func (r Reply) IsGiven() bool { return r.Allow != "" || r.Deny != "" || len(r.Answers) > 0 }

// sendReply sends the reply, and returns noEnding. If the reply fits no open request, it sends nothing and returns notSent.
func (r *run) sendReply(ctx context.Context) (ending, error) {
	r.refresh(ctx)
	if err := r.interruption(ctx); err != nil {
		return noEnding, err
	}
	request, err := r.findRepliedRequest()
	var decision plugin.Decision
	if err == nil {
		decision, err = r.Reply.decision(request)
	}
	if err == nil && r.send(request, decision) != nil {
		err = errors.New("the call is no longer pending")
	}
	if err != nil {
		r.refusal = fmt.Errorf("nothing was sent: %w", err)
		return notSent, nil
	}
	return noEnding, nil
}

// send delivers a decision to a request's hook.
func (r *run) send(request plugin.Request, decision plugin.Decision) error {
	r.decidedAt = time.Now()
	if decision.Behavior == "deny" {
		r.denied = append(r.denied, request.ID)
	}
	r.candidates.isPinned = r.candidates.only() != nil
	return r.plugin.Decide(request, decision)
}

// findRepliedRequest returns the open request that the reply is for. Only a request already reported to the caller qualifies.
func (r *run) findRepliedRequest() (plugin.Request, error) {
	open := r.openRequests()
	reported := r.plugin.IDs()
	id := cmp.Or(r.Reply.Allow, r.Reply.Deny)
	for _, request := range open {
		isNamed := id == request.ID
		isAnswered := id == "" && (request.Questions() != nil || request.IsPlan())
		if reported[request.Name] != "" && (isNamed || isAnswered) {
			return request, nil
		}
	}
	switch {
	case len(open) == 0 && r.view.asksAboutCall():
		return plugin.Request{}, errors.New("no hook has reported a call for the open dialog; use --await to see why")
	case len(open) == 0:
		return plugin.Request{}, errors.New("no call is pending")
	case id != "":
		return plugin.Request{}, fmt.Errorf("%q is not the id of a pending call; use --await to see the pending call", id)
	case reported[open[0].Name] != "":
		return plugin.Request{}, fmt.Errorf("the pending call asks for permission; reply with --allow %s or --deny %[1]s", open[0].ID)
	}
	r.pending = nil // otherwise a script that repeats its --answer would answer a question that it has not read
	return plugin.Request{}, errors.New("there is a new question that you have not seen; read it with --await")
}

// decision converts the reply to a decision for the request, or returns why the reply does not fit the request.
func (r Reply) decision(request plugin.Request) (plugin.Decision, error) {
	isQuestion := request.Questions() != nil
	switch {
	case r.Deny != "" && r.Reason != "":
		return request.Deny(r.Reason), nil
	case r.Deny != "":
		return request.DenyAndStop(), nil
	case r.Allow != "" && isQuestion:
		return plugin.Decision{}, errors.New("the pending call is a question; reply with --answer or --answer-text")
	case r.Allow != "":
		return request.Allow(), nil
	case isQuestion:
		return request.Answer(r.Answers)
	case len(r.Answers) > 1:
		return plugin.Decision{}, errors.New("a plan takes one answer")
	}
	return answerPlan(request, r.Answers[0])
}

// approvals are the options of a plan's dialog that approve the plan and grant nothing more.
var approvals = []string{
	"Yes", "Yes, enter plan mode", "Yes, manually approve edits", "Yes, and manually approve edits",
	"Yes, and switch to default (ask each time) for this session",
}

// answerPlan returns the decision for an option of a plan's dialog, or for a text that says what Claude should change.
func answerPlan(request plugin.Request, answer plugin.Answer) (plugin.Decision, error) {
	switch {
	case answer.IsFree:
		return request.Deny(answer.Text), nil
	case slices.Contains(approvals, answer.Text):
		return request.Allow(), nil
	case answer.Text == "No" || strings.HasPrefix(answer.Text, "No, "):
		return request.DenyAndStop(), nil
	}
	return plugin.Decision{}, fmt.Errorf("%q is not an answer that only approves or refuses the plan; "+
		"use --allow %s, --deny %[2]s or --answer-text", answer.Text, request.ID)
}
