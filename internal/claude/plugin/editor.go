package plugin

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
)

const editorPath = "plugin/bin/claude-pipe-editor"

// Editor returns the value of $VISUAL that makes the plugin's script Claude Code's external editor, and all the variables to set.
func (p Plugin) Editor() (visual string, env []string) {
	script := p.path(editorPath)
	visual = "sh " + script // unlike a bare path, this works on a noexec file system
	// Some releases split $VISUAL at spaces and others pass it to a shell, so no quoting works on all of them.
	if !regexp.MustCompile(`^[\w./-]+$`).MatchString(script) {
		visual = filepath.Base(script)
		env = []string{"PATH=" + os.Getenv("PATH") + ":" + filepath.Dir(script)}
	}
	// When Claude runs claude-pipe, $VISUAL is already such a script.
	users, isNested := os.LookupEnv("CLAUDE_PIPE_VISUAL")
	if !isNested {
		users = os.Getenv("VISUAL")
	}
	return visual, append(env, "VISUAL="+visual, "CLAUDE_PIPE_VISUAL="+users)
}

// OfferInput prepares the text that the editor puts in the input box when it next runs.
func (p Plugin) OfferInput(text string) error {
	p.WithdrawInput()
	return errors.Join(p.write("input.partial", text), os.Rename(p.path("input.partial"), p.path("input")))
}

// IsInputDelivered reports whether the editor has handed all of the offered text to Claude Code.
func (p Plugin) IsInputDelivered() bool { return !p.has("input") && !p.has("taken") }

// WithdrawInput deletes offered text that the editor has not delivered.
func (p Plugin) WithdrawInput() {
	_ = os.Remove(p.path("input")) // usually neither file exists
	_ = os.Remove(p.path("taken"))
}
