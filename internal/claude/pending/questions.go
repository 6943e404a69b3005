package pending

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"terminal-capture/internal/claude/layout"
	"terminal-capture/internal/claude/transcript"
)

// submitAnswers is the option that ends the review of the answers.
const submitAnswers = "Submit answers"

// Submitting returns the index of that option, or of the button that a lone question has in its place, or -1.
func Submitting(dialog *layout.Dialog) int {
	if isReview(dialog) {
		return 0
	}
	if last := len(dialog.Options) - 1; last > 0 && dialog.Options[last] == "Submit" {
		return last
	}
	return -1
}

// A Question is one of those that Claude asks in one call.
type Question struct {
	Text         string   `json:"question"`
	TakesSeveral bool     `json:"multiSelect"`
	Options      []Option `json:"options"`
}

// An Option is an answer that Claude offers.
type Option struct {
	Label string `json:"label"`
}

// Questions returns what a call asks.
func Questions(call transcript.Call) []Question { return inputOf(call).Questions }

func (q Question) labels() []string {
	var labels []string
	for _, option := range q.Options {
		labels = append(labels, option.Label)
	}
	return labels
}

// IsShown reports whether the dialog has the question, with its options.
func (q Question) IsShown(dialog *layout.Dialog) bool {
	labels := q.labels()
	hasOptions := len(dialog.Options) >= len(labels) && slices.EqualFunc(dialog.Options[:len(labels)], labels, same)
	return hasOptions && strings.Contains(letters(dialog.Text), letters(q.Text))
}

// isReview reports whether the dialog lists the answers, which is its last step if there are several.
func isReview(dialog *layout.Dialog) bool {
	return len(dialog.Options) > 0 && dialog.Options[0] == submitAnswers
}

// An Answer is the label of an option, or a free text.
type Answer struct {
	Text   string
	IsFree bool
}

// Distribute gives each question its answers, which come in the order of the questions. One that takes
// several has the labels that follow while it offers them, and then a free text if no later question needs that.
func Distribute(questions []Question, answers []Answer) ([][]Answer, error) {
	var all [][]Answer
	for i, q := range questions {
		if len(answers) == 0 {
			return nil, fmt.Errorf("there is no answer for %q, which offers %q", q.Text, q.labels())
		}
		if !answers[0].IsFree && !slices.Contains(q.labels(), answers[0].Text) {
			return nil, fmt.Errorf("%q is not offered for %q, which offers %q", answers[0].Text, q.Text, q.labels())
		}
		later := questions[i+1:]
		laterTakeMore := slices.ContainsFunc(later, func(q Question) bool { return q.TakesSeveral })
		count := 1
		for count < len(answers)-len(later) && q.alsoTakes(answers[:count], answers[count]) {
			if next := answers[count]; laterTakeMore && later[0].takes(next) {
				return nil, fmt.Errorf("%q could be for %q or for %q", next.Text, q.Text, later[0].Text)
			}
			count++
		}
		all = append(all, answers[:count])
		answers = answers[count:]
	}
	if len(answers) > 0 {
		return nil, fmt.Errorf("%q is left over: it is not offered, or its question takes only one answer", answers[0].Text)
	}
	return all, nil
}

func (q Question) takes(answer Answer) bool {
	return answer.IsFree || slices.Contains(q.labels(), answer.Text)
}

// alsoTakes reports whether the question takes another answer after those that it has.
func (q Question) alsoTakes(has []Answer, next Answer) bool {
	isRepeat := slices.ContainsFunc(has, func(a Answer) bool { return a == next || a.IsFree && next.IsFree })
	return q.TakesSeveral && q.takes(next) && !isRepeat
}

// CheckRecorded fails unless the result of the call has just those answers, as far as it can be read:
//
//	"toolUseResult":{"answers":{"Pick extras.":"Logs, Cache"}}
func CheckRecorded(call transcript.Call, given [][]Answer) error {
	var result struct {
		Answers map[string]string `json:"answers"`
	}
	if json.Unmarshal(call.Result, &result) != nil || result.Answers == nil {
		return nil
	}
	for i, q := range Questions(call) {
		var texts []string
		for _, answer := range given[i] {
			texts = append(texts, answer.Text)
		}
		if recorded := result.Answers[q.Text]; !joins(recorded, texts) {
			return fmt.Errorf("for %q, Claude has had the answer %q, and not %q", q.Text, recorded, texts)
		}
	}
	return nil
}

// joins reports whether recorded is the texts in any order, with only commas and quotes beside them.
func joins(recorded string, texts []string) bool {
	unquoted := func(text string) string { return strings.ReplaceAll(transcript.Visible(text), `"`, "") }
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	rest := unquoted(recorded)
	for _, text := range slices.SortedFunc(slices.Values(texts), longestFirst) {
		before, after, found := strings.Cut(rest, unquoted(text))
		if !found {
			return false
		}
		rest = before + after
	}
	return strings.Trim(rest, ",") == ""
}
