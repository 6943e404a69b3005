package action

import (
	"fmt"
	"slices"
	"strings"

	"terminal-capture/internal/format/golden"
	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/match"
	"terminal-capture/internal/vt/screen"
)

// This file has what a script may set besides its steps: variables, masks and the starting size.

// addSetting handles an env, ignore or ignore-where line, which is equivalent to the option of that name.
func (p *Plan) addSetting(line scriptLine) (err error) {
	p.inRule = false
	switch line.name {
	case "env":
		p.Env = append(p.Env, line.text)
		if name, _, hasValue := strings.Cut(line.text, "="); !hasValue || name == "" {
			err = fmt.Errorf("env %q is not NAME=VALUE", line.text)
		}
	case "ignore":
		p.Ignore = append(p.Ignore, line.text)
		_, err = ParseMasks([]string{line.text}, nil)
	default:
		p.IgnoreWhere = append(p.IgnoreWhere, line.text)
		_, err = ParseMasks(nil, []string{line.text})
	}
	return err
}

// ParseMasks reads the values of --ignore and --ignore-where.
func ParseMasks(ignore, ignoreWhere []string) (masks golden.Masks, err error) {
	if masks.Text, err = match.CompileAll(ignore); err != nil {
		return masks, fmt.Errorf("--ignore: %w", err)
	}
	masks.Cells = make([]screen.Selector, len(ignoreWhere))
	for i, text := range ignoreWhere {
		if err := masks.Cells[i].UnmarshalText([]byte(text)); err != nil {
			return masks, fmt.Errorf("--ignore-where: %w", err)
		}
		if masks.Cells[i].HasStyles() {
			return masks, fmt.Errorf("--ignore-where %q would hide any text in that style; use only row and col", text)
		}
	}
	return masks, nil
}

// Configure applies a script's variables and starting size to spec. If the first step is a script's resize, it
// becomes the starting size and is removed from the steps. Configure fails if a selector lies off the screen.
func (p *Plan) Configure(spec *child.Spec, masks golden.Masks) error {
	spec.Env = slices.Concat(p.Env, spec.Env)
	if len(p.Steps) > 0 && p.Steps[0].Has(Resizes) && p.Steps[0].Origin != "" && !p.Interact {
		spec.Size, _ = parseSize(string(p.Steps[0].Text)) // the steps have been checked
		p.Steps = p.Steps[1:]
	}
	return p.CheckSelectors(spec.Size, masks)
}

// CheckSelectors fails if a selector of a step or of a mask lies off the screen. size is the screen's starting size.
func (p *Plan) CheckSelectors(size screen.Size, masks golden.Masks) error {
	largest := size
	for _, a := range p.Steps {
		if a.Has(Resizes) {
			size, _ = parseSize(string(a.Text))
			largest = screen.Size{Rows: max(largest.Rows, size.Rows), Cols: max(largest.Cols, size.Cols)}
		}
		if err := checkSelector(a, size); err != nil {
			return err
		}
	}
	for _, rule := range p.Rules {
		for _, a := range rule.Steps {
			if err := checkSelector(a, largest); err != nil {
				return err
			}
		}
	}
	for _, selector := range masks.Cells {
		if err := selector.Check(largest); err != nil {
			return fmt.Errorf("--ignore-where: %w", err)
		}
	}
	return nil
}

// checkSelector fails if the step is a selector that lies off a screen of that size.
func checkSelector(a Action, size screen.Size) error {
	var selector screen.Selector
	isSelector := a.Has(Selects) && selector.UnmarshalText(a.Text) == nil
	if err := selector.Check(size); isSelector && err != nil {
		return fmt.Errorf("%v%s: %w", a, a.At(), err)
	}
	return nil
}
