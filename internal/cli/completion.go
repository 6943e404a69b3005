package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"
)

// WriteCompletion writes a static completion script from kong's model.
func WriteCompletion(w io.Writer, root *kong.Node, shell string) error {
	var script strings.Builder
	switch shell {
	case "bash":
		bashCompletion(&script, root)
	case "zsh":
		fmt.Fprintf(&script, "#compdef %s\n_%[1]s() {\n", root.Name)
		zshCompletion(&script, root)
		fmt.Fprintf(&script, "}\n"+zshEnd, root.Name)
	case "fish":
		fishCompletion(&script, root.Name, root)
	default:
		return Usagef("--completion must be bash, zsh or fish, not %q", shell)
	}
	_, err := io.WriteString(w, script.String())
	return err
}

func visibleFlags(node *kong.Node) (flags []*kong.Flag) {
	for _, group := range node.AllFlags(true) {
		flags = append(flags, group...)
	}
	return flags
}

func visibleCommands(node *kong.Node) (commands []*kong.Node, names []string) {
	for _, child := range node.Children {
		if !child.Hidden {
			commands = append(commands, child)
			names = append(names, child.Name)
		}
	}
	return commands, names
}

func choices(flag *kong.Flag) string { return strings.ReplaceAll(flag.Enum, ",", " ") }

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// bashCompletion writes a function that finds the path of the subcommand, such as "ptyctl/daemon", and chooses
// completions by that path and the previous word.
func bashCompletion(w *strings.Builder, root *kong.Node) {
	var paths []string
	var cases strings.Builder
	var visit func(node *kong.Node, path string)
	visit = func(node *kong.Node, path string) {
		commands, names := visibleCommands(node)
		var flags []string
		for _, flag := range visibleFlags(node) {
			flags = append(flags, "--"+flag.Name)
			if flag.Enum != "" {
				fmt.Fprintf(&cases, "\t%s) words=%s ;;\n", quoted(path+":--"+flag.Name), quoted(choices(flag)))
			}
		}
		fmt.Fprintf(&cases, "\t%s*) words=%s; [[ $2 == -* ]] && words=%s ;;\n",
			quoted(path+":"), quoted(strings.Join(names, " ")), quoted(strings.Join(flags, " ")))
		paths = append(paths, path)
		for _, command := range commands {
			visit(command, path+"/"+command.Name)
		}
	}
	visit(root, root.Name)
	fmt.Fprintf(w, `_%[1]s() {
	local path=%[1]s word words=
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		case $path/$word in %[2]s) path=$path/$word ;; esac
	done
	case $path:$3 in
%[3]s	esac
	COMPREPLY=($(compgen -W "$words" -- "$2"))
}
complete -o default -F _%[1]s %[1]s
`, root.Name, strings.Join(paths, "|"), cases.String())
}

// zshEnd runs the completion function if the script was loaded from fpath, and registers the function if the script was sourced.
const zshEnd = `if [[ $funcstack[1] == _%[1]s ]]; then _%[1]s "$@"; else compdef _%[1]s %[1]s; fi
`

func zshCompletion(w *strings.Builder, node *kong.Node) {
	commands, names := visibleCommands(node)
	w.WriteString("local line state\n_arguments -S")
	for _, flag := range visibleFlags(node) {
		spec := "[" + strings.NewReplacer("[", `\[`, "]", `\]`).Replace(flag.Help) + "]"
		switch {
		case flag.Enum != "":
			spec += ":value:(" + choices(flag) + ")"
		case !flag.IsBool():
			spec += ":value:_files"
		}
		w.WriteString(" \\\n\t" + quoted("*--"+flag.Name+spec))
		if flag.Short != 0 {
			w.WriteString(" " + quoted("*-"+string(flag.Short)+spec))
		}
	}
	if len(commands) == 0 {
		w.WriteString(" '*:file:_files'\n")
		return
	}
	fmt.Fprintf(w, " '1:command:(%s)' '*::argument:->rest'\n", strings.Join(names, " "))
	w.WriteString("[[ $state == rest ]] && case $line[1] in\n")
	for _, command := range commands {
		fmt.Fprintf(w, "%s) () {\n", command.Name)
		zshCompletion(w, command)
		w.WriteString("} ;;\n")
	}
	w.WriteString("esac\n")
}

func fishCompletion(w *strings.Builder, tool string, node *kong.Node) {
	commands, names := visibleCommands(node)
	inside := "true"
	if node.Parent != nil {
		inside = "__fish_seen_subcommand_from " + node.Name
	}
	for _, flag := range node.Flags {
		if flag.Hidden {
			continue
		}
		fmt.Fprintf(w, "complete -c %s -n %s -l %s -d %s", tool, quoted(inside), flag.Name, quoted(flag.Help))
		switch {
		case flag.Enum != "":
			w.WriteString(" -x -a " + quoted(choices(flag)))
		case !flag.IsBool():
			w.WriteString(" -r")
		}
		w.WriteString("\n")
	}
	choosing := inside + "; and not __fish_seen_subcommand_from " + strings.Join(names, " ")
	for _, command := range commands {
		fmt.Fprintf(w, "complete -c %s -f -n %s -a %s -d %s\n", tool, quoted(choosing), command.Name, quoted(command.Help))
		fishCompletion(w, tool, command)
	}
}
