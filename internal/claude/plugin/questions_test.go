package plugin

import (
	"fmt"
	"strings"
	"testing"
)

func TestDistribute(t *testing.T) {
	question := func(takesSeveral bool, labels string) Question {
		q := Question{Text: labels, TakesSeveral: takesSeveral}
		for label := range strings.FieldsSeq(labels) {
			q.Options = append(q.Options, Option{Label: label})
		}
		return q
	}
	one, several := question(false, "a b"), question(true, "a b")
	for _, c := range []struct {
		questions     []Question
		answers, want string // a word in capitals is a free answer
	}{
		{[]Question{one}, "b", "[[b]]"},
		{[]Question{one}, "FREE", "[[FREE]]"},
		{[]Question{one}, "c", "is not offered"},
		{[]Question{one}, "a b", "fits no question"},
		{[]Question{one, one}, "a", "there is no answer"},
		{[]Question{one, one}, "a a", "[[a] [a]]"},
		{[]Question{several}, "b FREE a", "[[b FREE a]]"},
		{[]Question{several, one}, "a b", "[[a] [b]]"},
		{[]Question{several, one}, "a b FREE", "[[a b] [FREE]]"},
		{[]Question{several, question(true, "c d")}, "a b c d", "[[a b] [c d]]"},
		{[]Question{several, several}, "a b a", "could be for"},
	} {
		var answers []Answer
		for word := range strings.FieldsSeq(c.answers) {
			answers = append(answers, Answer{Text: word, IsFree: word == strings.ToUpper(word)})
		}
		all, err := distribute(c.questions, answers)
		got := strings.NewReplacer("{", "", " true}", "", " false}", "").Replace(fmt.Sprint(all, err))
		if !strings.Contains(got, c.want) {
			t.Errorf("%s for %v: got %s, want %s", c.answers, c.questions, got, c.want)
		}
	}
}
