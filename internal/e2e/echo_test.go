package e2e

import (
	"fmt"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

// echoProgram reads one line at a prompt, adds it to ./ran, and then prints "done", or "the WORD" if it is told to speak.
// The kind "slow" runs the kind "readline" behind a relay that delays all output.
const echoProgram = `import os, pty, sys, termios, time, tty
kind, speaks = sys.argv[1], sys.argv[2] == "speaks"
def put(text):
    os.write(1, text.encode())
def read_late(fd):
    time.sleep(0.1)
    return os.read(fd, 4096)
if kind == "slow":
    sys.exit(pty.spawn([sys.executable, sys.argv[0], "readline", sys.argv[2]], read_late))
def read_line():
    if kind == "readline":
        import readline
    if kind in ("canonical", "readline", "noecho"):
        return input("db> ")
    put("\x1b[?2004hdb> ")
    line, spaces = "", 0
    while True:
        for key in os.read(0, 4096).decode().replace("\x1b[200~", "").replace("\x1b[201~", ""):
            spaces += key == " "
            if key == "\x04":
                sys.exit(0)
            if key in "\r\n":
                put("\x1b[?2004l\r\n")
                return line
            if key != " " or spaces != 2:
                line += key
                put(key)
if kind == "noecho":
    settings = termios.tcgetattr(0)
    settings[3] = settings[3] & ~termios.ECHO | termios.ECHONL
    termios.tcsetattr(0, termios.TCSANOW, settings)
if kind == "lossy":
    tty.setraw(0)
try:
    while True:
        print(read_line(), file=open("ran", "a"))
        put(("the WORD" if speaks else "nothing") + "\r\ndone\r\n")
except EOFError:
    pass
`

// The typed line has WORD in it. No reader may take that for output, and each must see a WORD that the program prints.
func TestEveryReaderAgreesOnTheEcho(t *testing.T) {
	fixture.Need(t, "python3")
	const line = "say a WORD now"
	ways := map[string]string{
		"send":       `--send $'` + line + `\n'`,
		"line":       `--line '` + line + `'`,
		"paste":      `--paste '` + line + `' --key Enter`,
		"type-delay": `--type-delay 2ms --line '` + line + `'`,
		"ptyrepl":    "",
	}
	for way, steps := range ways {
		for _, kind := range []string{"canonical", "readline", "noecho", "slow", "lossy"} {
			t.Run(way+"/"+kind, func(t *testing.T) {
				t.Parallel()
				s := newShell(t)
				s.write("program", echoProgram)
				// run returns the exit status, and what was entered.
				run := func(mode, before, after string) string {
					command := fmt.Sprintf(`ptycap %s --wait 'db>' %s %s --wait done --idle 1ms`, before, steps, after)
					if way == "ptyrepl" {
						command = fmt.Sprintf(`echo '%s' | ptyrepl %s`, line, before)
					}
					return strings.TrimSpace(s.run(fmt.Sprintf(
						`: >ran; %s -- python3 program %s %s >out 2>err && echo 0 || echo $?; cat ran`, command, kind, mode)))
				}
				if kind == "lossy" {
					if got := run("silent", "", ""); got != "1" {
						t.Errorf("Enter: got %q, want status 1 and nothing entered", got)
					}
					return
				}
				check := func(reader, got, want string) {
					if got != want {
						t.Errorf("%s: got %q, want %q\n%s", reader, got, want, s.run("cat err"))
					}
				}
				const rule = `--on WORD --do 'shot fired.txt'`
				check("Enter, and rules on the echo", run("silent", "--fail-on WORD "+rule, "")+s.run("ls fired.txt 2>&-|| :"), "0\n"+line)
				check("--fail-on on output", run("speaks", "--fail-on WORD", ""), "1\n"+line)
				check("--on on output", run("speaks", rule, "")+s.run("ls fired.txt"), "0\n"+line+"fired.txt\n")
				if way != "ptyrepl" {
					run("speaks", "--trace trace", `--expect-regex '(a|the) WORD'`)
					check("--expect", s.run(`grep -o '"match":"[a-z]* WORD' trace`), "\"match\":\"the WORD\n")
				}
			})
		}
	}
}
