package action

import (
	"fmt"
	"strings"
	"testing"
)

// planOf takes flags written as "name text|name text".
func planOf(flags string) (plan Plan, err error) {
	for flag := range strings.SplitSeq(flags, "|") {
		name, text, _ := strings.Cut(flag, " ")
		if err := plan.Add(name, text); err != nil {
			return plan, err
		}
	}
	return plan, plan.Check()
}

func TestPlanKeepsRulesApartFromSteps(t *testing.T) {
	plan, err := planOf(`wait a|on b.|do line yes|do key Up|line c|fail-on-regex d+|until e|on-regex f|do send "\t"`)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(plan.Steps, plan.Until)
	for _, rule := range plan.Rules {
		got += fmt.Sprintln(rule.On, rule.Fails(), rule.Steps)
	}
	got += fmt.Sprintln(plan.All())
	const want = `[--wait "a" --line "c"] --until "e"
--on "b." false [--line "yes" --key "Up"]
--fail-on-regex "d+" true []
--on-regex "f" false [--send "\t"]
[--wait "a" --line "c" --line "yes" --key "Up" --send "\t"]
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestPlanRefuses(t *testing.T) {
	for flags, want := range map[string]string{
		"do line y":                       `--do "line y" needs an --on just before it`,
		"on a|do line y|wait b|do line n": `--do "line n" needs an --on just before it`,
		"fail-on a|do line y":             `--do "line y" needs an --on just before it`,
		"on a":                            `--on "a" needs a --do after it`,
		"on a|on b|do line y":             `--on "a" needs a --do after it`,
		"on a|do yes":                     `--do: "yes" is not a step`,
		"on a|do key Entr":                `--do: --key "Entr": unknown key`,
		"on a|do on b":                    `--do: `,
		"on a|do until b":                 `--do: `,
		"on-regex (":                      `--on-regex "(": bad regular expression`,
		"fail-on-regex a*":                `--fail-on-regex "a*": the pattern matches empty text`,
		"until a|until-stable 1s":         `--until "a" and --until-stable "1s" both end the run`,
	} {
		if _, err := planOf(flags); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", flags, err, want)
		}
	}
}
