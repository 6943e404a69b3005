package action

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
)

// The groups of flags that make a plan, as the help titles them.
const (
	Steps = "Steps"
	Rules = "Rules"
	Ends  = "Ending"
)

func flagsOf(group string) []definition {
	switch group {
	case Rules:
		return []definition{
			{name: "on", argument: "TEXT", help: "Each time TEXT appears anew, take the --do steps that follow."},
			{name: "on-regex", argument: "RE", help: "The same for a regular expression."},
			{name: "do", argument: "STEP", help: "A step of that rule, written as in a script: 'line yes'."},
			{name: "fail-on", argument: "TEXT", help: "When TEXT appears, end with status 1."},
			{name: "fail-on-regex", argument: "RE", help: "The same for a regular expression."},
		}
	case Ends:
		return []definition{
			{name: "until", argument: "TEXT", help: "End as soon as TEXT is on the screen, once the steps are done."},
			{name: "until-regex", argument: "RE", help: "The same for a regular expression."},
			{name: "until-stable", argument: "D", help: "End once the steps are done, and the screen's text has not changed for D."},
			{name: "interact", help: "Once the steps are done, hand the program to the person at the terminal."},
		}
	}
	steps := slices.DeleteFunc(slices.Clone(table), func(d definition) bool { return d.help == "" })
	return append(steps, definition{name: "script", argument: "FILE", help: "Take steps from a file, one a line. - is stdin."})
}

// Flags returns a pointer to a struct with kong's flags for some groups. It is
// made from the table, so that no front can lack an action. FromFlags reads them.
func Flags(groups ...string) reflect.Value { return reflect.New(reflect.StructOf(flagFields(groups))) }

// ownFlags names the field in which WithFlags keeps a command's own.
const ownFlags = "Own"

// WithFlags is Flags for a subcommand, into which kong cannot embed them. own is a pointer to its struct of flags.
func WithFlags[Command any](own Command, groups ...string) reflect.Value {
	field := reflect.StructField{Name: ownFlags, Type: reflect.TypeOf(own).Elem(), Tag: `embed:""`}
	return reflect.New(reflect.StructOf(append(flagFields(groups), field)))
}

// Own returns a pointer to a parsed subcommand's own flags, whether or not WithFlags has added to them.
func Own(command reflect.Value) reflect.Value {
	if own := command.FieldByName(ownFlags); own.IsValid() {
		return own.Addr()
	}
	return command.Addr()
}

func flagFields(groups []string) (fields []reflect.StructField) {
	for _, group := range groups {
		for _, d := range flagsOf(group) {
			field := reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: reflect.TypeFor[[]string]()}
			details := fmt.Sprintf(`sep:"none" placeholder:%q`, d.argument)
			if d.argument == "" {
				field.Type, details = reflect.TypeFor[bool](), ""
			}
			help := strings.ReplaceAll(d.help, "$", "$$")
			field.Tag = reflect.StructTag(fmt.Sprintf(`plan:"" name:%q group:%q help:%q %s`, d.name, group, help, details))
			fields = append(fields, field)
		}
	}
	return fields
}

// FromFlags returns the plan that those flags make, in the order in which they were given.
func FromFlags(parsed *kong.Context) (plan Plan, err error) {
	used := map[string]int{}
	for _, part := range parsed.Path {
		flag := part.Flag
		if flag == nil || !flag.Tag.Has("plan") {
			continue
		}
		text := ""
		if !flag.IsBool() {
			text = flag.Target.Index(used[flag.Name]).String()
		}
		used[flag.Name]++
		if err := plan.Add(flag.Name, text); err != nil {
			return plan, err
		}
	}
	return plan, plan.Check()
}
