package cmdline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// aliases maps the alternative name of a flag to its usual name.
var aliases = map[string]string{
	"-c": "--continue", "-r": "--resume", "-n": "--name", "-d": "--debug", "-w": "--worktree",
	"--allowed-tools": "--allowedTools", "--disallowed-tools": "--disallowedTools",
}

const (
	// aboutPermissions are the flags by which a caller says what Claude may do.
	aboutPermissions = `--allowedTools --disallowedTools --tools --permission-mode --dangerously-skip-permissions --settings`
	// granting are the flags that let Claude do more.
	granting = `--allowedTools --add-dir --permission-mode --dangerously-skip-permissions --settings --plugin-dir --plugin-url`
)

// LimitsPermissions reports whether the arguments say what Claude may do.
func LimitsPermissions(args []string) bool {
	return slices.ContainsFunc(strings.Fields(aboutPermissions), func(name string) bool { return Has(args, name) })
}

// Compare returns why a call's arguments conflict with the arguments that started a session, or nil. A call may
// omit flags, but a call that limits permissions must repeat each of the session's flags that grants more:
//
//	session                      call                   joins
//	--model opus --add-dir /x    --model=opus           yes
//	--model opus-4-1             --model opus-4         no
//	--allowedTools Read Bash     --allowedTools Read    no
//	--tools Bash --add-dir /x    --tools Bash           no
func Compare(call, session []string, limitsPermissions bool) error {
	wanted := valuesByFlag(call)
	has := valuesByFlag(session)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		values, isSet := has[name]
		if !isSet {
			return fmt.Errorf("the session has no %s", name)
		}
		if !slices.Equal(values, wanted[name]) {
			return fmt.Errorf("the session has %s %q", name, values)
		}
	}
	if !limitsPermissions {
		return nil
	}
	for name := range strings.FieldsSeq(granting) {
		grantsNothing := name == "--permission-mode" && !slices.Contains(GrantingModes(), NamedMode(session))
		if Has(session, name) && !Has(call, name) && !grantsNothing {
			return fmt.Errorf("the session also has %s", name)
		}
	}
	return nil
}

// valuesByFlag collects each flag's values, sorted if their order is irrelevant. The values of an unknown flag
// are the words up to the next flag.
func valuesByFlag(args []string) map[string][]string {
	all := map[string][]string{}
	unknown := ""
	for _, flag := range readFlags(args) {
		word := flag.words[0]
		switch {
		case flag.name != "":
			name := cmp.Or(aliases[flag.name], flag.name)
			all[name] = append(all[name], flag.values...)
			if takes, _ := arityOf(name); takes == several {
				slices.Sort(all[name])
			}
			unknown = ""
		case strings.HasPrefix(word, "-"):
			parts := strings.SplitN(word, "=", 2)
			unknown = parts[0]
			all[unknown] = append(all[unknown], parts[1:]...)
		case unknown != "":
			all[unknown] = append(all[unknown], word)
		}
	}
	return all
}
