package action

import "slices"

// A role is what kind of action it is.
type role uint8

const (
	other  role = iota
	types       // it sends input
	waits       // it is a condition
	guards      // it is a condition on the input that follows it
)

// A definition is one row of the table.
type definition struct {
	name     string
	argument string // what the help calls its text, or "" if it takes none
	role     role
	compile  func(Action) (step, error)
	help     string // or "" for one that is not a flag
}

// table has every action, in the order of the help.
var table = []definition{
	{"send", "TEXT", types, send, "Type TEXT, with no escapes or key names. - is stdin."},
	{"line", "TEXT", types, line, "Type TEXT, then Enter."},
	{"paste", "TEXT", types, paste, "Paste TEXT, in brackets if the program wants them."},
	{"paste-file", "FILE", types, pasteFile, "Paste the text of a file."},
	{"send-env", "NAME", types, sendEnv, "Type a variable's value, and keep it out of messages and recordings."},
	{"key", "NAME", types, key, "Press a key, such as Enter, Down, Ctrl+C, Shift+Tab or F5."},
	{"click", "ROW,COL", types, click, "Click a cell, counted from 0. ,middle or ,right may follow."},
	{"scroll", "DIRECTION", types, scroll, "Turn the wheel up, down, left or right. ,AMOUNT and ,ROW,COL may follow."},
	{"forward", "BYTES", types, forward, ""},
	{"if", "TEXT", guards, literal(only), "Fail, and do not send the next input, unless TEXT is on the screen."},
	{"if-regex", "RE", guards, regex(only), "The same for a regular expression; ^ and $ match at each line."},
	{"wait", "TEXT", waits, literal(present), "Wait until TEXT is on the screen."},
	{"wait-regex", "RE", waits, regex(present), "The same for a regular expression."},
	{"expect", "TEXT", waits, literal(fresh), "Wait for TEXT that is new since the last input."},
	{"expect-regex", "RE", waits, regex(fresh), "The same for a regular expression."},
	{"wait-gone", "TEXT", waits, literal(gone), "Wait until TEXT is not on the screen."},
	{"wait-gone-regex", "RE", waits, regex(gone), "The same for a regular expression."},
	{"wait-stable", "D", waits, stable, "Wait until the screen's text has not changed for D."},
	{"wait-status", "STATES", waits, status, "Wait until the program reports one of these, such as done,blocked."},
	{"wait-title", "RE", waits, title, "Wait until the title matches RE."},
	{"wait-exit", "", waits, exit, "Wait until the program ends."},
	{"sleep", "D", other, sleep, "Pause."},
	{"resize", "ROWSxCOLS", other, resize, "Change the size of the screen."},
	{"until", "TEXT", waits, literal(final), ""},
	{"until-regex", "RE", waits, regex(final), ""},
	{"until-stable", "D", waits, finallyStable, ""},
}

func lookUp(name string) (definition, bool) {
	at := slices.IndexFunc(table, func(d definition) bool { return d.name == name })
	if at < 0 {
		return definition{}, false
	}
	return table[at], true
}
