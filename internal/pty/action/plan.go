package action

import (
	"errors"
	"fmt"
	"strings"

	"terminal-capture/internal/pty/match"
)

// A Plan is all that flags and scripts have asked for.
type Plan struct {
	Steps []Action
	Rules []Rule
	// Until, if set, ends the run once the steps are done.
	Until *Action
	// Interact hands the program to a person once the steps are done.
	Interact bool
	// ReadsStdin means that a step, or the script, is stdin.
	ReadsStdin bool

	inRule bool // the last flag or line was a part of a rule
}

// A Rule stands for the whole run. Each time its text appears anew, its steps are taken.
type Rule struct {
	// On is the flag that has given the text: on, fail-on, or one of their twins.
	On      Action
	Pattern match.Pattern
	Steps   []Action
}

// Fails reports whether the rule ends the run.
func (r Rule) Fails() bool { return strings.HasPrefix(r.On.Name, "fail-on") }

// Add takes the next flag.
func (p *Plan) Add(name, text string) error { return p.add(name, text, Parse) }

func (p *Plan) add(name, text string, parse func(name, text string) (Action, error)) error {
	wasInRule := p.inRule
	p.inRule = false
	switch name {
	case "interact":
		p.Interact = true
		return nil
	case "script":
		p.ReadsStdin = p.ReadsStdin || text == "-"
		return p.load(text)
	case "on", "on-regex", "fail-on", "fail-on-regex":
		return p.addRule(New(name, text))
	case "do":
		if !wasInRule {
			return fmt.Errorf("%v needs an --on just before it", New(name, text))
		}
		return p.addToRule(text)
	}
	a, err := parse(name, text)
	isEnd := strings.HasPrefix(name, "until")
	switch {
	case err != nil:
		return err
	case isEnd && p.Until != nil && p.Until.Name != name:
		return fmt.Errorf("%v and %v are two ways to end; give one of them", p.Until, a)
	case isEnd:
		p.Until = &a
	case !isFlag(name):
		return fmt.Errorf("%v: %w", a, ErrUnknown)
	default:
		p.Steps, p.ReadsStdin = append(p.Steps, a), p.ReadsStdin || a.Stdin
	}
	return nil
}

func isFlag(name string) bool {
	known, _ := lookUp(name)
	return known.help != ""
}

func (p *Plan) addRule(on Action) error {
	pattern, err := match.Compile(string(on.Text), strings.HasSuffix(on.Name, "-regex"))
	if err != nil {
		return fmt.Errorf("%v: %w", on, err)
	}
	if pattern.MatchesEmpty() {
		return fmt.Errorf("%v: it matches the empty text, and so everywhere", on)
	}
	rule := Rule{On: on, Pattern: pattern}
	p.Rules, p.inRule = append(p.Rules, rule), !rule.Fails()
	return nil
}

func (p *Plan) addToRule(line string) error {
	name, text, _, err := splitLine(strings.TrimLeft(line, " \t"))
	if err == nil && !isFlag(name) {
		err = fmt.Errorf("%q is not a step; write one as in a script, such as 'line yes'", name)
	}
	var a Action
	if err == nil {
		a, err = parseLiteral(name, text)
	}
	if err != nil {
		return fmt.Errorf("%v: %w", New("do", line), err)
	}
	rule := &p.Rules[len(p.Rules)-1]
	rule.Steps, p.inRule = append(rule.Steps, a), true
	return nil
}

// Check says what is wrong with the plan as a whole.
func (p *Plan) Check() error {
	errs := []error{CheckOrder(p.Steps)}
	for _, rule := range p.Rules {
		if !rule.Fails() && len(rule.Steps) == 0 {
			return fmt.Errorf("%v needs a --do after it", rule.On)
		}
		errs = append(errs, CheckOrder(rule.Steps))
	}
	return errors.Join(errs...)
}

// All returns every action of the plan, the rules' included.
func (p *Plan) All() (all []Action) {
	all = append(all, p.Steps...)
	for _, rule := range p.Rules {
		all = append(all, rule.Steps...)
	}
	return all
}
