package wire

import (
	"errors"
	"fmt"
	"strconv"

	"terminal-capture/internal/pty/action"
)

// Actions returns the steps that an OpAct asks for, in order.
func (r Request) Actions() ([]action.Action, error) {
	var all []action.Action
	if r.If != nil {
		all = append(all, r.If.action("if"))
	}
	for _, input := range r.Inputs {
		a, err := input.action()
		if err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	all = append(all, r.Steps...)
	if r.Wait != nil {
		a, err := r.Wait.Action()
		if err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	if len(all) == 0 {
		return nil, errors.New("there is no step to take")
	}
	return all, nil
}

func (t Text) action(name string) action.Action {
	if t.Regex {
		name += "-regex"
	}
	return action.New(name, t.Text)
}

// Action returns the wait as an action.
func (w *Wait) Action() (action.Action, error) {
	switch w.Goal {
	case Present:
		return w.action("wait"), nil
	case New:
		return w.action("expect"), nil
	case Gone:
		return w.action("wait-gone"), nil
	case Stable:
		return action.New("wait-stable", w.For.String()), nil
	case Exit:
		return action.New("wait-exit", ""), nil
	case Status:
		return action.New("wait-status", w.Text.Text), nil
	case Title:
		return action.New("wait-title", w.Text.Text), nil
	}
	return action.Action{}, Mismatchf("it cannot wait for %q", w.Goal)
}

func (in Input) action() (action.Action, error) {
	place := func(n *int) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(*n)
	}
	switch in.Kind {
	case Type:
		return action.Action{Name: "send", Text: in.Data}, nil
	case Paste, Line, Forward:
		return action.Action{Name: string(in.Kind), Text: in.Data}, nil
	case Key:
		return action.New("key", in.Name), nil
	case Click:
		return action.New("click", fmt.Sprintf("%s,%s,%s", place(in.Row), place(in.Col), in.Name)), nil
	case Scroll:
		return action.New("scroll", fmt.Sprintf("%s,1,%s,%s", in.Name, place(in.Row), place(in.Col))), nil
	}
	return action.Action{}, Mismatchf("it cannot send %q", in.Kind)
}
