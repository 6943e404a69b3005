package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"terminal-capture/internal/fixture"
)

// An exchange is a command, and the output that the program's batch mode or its manual gives for it.
type exchange struct{ command, output string }

// A replProgram has a command of each kind that ptyrepl must get right with no --prompt.
type replProgram struct {
	start                              string // a line of shell
	silent, long, lookAlike, multiLine exchange
	// failing has only a part of its output.
	failing exchange
	// orElse allows for a program that ends with a failure of its own after an error.
	orElse string
	// serve, if set, starts a server that lasts as long as the test, and returns more arguments.
	serve func(shell) string
}

func manyLines() string {
	var lines strings.Builder
	for i := range 50000 {
		fmt.Fprintln(&lines, i+1)
	}
	return lines.String()
}

func replPrograms() map[string]replProgram {
	many := manyLines()
	shell := func(start, lookAlike, prompt, loop string) replProgram {
		return replProgram{
			start: start, silent: exchange{"cd /", ""}, long: exchange{"seq 50000", many}, lookAlike: exchange{lookAlike, prompt + "\n"},
			multiLine: exchange{loop, "1\n2\n"}, failing: exchange{"cat /nowhere", "No such file"},
		}
	}
	python := func(start, prompt string) replProgram {
		return replProgram{
			start: start, silent: exchange{"x = 1", ""}, long: exchange{`print(*range(1, 50001), sep="\n")`, many},
			lookAlike: exchange{`print("` + prompt + `")`, prompt + "\n"},
			multiLine: exchange{"for s in '''a:\nb''',:\n  print(s)\n", "a:\nb\n"}, failing: exchange{"1/0", "ZeroDivisionError"},
		}
	}
	const loop = "for i in 1 2; do\n  echo $i\ndone"
	const union = "select 1\nunion select 2 order by 1;"
	return map[string]replProgram{
		"bash":       shell(`env 'PS1=\w> ' bash --norc`, "echo '/> '", "/> ", loop),
		"zsh":        shell(`env 'PS1=%~> ' zsh -f`, "echo '/> '", "/> ", loop),
		"fish":       shell(`fish -N -C 'function fish_prompt; echo "$PWD> "; end'`, "echo '/> '", "/> ", "for i in 1 2\necho $i\nend"),
		"python3":    python("python3", ">>> "),
		"python3.14": python("python3.14", ">>> "),
		"ipython3":   python("ipython3", "In [4]: "),
		"irb": {
			start: "irb", silent: exchange{"", ""}, long: exchange{"puts((1..50000).to_a)", many + "=> nil\n"},
			lookAlike: exchange{`puts "irb(main):004:0> "`, "irb(main):004:0> \n=> nil\n"},
			multiLine: exchange{"[1, 2].sum do |n|\n  n * 7\nend", "=> 21\n"}, failing: exchange{"1/0", "ZeroDivisionError"},
		},
		"node": {
			start: "node", silent: exchange{"", ""}, long: exchange{"for (let i = 1; i <= 50000; i++) console.log(`${i}`)", many + "undefined\n"},
			lookAlike: exchange{`console.log("> ")`, "> \nundefined\n"},
			multiLine: exchange{"[1,\n  2].length", "2\n"}, failing: exchange{"nothing()", "ReferenceError"},
		},
		"lua5.4": {
			start: "lua5.4", silent: exchange{"x = 1", ""}, long: exchange{"for i = 1, 50000 do print(i) end", many},
			lookAlike: exchange{`print("> ")`, "> \n"},
			multiLine: exchange{"for i = 1, 2 do\n  print(i)\nend", "1\n2\n"}, failing: exchange{`error("no")`, "stack traceback"},
		},
		"gdb": {
			start: "gdb -nx", silent: exchange{"set $i = 0", ""}, long: exchange{"shell seq 50000", many},
			lookAlike: exchange{`echo (gdb) \n`, "(gdb) \n"},
			multiLine: exchange{"while $i < 2\nprintf \"%d\\n\", ++$i\nend", "1\n2\n"}, failing: exchange{"nothing", "Undefined command"},
		},
		"sqlite3": {
			start: "sqlite3 -list", orElse: " 2>errors || grep -q 'status 1 after Ctrl+D' errors",
			silent:    exchange{"create table t(a);", ""},
			long:      exchange{"with n(i) as (select 1 union select i + 1 from n limit 50000) select i from n;", many},
			lookAlike: exchange{"select 'sqlite> ';", "sqlite> \n"},
			multiLine: exchange{".headers off\n" + union, "1\n2\n"}, failing: exchange{"nothing;", "syntax error"},
		},
		"psql": {
			start: "psql -X -A -t -U ada postgres", serve: servePostgres,
			silent: exchange{`\set a 1`, ""}, long: exchange{"select generate_series(1, 50000);", many},
			lookAlike: exchange{"select 'postgres=# ';", "postgres=# \n"},
			multiLine: exchange{union, "1\n2\n"}, failing: exchange{"nothing;", "syntax error"},
		},
		"redis-cli": {
			start: "redis-cli --raw", serve: serveRedis,
			silent: exchange{"", ""}, long: exchange{`eval "local t = {} for i = 1, 50000 do t[i] = i end return t" 0`, many},
			lookAlike: exchange{`echo "redis socket> "`, "redis socket> \n"},
			multiLine: exchange{"multi\nping\nexec", "OK\nQUEUED\nPONG\n"}, failing: exchange{"nothing", "unknown command"},
		},
	}
}

func TestPtyreplNeedsNoPromptForRealPrograms(t *testing.T) {
	t.Parallel()
	brokenInGvisor := map[string]string{
		"fish":      "fish never stops computing there",
		"ipython3":  "its terminal takes Ctrl+D for no end of input, so IPython's last question stays",
		"redis-cli": "redis-cli ends at once on its terminal",
	}
	for name, program := range replPrograms() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fixture.Need(t, name)
			if why, isBroken := brokenInGvisor[name]; isBroken {
				skipOn(t, "gvisor", why)
			}
			sh := newShell(t)
			if program.serve != nil {
				program.start += " " + program.serve(sh)
			}
			program.check(sh, "ptyrepl")
		})
	}
}

func TestPtyreplNeedsNoPromptBehindSSH(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	setUp := serveSSH(sh, "ada", "#!/bin/sh\nPS1='\\w> ' exec bash --norc\n")
	bash := replPrograms()["bash"]
	bash.start = "ssh -o StrictHostKeyChecking=no -o LogLevel=error ada@server"
	bash.check(sh, setUp+"ptyrepl --once password: --do 'send-env PASSWORD' --do 'key Enter'")
}

// check sends the commands whole, and then line by line.
func (p replProgram) check(sh shell, ptyrepl string) {
	t := sh.t
	t.Helper()
	all := []exchange{p.silent, p.long, p.lookAlike, p.multiLine, p.failing, p.lookAlike}
	for flag, end := range map[string]string{"-z": "\x00", "": "\n"} {
		var commands strings.Builder
		for _, e := range all {
			commands.WriteString(e.command + end)
		}
		sh.write("commands", commands.String())
		records := json.NewDecoder(strings.NewReader(sh.run(ptyrepl + " --format json " + flag + " -- " + p.start + " <commands" + p.orElse)))
		for _, e := range all {
			got := nextOutput(t, records, strings.Count(e.command, end)+1)
			isRight := got == e.output || e == p.failing && strings.Contains(got, e.output)
			if !isRight {
				t.Errorf("with %q, %q gives %.300q, not %.300q", flag, e.command, got, e.output)
			}
		}
	}
}

// nextOutput joins the outputs of that many records, which must be finished.
func nextOutput(t *testing.T, records *json.Decoder, count int) (output string) {
	t.Helper()
	for range count {
		var record struct {
			Output     string
			Unfinished bool
		}
		if err := records.Decode(&record); err != nil || record.Unfinished {
			t.Fatalf("the record is %.300v: %v", record, err)
		}
		output += record.Output
	}
	return output
}

// serve runs a server in the background until the test ends, and returns when it has printed that text.
func serve(t *testing.T, server *exec.Cmd, ready string) {
	t.Helper()
	log := must(server.StdoutPipe())
	server.Stderr = server.Stdout
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // it may have failed
		_ = server.Wait()
	})
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said.WriteString(lines.Text() + "\n")
		if strings.Contains(strings.ToLower(lines.Text()), ready) {
			return
		}
	}
	t.Fatalf("the server has ended:\n%s", &said)
}

func serveRedis(sh shell) string {
	fixture.Need(sh.t, "redis-server")
	serve(sh.t, sh.command("exec redis-server --port 0 --unixsocket socket --save ''"), "ready to accept connections")
	return "-s socket"
}

func servePostgres(sh shell) string {
	t := sh.t
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps it off the PATH
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		fixture.Skip(t, "the PostgreSQL server is not installed")
	}
	folder, owner := serverFolder(t, "postgres")
	server := folder.command(fmt.Sprintf(`PATH='%s':$PATH; initdb -N -A trust -U ada data; exec postgres -D data -k "$PWD" -h ''`,
		filepath.Dir(found[0])))
	server.SysProcAttr = &syscall.SysProcAttr{Credential: owner}
	serve(t, server, "ready to accept connections")
	return "-h " + folder.dir
}
