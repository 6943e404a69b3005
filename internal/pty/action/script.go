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

// maxScript is the largest script file.
const maxScript = 64 << 20

// Load reads a file of steps, one a line: the name, a space, and the text as it
// is or as a JSON string. Blank lines and # lines are skipped.
func Load(path string) ([]Step, error) {
	script, err := readFile(path, maxScript)
	if err != nil {
		return nil, fmt.Errorf("--script %s: %w", path, err)
	}
	if !strings.Contains(script, "\n") { // its lines may end in CR alone
		script = strings.ReplaceAll(script, "\r", "\n")
	}
	var all []Step
	for i, line := range strings.Split(script, "\n") {
		line = strings.TrimLeft(strings.TrimSuffix(line, "\r"), " \t")
		if line == "" || line[0] == '#' {
			continue
		}
		step, err := parseLine(line)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, i+1, err)
		}
		all = append(all, step)
	}
	return all, nil
}

func parseLine(line string) (Step, error) {
	name, text := line, ""
	if at := strings.IndexAny(line, " \t"); at >= 0 {
		name, text = line[:at], line[at+1:]
	}
	var decoded string
	switch quoted := strings.TrimSpace(text); {
	case name == "until" || strings.HasPrefix(name, "-"):
		return Step{}, fmt.Errorf("%q is not a step; a script has the names of steps, without dashes", name)
	case strings.HasPrefix(quoted, `"`) && json.Unmarshal([]byte(quoted), &decoded) == nil:
		return parse(name, decoded)
	case name == "key" || name == "sleep" || name == "wait-stable" || name == "resize" || name == "send-env" || name == "wait-status":
		text = quoted
	}
	return Parse(name, text)
}

// readFile returns a text file's content, without a byte order mark.
func readFile(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(textenc.Decode(file), limit+1))
	switch {
	case err != nil:
		return "", errors.Unwrap(err)
	case int64(len(text)) > limit:
		return "", fmt.Errorf("the file is over the limit of %d MiB", limit>>20)
	}
	return string(text), nil
}
