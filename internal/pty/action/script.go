package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"terminal-capture/internal/format/textenc"
)

// maxFile is the largest script, or file to paste.
const maxFile = 64 << 20

// load reads a script, one flag a line: its name, a space, and its text as it
// is or as a JSON string. Blank lines and # lines are skipped.
func (p *Plan) load(path string) error {
	read := readFile
	if path == "-" {
		read = func(string) ([]byte, error) { return readText(os.Stdin) }
	}
	content, err := read(path)
	if err != nil {
		return fmt.Errorf("--script %s: %w", path, err)
	}
	script := string(content)
	if !strings.Contains(script, "\n") { // its lines may end in CR alone
		script = strings.ReplaceAll(script, "\r", "\n")
	}
	for i, line := range strings.Split(script, "\n") {
		line = strings.TrimLeft(strings.TrimSuffix(line, "\r"), " \t")
		if line == "" || line[0] == '#' {
			continue
		}
		if err := p.addLine(line); err != nil {
			return fmt.Errorf("%s: line %d: %w", path, i+1, err)
		}
	}
	return nil
}

func (p *Plan) addLine(line string) error {
	name, text, quoted, err := splitLine(line)
	switch {
	case err != nil:
		return err
	case name == "script":
		return errors.New("a script cannot take in another; give --script once for each")
	case quoted:
		return p.add(name, text, parseLiteral)
	}
	return p.Add(name, text)
}

// splitLine reads a line of a script. Spaces around a text that cannot mean them are dropped.
func splitLine(line string) (name, text string, quoted bool, err error) {
	name = line
	if at := strings.IndexAny(line, " \t"); at >= 0 {
		name, text = line[:at], line[at+1:]
	}
	var decoded string
	known, _ := lookUp(name)
	switch trimmed := strings.TrimSpace(text); {
	case strings.HasPrefix(name, "-"):
		return "", "", false, fmt.Errorf("%q is not a step; a script has the names of steps, without dashes", name)
	case strings.HasPrefix(trimmed, `"`) && json.Unmarshal([]byte(trimmed), &decoded) == nil:
		return name, decoded, true, nil
	case known.name != "" && known.argument != "TEXT" && known.argument != "RE" && known.argument != "FILE":
		text = trimmed
	}
	return name, text, false, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return readText(file)
}

// readText returns a text file's content, without a byte order mark.
func readText(file *os.File) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(textenc.Decode(file), maxFile+1))
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case len(text) > maxFile:
		return nil, fmt.Errorf("the file is over the limit of %d MiB", maxFile>>20)
	}
	return text, nil
}
