package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"terminal-capture/internal/cli"
	"terminal-capture/internal/format/textenc"
)

// maxFile is the largest script, or file to paste.
const maxFile = 64 << 20

// loadScript reads a script. Each line is a flag's name, a space, and its text, either literal or as a JSON
// string. Blank lines and # lines are skipped.
//
//	# a note
//	wait Name:
//	send "a\tb\n"
//	key Enter
func (p *Plan) loadScript(path string) error {
	var content []byte
	var err error
	name := path
	if path == "-" {
		name = "stdin"
		p.ReadsStdin = true
		content, err = readText(os.Stdin)
	} else {
		p.scripts = append(p.scripts, path)
		content, err = readFile(path)
	}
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
		p.origin = fmt.Sprintf("%s:%d", name, i+1)
		if err := p.addLine(line); err != nil {
			return fmt.Errorf("%s: line %d: %w", path, i+1, err)
		}
	}
	p.origin = ""
	return nil
}

func (p *Plan) addLine(text string) error {
	line, err := parseScriptLine(text)
	switch {
	case err != nil:
		return err
	case line.name == "script":
		return errors.New("a script cannot include another script; give --script once for each")
	case line.name == "env", line.name == "ignore", line.name == "ignore-where":
		return p.addSetting(line)
	case line.quoted:
		return p.add(line.name, line.text, parseLiteral)
	}
	return p.add(line.name, line.text, Parse)
}

// A scriptLine is a flag, as a script or a --do gives it.
type scriptLine struct {
	name   string
	text   string
	quoted bool // the text was a JSON string, so "-" is not stdin
}

// parseScriptLine trims the spaces around an argument in which they cannot be significant: it trims "key Enter ", but not "wait $ ".
func parseScriptLine(line string) (scriptLine, error) {
	name, text := line, ""
	if at := strings.IndexAny(line, " \t"); at >= 0 {
		name, text = line[:at], line[at+1:]
	}
	if strings.HasPrefix(name, "-") {
		return scriptLine{}, fmt.Errorf("%q is not a step; write the name of a step without its leading dashes, as in 'line yes'", name)
	}
	trimmed := strings.TrimSpace(text)
	if unquoted, ok := unquote(trimmed); ok {
		return scriptLine{name: name, text: unquoted, quoted: true}, nil
	}
	if known, ok := lookUp(name); ok && !known.keepsSpaces() {
		text = trimmed
	}
	return scriptLine{name: name, text: text}, nil
}

// ScriptLine is the inverse of parseScriptLine. It quotes text that would be ambiguous or invisible without quotes.
func ScriptLine(name, text string) string {
	isPlain := text == strings.TrimSpace(text) && text != "-" && !strings.HasPrefix(text, `"`) && !strings.ContainsFunc(text, unicode.IsControl)
	if isPlain {
		return strings.TrimSuffix(name+" "+text, " ")
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return name + " " + strings.TrimSuffix(quoted.String(), "\n")
}

// unquote decodes a text that is a JSON string.
func unquote(text string) (unquoted string, ok bool) {
	if !strings.HasPrefix(text, `"`) {
		return "", false
	}
	err := json.Unmarshal([]byte(text), &unquoted)
	return unquoted, err == nil
}

// readFile is readText for a path. Its errors leave the path out, for the caller to name.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, cli.Cause(err)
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
