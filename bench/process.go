package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// noInput is the input of a program that reads none.
const noInput = ""

// exec runs a program on a file. If out is nil, its output is discarded.
func (b *bench) exec(input string, out io.Writer, args ...string) {
	var stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	if out != nil {
		cmd.Stdout = out
		cmd.Stderr = &stderr
	}
	if input != noInput {
		file, err := os.Open(input)
		b.fail(err)
		defer file.Close()
		cmd.Stdin = file
	}
	if err := cmd.Run(); err != nil {
		b.fail(fmt.Errorf("%q: %w: %s", args, err, &stderr))
	}
}

// do runs a program for its effect.
func (b *bench) do(args ...string) { b.exec(noInput, nil, args...) }

func (b *bench) output(input string, args ...string) string {
	return b.process("", input, args...).output()
}

func (b *bench) process(name, input string, args ...string) runner {
	return runner{name: name, run: func(out io.Writer) { b.exec(input, out, args...) }}
}

func (b *bench) ours(input string, args ...string) runner { return b.process("ours", input, args...) }

// workload writes a file of terminal output, unless it has done so already, and returns its name.
func (b *bench) workload(name string) string {
	if _, err := os.Stat(name); err != nil {
		script := filepath.Join(b.root, "bench/peers/workloads.py")
		b.write(name, b.output(noInput, "python3", script, name, strconv.Itoa(*megabytes)))
	}
	return name
}

func (b *bench) write(name, content string) string {
	b.fail(os.WriteFile(name, []byte(content), 0o600))
	return name
}
