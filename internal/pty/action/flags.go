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
		return ruleFlags
	case Ends:
		return append(slices.Clone(endTable), interactFlag)
	}
	return append(slices.Clone(stepTable), scriptFlag)
}

// Flags returns a pointer to a struct with kong's flags for the given groups. The struct is generated from
// the tables, so every tool has every action. FromFlags reads the parsed flags.
func Flags(groups ...string) reflect.Value {
	return reflect.New(reflect.StructOf(flagFields(groups)))
}

// ownFlags names the field in which WithFlags keeps a command's own flags.
const ownFlags = "Own"

// WithFlags is Flags for a subcommand, where kong cannot embed the generated struct. own points to the subcommand's own flags.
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

// planTag marks the flags that FromFlags reads.
const planTag = "plan"

func flagFields(groups []string) []reflect.StructField {
	var fields []reflect.StructField
	for _, group := range groups {
		for _, d := range flagsOf(group) {
			fields = append(fields, d.flagField("F"+strconv.Itoa(len(fields)), group))
		}
	}
	return fields
}

// flagField returns a struct field such as
//
//	F0 []string `plan:"" name:"send" group:"Steps" help:"..." sep:"none" placeholder:"TEXT"`
func (d definition) flagField(fieldName, group string) reflect.StructField {
	if group == Steps {
		group = d.heading()
	}
	help := strings.ReplaceAll(d.help, "$", "$$") // kong expands variables in it
	tag := fmt.Sprintf(`%s:"" name:%q group:%q help:%q`, planTag, d.name, group, help)
	fieldType := reflect.TypeFor[bool]()
	if d.argument != "" {
		fieldType = reflect.TypeFor[[]string]()
		tag += fmt.Sprintf(` sep:"none" placeholder:%q`, d.argument)
	}
	return reflect.StructField{Name: fieldName, Type: fieldType, Tag: reflect.StructTag(tag)}
}

// FromFlags returns the plan that those flags make, in the order in which they were given.
func FromFlags(parsed *kong.Context) (Plan, error) {
	var plan Plan
	// kong collects each flag's values in a separate slice. Only parsed.Path preserves the order between flags.
	used := map[string]int{}
	for _, part := range parsed.Path {
		flag := part.Flag
		if flag == nil || !flag.Tag.Has(planTag) {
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

// IsFlag reports whether an argument is the flag of a step or a rule, such as --line.
func IsFlag(arg string) bool {
	name, hasDashes := strings.CutPrefix(arg, "--")
	name, _, _ = strings.Cut(name, "=")
	return hasDashes && (isStep(name) || slices.ContainsFunc(ruleFlags, named(name)))
}
