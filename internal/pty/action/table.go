package action

import (
	"context"
	"slices"
)

// A definition describes a step or a flag.
type definition struct {
	name string
	// argument is the placeholder in the help, or "" if there is no argument. See also keepsSpaces.
	argument string
	role     role
	traits   Trait
	// readValue, if set, returns the Value that the action's text names.
	readValue func(text string) ([]byte, error)
	compile   compileFunc
	// awaits says what a wait is for, in messages. %s stands for its quoted text, which is also the default.
	awaits string
	help   string
}

// A Trait is a property of a kind of action.
type Trait uint16

// The traits.
const (
	Secret         Trait = 1 << iota // its value must not appear in messages or recordings
	FromPerson                       // it forwards what a person has typed
	WholeScreen                      // it only compares or stores the whole screen
	MatchesSilence                   // it is a wait that can succeed while the program is silent
	AwaitsEnd                        // it is a wait for the program to exit or stop
	MayStop                          // the program may be suspended by this step or before it
	Resizes                          // it changes the size of the screen
	Selects                          // it limits the cells that the next step sees
	PrintsMatch                      // ptyctl wait prints what has matched
	readsFile                        // its text names a file that it reads
	LooksForText                     // it searches for text, and a selector applies to it
	ForTests                         // it is a step for tests, so a run that skips it fails even if stdout was closed
	takesRegexp                      // a rule's text is a regular expression
	firesOnce                        // a rule fires only the first time
	failsRun                         // a rule ends the run
)

// A role is what kind of action it is.
type role uint8

const (
	roleOther role = iota
	roleInput      // it sends input
	roleWait       // it waits for a condition
	roleReach      // it does both: it sends input when or until a condition holds
	roleGuard      // it is a condition on the input that follows it
)

// A compileFunc checks an action, and returns the function that carries it out. It is
// called when the action is parsed and again when it is run, so it must have no effects.
type compileFunc func(Action) (runFunc, error)

// A runFunc runs one action. A wait stores its match in Runner.met.
type runFunc func(ctx context.Context, r *Runner) error

// stepTable has every step, in the order of the help. Each row defines a flag of ptycap and of "ptyctl do",
// a script line, a step for --do, and a name in requests to a host.
var stepTable = []definition{
	{
		name: "send", argument: "TEXT", role: roleInput, compile: send,
		help: "Type TEXT literally, without escapes or key names. - is stdin.",
	},
	{
		name: "line", argument: "TEXT", role: roleInput, compile: line,
		help: "Type TEXT, then Enter.",
	},
	{
		name: "paste", argument: "TEXT", role: roleInput, compile: paste,
		help: "Paste TEXT, with bracketed paste if the program has enabled it.",
	},
	{
		name: "paste-file", argument: "FILE", role: roleInput, traits: readsFile, readValue: readFile, compile: pasteFile,
		help: "Paste the text of a file.",
	},
	{
		name: "send-env", argument: "NAME", role: roleInput, traits: Secret, readValue: readVariable, compile: sendEnv,
		help: "Type an environment variable's value as a secret, which is masked in messages and recordings.",
	},
	{
		name: "line-env", argument: "NAME", role: roleInput, traits: Secret, readValue: readVariable, compile: lineEnv,
		help: "Type an environment variable's value as a secret, then Enter.",
	},
	{
		name: "key", argument: "NAME", role: roleInput, compile: key,
		help: "Press a key, such as Enter, Ctrl+C or F5. 'Down 3' presses it three times.",
	},
	{
		name: "click", argument: "ROW,COL", role: roleInput, compile: click,
		help: "Click a cell, counted from 0. Any of ,middle ,right ,double ,ctrl ,alt and ,shift may follow.",
	},
	{
		name: "drag", argument: "ROW,COL,ROW,COL", role: roleInput, compile: drag,
		help: "Drag the mouse from the first cell to the second.",
	},
	{
		name: "move", argument: "ROW,COL", role: roleInput, compile: move,
		help: "Move the mouse to a cell, with no button pressed.",
	},
	{
		name: "scroll", argument: "DIRECTION", role: roleInput, compile: scroll,
		help: "Turn the mouse wheel up, down, left or right. ,AMOUNT and ,ROW,COL may follow.",
	},
	{
		name: "if", argument: "TEXT", role: roleGuard, traits: LooksForText, compile: literal(guard),
		help: "Fail, and do not send the next input, unless TEXT is on the screen.",
	},
	{
		name: "if-regex", argument: "RE", role: roleGuard, traits: LooksForText, compile: regex(guard),
		help: "Like --if, with a regular expression; ^ and $ match at each line.",
	},
	{
		name: "wait", argument: "TEXT", role: roleWait, traits: LooksForText, compile: literal(waitFor),
		help: "Wait until TEXT is on the screen.",
	},
	{
		name: "wait-regex", argument: "RE", role: roleWait, traits: LooksForText, compile: regex(waitFor),
		help: "Like --wait, with a regular expression.",
	},
	{
		name: "expect", argument: "TEXT", role: roleWait, traits: LooksForText, compile: literal(waitNew), awaits: "a new %s",
		help: "Wait for TEXT that is new since the last input.",
	},
	{
		name: "expect-regex", argument: "RE", role: roleWait, traits: LooksForText, compile: regex(waitNew), awaits: "a new %s",
		help: "Like --expect, with a regular expression.",
	},
	{
		name: "wait-gone", argument: "TEXT", role: roleWait, traits: LooksForText, compile: literal(waitGone), awaits: "%s to disappear",
		help: "Wait until TEXT is not on the screen.",
	},
	{
		name: "wait-gone-regex", argument: "RE", role: roleWait, traits: LooksForText, compile: regex(waitGone), awaits: "%s to disappear",
		help: "Like --wait-gone, with a regular expression.",
	},
	{
		name: "wait-stable", argument: "D", role: roleWait, traits: MatchesSilence, compile: waitStable, awaits: "a stable screen",
		help: "Wait until the screen's text has not changed for D.",
	},
	{
		name: "wait-status", argument: "STATES", role: roleWait, compile: waitStatus, awaits: "the status %s",
		help: "Wait until the program reports one of these states, such as done,blocked.",
	},
	{
		name: "wait-title", argument: "RE", role: roleWait, compile: waitTitle, awaits: "a title that matches %s",
		help: "Wait until the window title matches RE.",
	},
	{
		name: "wait-input", role: roleWait, traits: PrintsMatch, compile: waitInput, awaits: "the program to need input",
		help: "Wait until the program needs input.",
	},
	{
		name: "wait-exit", role: roleWait, traits: AwaitsEnd, compile: waitExit, awaits: "the program to end",
		help: "Wait until the program exits.",
	},
	{
		name: "where", argument: "SELECTOR", role: roleOther, traits: Selects | ForTests, compile: where,
		help: "Limit the next wait for text, or the next --check, to these cells, such as reverse or row=-1.",
	},
	{
		name: "key-until", argument: "'KEY TEXT'", role: roleReach, traits: LooksForText | ForTests, compile: keyUntil(literal),
		help: "Press the key until TEXT is on the screen. Fail if an earlier screen reappears first.",
	},
	{
		name: "key-until-regex", argument: "'KEY RE'", role: roleReach, traits: LooksForText | ForTests, compile: keyUntil(regex),
		help: "Like --key-until, with a regular expression.",
	},
	{
		name: "click-text", argument: "TEXT", role: roleReach, traits: LooksForText | ForTests, compile: literal(clickText),
		help: "Wait for TEXT, and click it. Fail if it is on the screen more than once.",
	},
	{
		name: "click-text-regex", argument: "RE", role: roleReach, traits: LooksForText | ForTests, compile: regex(clickText),
		help: "Like --click-text, with a regular expression.",
	},
	{
		name: "check", argument: "FILE", role: roleWait, traits: WholeScreen | readsFile | LooksForText | ForTests, readValue: absolutePath, compile: check,
		help: "Wait until the screen matches the golden FILE. Styles are compared too if the name ends in .marked.",
	},
	{
		name: "shot", argument: "FILE", role: roleOther, traits: WholeScreen | ForTests, readValue: absolutePath, compile: shot,
		help: "Write the screen to a .txt, .marked, .ansi, .json, .html, .svg or .png file.",
	},
	{
		name: "signal", argument: "NAME", role: roleOther, traits: MayStop | ForTests, compile: signal,
		help: "Send a signal, such as TERM, to the foreground job.",
	},
	{
		name: "check-exit", argument: "N", role: roleWait, traits: AwaitsEnd | ForTests, compile: checkExit,
		help: "Wait until the program exits, and fail unless its exit status is N.",
	},
	{
		name: "check-restored", role: roleWait, traits: AwaitsEnd | MayStop | ForTests, compile: checkRestored,
		help: "Wait until the program exits or is suspended, and fail unless it has restored the terminal.",
	},
	{
		name: "exit", argument: "N", role: roleOther, compile: exit,
		help: "End the run with exit status N. This step is mainly for rules.",
	},
	{
		name: "sleep", argument: "D", role: roleOther, compile: sleep,
		help: "Pause for D.",
	},
	{
		name: "step-timeout", argument: "D", role: roleOther, compile: stepTimeout,
		help: "Set the timeout of each later step to D; 0 is no limit.",
	},
	{
		name: "resize", argument: "ROWSxCOLS", role: roleOther, traits: Resizes, compile: resize,
		help: "Change the size of the screen.",
	},
}

// endTable has the actions that end a run, once its steps are done.
var endTable = []definition{
	{
		name: "until", argument: "TEXT", role: roleWait, traits: LooksForText, compile: literal(until),
		help: "End as soon as TEXT is on the screen, once the steps are done.",
	},
	{
		name: "until-regex", argument: "RE", role: roleWait, traits: LooksForText, compile: regex(until),
		help: "Like --until, with a regular expression.",
	},
	{
		name: "until-stable", argument: "D", role: roleWait, traits: MatchesSilence, compile: untilStable,
		help: "End once the steps are done, and the screen's text has not changed for D.",
	},
}

// wireTable has the actions that only a request to a host can name.
var wireTable = []definition{
	{name: "forward", argument: "BYTES", role: roleInput, traits: FromPerson, compile: forward},
}

// These flags shape a plan, and are not actions. Plan.add gives them their meaning.
var (
	scriptFlag = definition{
		name: "script", argument: "FILE",
		help: "Read steps from a file, one step per line. - is stdin.",
	}
	interactFlag = definition{
		name: "interact",
		help: "Once the steps are done, connect the program to your terminal.",
	}
	ruleFlags = []definition{
		{
			name: "on", argument: "TEXT",
			help: "Each time TEXT is printed, run the --do steps that follow.",
		},
		{
			name: "on-regex", argument: "RE", traits: takesRegexp,
			help: "Like --on, with a regular expression.",
		},
		{
			name: "once", argument: "TEXT", traits: firesOnce,
			help: "Like --on, but only the first time that TEXT is printed.",
		},
		{
			name: "once-regex", argument: "RE", traits: firesOnce | takesRegexp,
			help: "Like --once, with a regular expression.",
		},
		{
			name: "do", argument: "STEP",
			help: "A step of the preceding rule, written as in a script: 'line yes'.",
		},
		{
			name: "fail-on", argument: "TEXT", traits: failsRun,
			help: "Exit 1 as soon as TEXT appears.",
		},
		{
			name: "fail-on-regex", argument: "RE", traits: failsRun | takesRegexp,
			help: "Like --fail-on, with a regular expression.",
		},
	}
)

// lookUp returns the definition of an action, from whichever table has it.
func lookUp(name string) (definition, bool) {
	for _, table := range [][]definition{stepTable, endTable, wireTable} {
		if at := slices.IndexFunc(table, named(name)); at >= 0 {
			return table[at], true
		}
	}
	return definition{}, false
}

func isStep(name string) bool { return slices.ContainsFunc(stepTable, named(name)) }
func isEnd(name string) bool  { return slices.ContainsFunc(endTable, named(name)) }

func named(name string) func(definition) bool {
	return func(d definition) bool { return d.name == name }
}

// keepsSpaces reports whether spaces around the argument are a part of it, on a line of a script.
func (d definition) keepsSpaces() bool {
	return slices.Contains([]string{"TEXT", "RE", "FILE", "'KEY TEXT'", "'KEY RE'"}, d.argument)
}

// heading returns the title of the step's group in the help.
func (d definition) heading() string {
	switch {
	case d.traits&ForTests != 0:
		return "Steps for tests"
	case d.role == roleInput, d.role == roleGuard:
		return "Steps that send"
	case d.role == roleWait:
		return "Steps that wait"
	}
	return "Other steps"
}
