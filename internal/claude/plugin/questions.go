package plugin

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A Question is one of the questions in a call of AskUserQuestion.
type Question struct {
	Text         string   `json:"question"`
	TakesSeveral bool     `json:"multiSelect"`
	Options      []Option `json:"options"`
}

// An Option is an answer that Claude offers.
type Option struct {
	Label string `json:"label"`
}

// Labels returns the labels of the question's options.
func (q Question) Labels() []string {
	var labels []string
	for _, option := range q.Options {
		labels = append(labels, option.Label)
	}
	return labels
}

// Questions returns what the call asks the user, or nil if it asks for permission.
func (r Request) Questions() []Question {
	if r.Tool != "AskUserQuestion" {
		return nil
	}
	var input struct {
		Questions []Question `json:"questions"`
	}
	_ = json.Unmarshal(r.Input, &input) // Claude Code has validated the input
	return input.Questions
}

// An Answer is the label of an option, or a free text.
type Answer struct {
	Text   string
	IsFree bool
}

// Answer returns the decision that gives Claude the answers to its questions.
func (r Request) Answer(answers []Answer) (Decision, error) {
	questions := r.Questions()
	distributed, err := distribute(questions, answers)
	if err != nil {
		return Decision{}, err
	}
	byQuestion := map[string]string{}
	for i, question := range questions {
		var texts []string
		for _, answer := range distributed[i] {
			texts = append(texts, answer.Text)
		}
		byQuestion[question.Text] = strings.Join(texts, ", ")
	}
	var input map[string]json.RawMessage
	if err := json.Unmarshal(r.Input, &input); err != nil {
		return Decision{}, err
	}
	input["answers"], _ = json.Marshal(byQuestion) // strings always encode
	decision := r.Allow()
	decision.Input, err = json.Marshal(input)
	return decision, err
}

// distribute assigns answers, which are in question order, to the questions. A multi-select question takes
// consecutive answers while they are among its labels, and one free text if no later question needs that answer.
func distribute(questions []Question, answers []Answer) ([][]Answer, error) {
	var all [][]Answer
	for i, q := range questions {
		if len(answers) == 0 {
			return nil, fmt.Errorf("there is no answer for %q, which offers %q", q.Text, q.Labels())
		}
		if !q.takes(answers[0]) {
			return nil, fmt.Errorf("%q is not offered for %q, which offers %q", answers[0].Text, q.Text, q.Labels())
		}
		later := questions[i+1:]
		laterTakeMore := slices.ContainsFunc(later, func(q Question) bool { return q.TakesSeveral })
		count := 1
		for count < len(answers)-len(later) && q.alsoTakes(answers[:count], answers[count]) {
			if next := answers[count]; laterTakeMore && later[0].takes(next) {
				return nil, fmt.Errorf("the answer %q could be for the question %q or for %q", next.Text, q.Text, later[0].Text)
			}
			count++
		}
		all = append(all, answers[:count])
		answers = answers[count:]
	}
	if len(answers) > 0 {
		return nil, fmt.Errorf("the answer %q fits no question: it is not offered, or its question takes only one answer", answers[0].Text)
	}
	return all, nil
}

func (q Question) takes(answer Answer) bool {
	return answer.IsFree || slices.Contains(q.Labels(), answer.Text)
}

// alsoTakes reports whether the question accepts next in addition to the answers that it already has.
func (q Question) alsoTakes(has []Answer, next Answer) bool {
	isRepeat := slices.ContainsFunc(has, func(a Answer) bool { return a == next || a.IsFree && next.IsFree })
	return q.TakesSeveral && q.takes(next) && !isRepeat
}
