package action

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/match"
)

// A Plan is everything that the flags and scripts request.
type Plan struct {
	Steps []Action
	Rules []Rule
	// Until, if set, ends the run once the steps are done.
	Until *Action
	// Interact hands the program to a person once the steps are done.
	Interact bool
	// Env, Ignore and IgnoreWhere are the values of the script lines with those names.
	Env, Ignore, IgnoreWhere []string
	// ReadsStdin means that a step or a script reads stdin.
	ReadsStdin bool

	scripts []string // the paths of the scripts that were loaded
	origin  string   // FILE:LINE of the script line being parsed
	inRule  bool     // the last flag or line was an --on or a --do, so a --do may follow
}

// A Rule runs its steps each time its text is printed, throughout the run. Like an Action, it is plain data.
type Rule struct {
	// On is the flag that gave the text: on, once or fail-on, with or without -regex.
	On    Action
	Steps []Action
}

// Fails reports whether the rule ends the run.
func (r Rule) Fails() bool { return r.has(failsRun) }

func (r Rule) has(trait Trait) bool {
	at := slices.IndexFunc(ruleFlags, named(r.On.Name))
	return at >= 0 && ruleFlags[at].traits&trait != 0
}

// Matches reports whether the rule's text matches line, with and without case sensitivity.
func (r Rule) Matches(line string) (exactly, ignoringCase bool) {
	expr := string(r.On.Text)
	if !r.has(takesRegexp) {
		expr = regexp.QuoteMeta(strings.TrimSpace(expr))
	}
	exactly, _ = regexp.MatchString(expr, line) // Trigger has reported a bad expression
	ignoringCase, _ = regexp.MatchString("(?i)"+expr, line)
	return exactly, ignoringCase
}

// FiresOnce reports whether the rule fires only the first time.
func (r Rule) FiresOnce() bool { return r.has(firesOnce) }

// Trigger returns the pattern that the terminal must watch for.
func (r Rule) Trigger() (live.Trigger, error) {
	pattern, err := match.Compile(string(r.On.Text), r.has(takesRegexp))
	if err != nil {
		return live.Trigger{}, fmt.Errorf("%v: %w", r.On, err)
	}
	if pattern.MatchesEmpty() {
		return live.Trigger{}, fmt.Errorf("%v: the pattern matches empty text, so it would always match", r.On)
	}
	return live.Trigger{Pattern: pattern, Fatal: r.Fails(), Once: r.has(firesOnce)}, nil
}

// Add adds the next flag to the plan.
func (p *Plan) Add(name, text string) error { return p.add(name, text, Parse) }

// add adds a flag or a script line. parse is Parse or parseLiteral.
func (p *Plan) add(name, text string, parse func(name, text string) (Action, error)) error {
	wasInRule := p.inRule
	p.inRule = false
	switch name {
	case "interact":
		p.Interact = true
		return nil
	case "script":
		return p.loadScript(text)
	case "on", "on-regex", "once", "once-regex", "fail-on", "fail-on-regex":
		return p.addRule(Action{Name: name, Text: []byte(text), Origin: p.origin})
	case "do":
		if !wasInRule {
			return fmt.Errorf("%v needs an --on just before it", New(name, text))
		}
		return p.addToRule(text)
	}
	a, err := parse(name, text)
	if err != nil {
		return err
	}
	a.Origin = p.origin
	if isEnd(name) {
		return p.setUntil(a)
	}
	return p.addStep(a)
}

func (p *Plan) addStep(a Action) error {
	if !isStep(a.Name) {
		return fmt.Errorf("%v: %w", a, ErrUnknown)
	}
	p.Steps = append(p.Steps, a)
	if a.Stdin {
		p.ReadsStdin = true
	}
	return nil
}

// setUntil keeps the last value of a repeated ending flag, and refuses two different ending flags.
func (p *Plan) setUntil(a Action) error {
	if p.Until != nil && p.Until.Name != a.Name {
		return fmt.Errorf("%v and %v both end the run; give only one of them", p.Until, a)
	}
	p.Until = &a
	return nil
}

func (p *Plan) addRule(on Action) error {
	rule := Rule{On: on}
	if _, err := rule.Trigger(); err != nil {
		return err
	}
	p.Rules = append(p.Rules, rule)
	p.inRule = !rule.Fails()
	return nil
}

// addToRule adds the step of a --do to the last rule.
func (p *Plan) addToRule(line string) error {
	a, err := parseRuleStep(line)
	if err != nil {
		return fmt.Errorf("--do: %w", err)
	}
	a.Origin = p.origin
	rule := &p.Rules[len(p.Rules)-1]
	rule.Steps = append(rule.Steps, a)
	p.inRule = true
	return nil
}

func parseRuleStep(text string) (Action, error) {
	line, err := parseScriptLine(strings.TrimLeft(text, " \t"))
	if err != nil {
		return Action{}, err
	}
	if !isStep(line.name) {
		return Action{}, fmt.Errorf("%q is not a step; write the step as in a script, such as 'line yes'", line.name)
	}
	return parseLiteral(line.name, line.text)
}

// Check validates the plan as a whole.
func (p *Plan) Check() error {
	withEnd := p.Steps
	if p.Until != nil {
		withEnd = append(slices.Clone(p.Steps), *p.Until)
	}
	errs := []error{checkGuards(p.Steps), checkSelectors(withEnd)}
	for _, rule := range p.Rules {
		if !rule.Fails() && len(rule.Steps) == 0 {
			return fmt.Errorf("%v needs a --do after it", rule.On)
		}
		errs = append(errs, checkGuards(rule.Steps), checkSelectors(rule.Steps))
	}
	return errors.Join(errs...)
}

// checkGuards refuses a list of actions in which a guard has no input after it.
func checkGuards(all []Action) error {
	for i, a := range all {
		next := slices.IndexFunc(all[i+1:], func(later Action) bool { return !later.Has(Selects) })
		isBeforeInput := next >= 0 && all[i+1+next].IsInput()
		if a.role() == roleGuard && !isBeforeInput {
			return fmt.Errorf("%v must come just before a step that sends input", a)
		}
	}
	return nil
}

// checkSelectors refuses a list of actions in which a --where would apply to nothing.
func checkSelectors(all []Action) error {
	var unused *Action
	for _, a := range all {
		switch {
		case a.Has(Selects) && unused != nil:
			return fmt.Errorf("%v and %v are for the same step; join them with a comma", unused, a)
		case a.Has(Selects):
			unused = &a
		case a.Has(LooksForText):
			unused = nil
		}
	}
	if unused != nil {
		return fmt.Errorf("%v needs a later step that looks for text, such as --wait or --check", unused)
	}
	return nil
}

// Has reports whether the plan or one of its rules has a step with that trait.
func (p *Plan) Has(trait Trait) bool {
	return slices.ContainsFunc(p.All(), func(a Action) bool { return a.Has(trait) })
}

// CheckOutputs refuses an output file that is also an input of the run: stdin, a file in the program's arguments, a script, or a file to paste.
// outputs has a path for each option, or "". The plan's own screenshots are checked too.
func (p *Plan) CheckOutputs(args []string, outputs map[string]string) error {
	inputs := append([]string{"/dev/stdin"}, p.scripts...)
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && info.Size() > 0 {
			inputs = append(inputs, arg)
		}
	}
	var goldens []string // a screenshot may write a golden file for a later step
	var errs []error
	refuse := func(option, path string, inputs []string) {
		if path != "" && slices.ContainsFunc(inputs, func(input string) bool { return cli.IsSameFile(input, path) }) {
			errs = append(errs, fmt.Errorf("%s %s would overwrite an input of this run; name another file", option, path))
		}
	}
	for _, a := range p.All() {
		switch {
		case a.Has(readsFile) && a.Has(WholeScreen):
			goldens = append(goldens, string(a.Text))
		case a.Has(readsFile):
			inputs = append(inputs, string(a.Text))
		}
	}
	for _, a := range p.All() {
		if a.Has(WholeScreen) && !a.Has(readsFile) {
			refuse("--"+a.Name, string(a.Text), inputs)
		}
	}
	for _, option := range slices.Sorted(maps.Keys(outputs)) {
		refuse(option, outputs[option], slices.Concat(inputs, goldens))
	}
	return cmp.Or(errs...)
}

// AnswersQuestions reports whether the plan has a secret, or a rule with steps.
func (p *Plan) AnswersQuestions() bool {
	return p.Has(Secret) || slices.ContainsFunc(p.Rules, func(r Rule) bool { return !r.Fails() })
}

// All returns every step of the plan, the rules' included.
func (p *Plan) All() []Action {
	all := slices.Clone(p.Steps)
	for _, rule := range p.Rules {
		all = append(all, rule.Steps...)
	}
	return all
}
