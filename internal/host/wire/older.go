package wire

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"terminal-capture/internal/pty/action"
	"terminal-capture/internal/vt/screen"
)

// This file is frozen. It has the form of an OpAct in the releases 7d6ae2b, which has no Steps, and
// fbcad42, which has no Waits. Only a command or a host of those needs it, and a new step never does.

// Older has the fields of that form: check If, send Inputs, take any Steps, and then Wait.
type Older struct {
	Inputs []Input `json:"inputs,omitempty"`
	If     *Text   `json:"if,omitempty"`
	Wait   *Wait   `json:"wait,omitempty"`
}

// An InputKind says how an Input is sent.
type InputKind string

// The kinds of input.
const (
	Type    InputKind = "type"
	Paste   InputKind = "paste"
	Line    InputKind = "line"
	Forward InputKind = "forward"
	Key     InputKind = "key"    // Name is a key's
	Click   InputKind = "click"  // Name is left, middle or right
	Scroll  InputKind = "scroll" // Name is up, down, left or right
)

// An Input is text, a key or a mouse event.
type Input struct {
	Kind InputKind `json:"kind"`
	Data []byte    `json:"data,omitempty"`
	Name string    `json:"name,omitempty"`
	Row  *int      `json:"row,omitempty"` // by default, the middle one
	Col  *int      `json:"col,omitempty"`
}

// A Text is something to look for.
type Text struct {
	Text  string `json:"text"`
	Regex bool   `json:"regex,omitempty"`
}

// A Goal is what a Wait waits for.
type Goal string

// The goals.
const (
	Present Goal = "present"
	New     Goal = "new"
	Gone    Goal = "gone"
	Stable  Goal = "stable"
	Exit    Goal = "exit"
	Status  Goal = "status" // Text is a list of states
	Title   Goal = "title"  // Text is a regular expression
)

// A Wait is a condition.
type Wait struct {
	Goal Goal `json:"goal"`
	Text
	For    time.Duration `json:"for,omitempty"`
	Ignore []string      `json:"ignore,omitempty"`
}

// FromOlder returns an OpAct of an older command with steps alone. It leaves any other as it is.
func (r Request) FromOlder() (Request, error) {
	older := r.Older
	r.Older = Older{}
	var first []action.Action
	if older.If != nil {
		first = append(first, older.If.action("if"))
	}
	for _, input := range older.Inputs {
		a, err := input.action()
		if err != nil {
			return r, err
		}
		first = append(first, a)
	}
	r.Steps = slices.Concat(first, r.Steps)
	if older.Wait == nil {
		return r, nil
	}
	wait, err := older.Wait.action()
	r.Steps = append(r.Steps, wait)
	r.Ignore = slices.Concat(r.Ignore, older.Wait.Ignore)
	r.Waits = true
	r.Show = r.Show || len(older.Inputs) > 0
	return r, err
}

func (t Text) action(name string) action.Action {
	if t.Regex {
		name += "-regex"
	}
	return action.New(name, t.Text)
}

func (w *Wait) action() (action.Action, error) {
	switch w.Goal {
	case Present:
		return w.Text.action("wait"), nil
	case New:
		return w.Text.action("expect"), nil
	case Gone:
		return w.Text.action("wait-gone"), nil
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

// ToOlder returns an OpAct in the oldest form that can say it, for a host that has refused it. isOther is false if it has that form.
func (r Request) ToOlder() (older Request, isOther bool) {
	if r.Op != OpAct || len(r.Steps) == 0 || r.SharesTimeout() {
		return r, false
	}
	if size, isResize := sizeOf(r.Steps[0]); isResize && len(r.Steps) == 1 {
		return Request{Op: OpResize, Size: size}, true
	}
	older = r
	if r.Waits {
		last := len(r.Steps) - 1
		older.Wait = waitOf(r.Steps[last], r.Ignore)
		older.Steps = r.Steps[:last]
		older.Waits = false
		older.Ignore = nil
	}
	steps := older.Steps
	var guard *Text
	if len(steps) > 0 && strings.TrimSuffix(steps[0].Name, "-regex") == "if" {
		guard = new(textOf(steps[0]))
		steps = steps[1:]
	}
	var inputs []Input
	for _, step := range steps {
		more := inputsOf(step)
		if more == nil { // only Steps can say it
			return older, r.Waits
		}
		inputs = append(inputs, more...)
	}
	older.If = guard
	older.Inputs = inputs
	older.Steps = nil
	older.Show = false
	return older, true
}

// MendOlder makes an older host's response to a request as a newer one's would be. It leaves that as it is.
func (r *Response) MendOlder(request Request) {
	if r.Error != nil && !request.SharesTimeout() && r.Step > 0 && r.Step <= len(request.Steps) {
		r.Error.Message = strings.TrimPrefix(r.Error.Message, fmt.Sprintf("step %d (%v): ", r.Step, request.Steps[r.Step-1]))
	}
	if r.Match == nil || r.Groups != nil {
		return
	}
	for _, step := range slices.Backward(request.Steps) {
		if !step.IsWait() {
			continue
		}
		hasGroups := slices.Contains([]string{"wait-regex", "expect-regex", "wait-title"}, step.Name)
		if re, err := regexp.Compile("(?m)" + string(step.Text)); hasGroups && err == nil && re.MatchString(*r.Match) {
			r.Groups = re.FindStringSubmatch(*r.Match)[1:]
		}
		return
	}
}

func sizeOf(step action.Action) (size screen.Size, isResize bool) {
	_, err := fmt.Sscanf(string(step.Text), "%dx%d", &size.Rows, &size.Cols)
	return size, step.Name == "resize" && err == nil
}

func textOf(step action.Action) Text {
	return Text{Text: string(step.Text), Regex: strings.HasSuffix(step.Name, "-regex")}
}

// waitOf gives a wait of a later release its own name as its goal, which an older host refuses.
func waitOf(step action.Action, ignore []string) *Wait {
	goals := map[string]Goal{
		"wait": Present, "expect": New, "wait-gone": Gone,
		"wait-stable": Stable, "wait-exit": Exit, "wait-status": Status, "wait-title": Title,
	}
	goal := cmp.Or(goals[strings.TrimSuffix(step.Name, "-regex")], Goal(step.Name))
	if goal != Stable {
		return &Wait{Goal: goal, Text: textOf(step)}
	}
	length, _ := time.ParseDuration(string(step.Text)) // the step has been checked
	return &Wait{Goal: Stable, For: length, Ignore: ignore}
}

// inputsOf returns nil for a step that is none of the older inputs.
func inputsOf(step action.Action) []Input {
	fields := strings.Split(string(step.Text), ",")
	number := func(field string) *int {
		if n, err := strconv.Atoi(field); err == nil {
			return &n
		}
		return nil
	}
	switch {
	case step.Name == "send":
		return []Input{{Kind: Type, Data: step.Text}}
	case step.Name == "paste", step.Name == "line", step.Name == "forward":
		return []Input{{Kind: InputKind(step.Name), Data: step.Text}}
	case step.Name == "key":
		return []Input{{Kind: Key, Name: string(step.Text)}}
	case step.Name == "click" && len(fields) == 3: // ROW,COL,BUTTON
		return []Input{{Kind: Click, Name: fields[2], Row: number(fields[0]), Col: number(fields[1])}}
	case step.Name == "scroll" && len(fields) == 4 && number(fields[1]) != nil: // DIRECTION,AMOUNT,ROW,COL
		turn := Input{Kind: Scroll, Name: fields[0], Row: number(fields[2]), Col: number(fields[3])}
		return slices.Repeat([]Input{turn}, *number(fields[1]))
	}
	return nil
}
