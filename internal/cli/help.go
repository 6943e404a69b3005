package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// helpPrinter returns the function that prints the tool's help: a short form for -h, and everything for --help.
func (t Tool) helpPrinter(args []string) kong.HelpPrinter {
	return func(options kong.HelpOptions, parsed *kong.Context) error {
		isShortened := false
		if !slices.Contains(args, "--help") {
			options.NoExpandSubcommands = true
			isShortened = t.hideUncommonFlags(parsed.Flags())
		}
		if t.Usage != "" {
			options.NoAppSummary = true
			if _, err := fmt.Fprintln(parsed.Stdout, "Usage:", t.Name, t.Usage); err != nil {
				return err
			}
		}
		if err := kong.DefaultHelpPrinter(options, parsed); err != nil {
			return err
		}
		footer := "\nExamples:\n" + strings.Trim(t.Examples, "\n") + "\n"
		if isShortened {
			footer += "\nThese are the common options. --help lists them all.\n"
		}
		_, err := fmt.Fprint(parsed.Stdout, footer)
		return err
	}
}

// hideUncommonFlags hides the flags in groups, except the common ones, which it
// takes out of their groups. It reports whether it has hidden any.
func (t Tool) hideUncommonFlags(flags []*kong.Flag) (hasHidden bool) {
	for _, flag := range flags {
		if flag.Group != nil && !slices.Contains(t.CommonFlags, flag.Name) {
			flag.Hidden, hasHidden = true, true
		}
		flag.Group = nil
	}
	return hasHidden
}
