// Package golden compares a screen with one that is stored in a file, and says how they differ.
//
// A file whose name ends in .marked has the marked format, and any other plain text. Two screens
// are the same if they look the same, less what is ignored; see [Comparison.Key].
package golden

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/diff"

	"terminal-capture/internal/format/render"
	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/vt/screen"
)

// A Comparison says what counts in a screen.
type Comparison struct {
	HasStyles bool
	Ignore    []*regexp.Regexp
}

// For returns the comparison with the file of that name.
func For(name string, ignore []*regexp.Regexp) Comparison {
	return Comparison{HasStyles: strings.EqualFold(filepath.Ext(name), ".marked"), Ignore: ignore}
}

// Text returns a screen as its file would have it.
func (c Comparison) Text(shown screen.Screen) string {
	if !c.HasStyles {
		return render.Text(shown)
	}
	text, _ := render.Document(nil, shown, render.Options{Format: "marked"}) // this format never fails
	return string(text)
}

// Decode returns the text of a file, as an editor or git may have saved it, with the line ends that Text has.
func (c Comparison) Decode(content []byte) (string, error) {
	decoded, _ := io.ReadAll(textenc.Decode(bytes.NewReader(content))) // a bytes.Reader does not fail
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	for i, line := range strings.Split(text, "\n") {
		if at := strings.IndexFunc(line, unicode.IsControl); at >= 0 {
			return "", fmt.Errorf("line %d has the character %q, which no screen has", i+1, []rune(line[at:])[0])
		}
		if _, err := c.parse(line); err != nil {
			return "", fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return text, nil
}

func (c Comparison) parse(line string) (screen.Line, error) {
	if !c.HasStyles {
		return screen.Line{Text: line}, nil
	}
	return render.ParseMarked(line)
}

// Key returns what must be equal for two texts, from Text or Decode, to be the same screen.
// It leaves out what is ignored, blanks at the ends, and what cannot be seen of a blank's style.
func (c Comparison) Key(text string) string {
	return strings.TrimRight(strings.Join(c.lineKeys(text), "\n"), "\n")
}

// lineKeys returns a key for each line of the text.
func (c Comparison) lineKeys(text string) (keys []string) {
	var plain []byte
	var styles []screen.Style // one for each byte of plain
	for line := range strings.SplitSeq(text, "\n") {
		parsed, _ := c.parse(line) // it has been checked
		for part, style := range parsed.Styled() {
			plain = append(plain, part...)
			styles = append(styles, slices.Repeat([]screen.Style{style}, len(part))...)
		}
		plain = append(plain, '\n')
		styles = append(styles, screen.Style{})
	}
	isIgnored := c.ignored(plain)
	var key strings.Builder
	var current screen.Style
	for i, b := range plain {
		style := styles[i]
		if b == ' ' {
			style = style.OnSpace()
		}
		if isIgnored[i] && b != '\n' {
			continue
		}
		if style != current {
			key.WriteString("\x00" + style.Name() + "\x00")
			current = style
		}
		if b != '\n' {
			key.WriteByte(b)
			continue
		}
		keys = append(keys, strings.TrimRight(key.String(), " "))
		key.Reset()
	}
	return keys
}

// ignored says of each byte whether an expression matches it.
func (c Comparison) ignored(text []byte) []bool {
	isIgnored := make([]bool, len(text))
	for _, re := range c.Ignore {
		for _, span := range re.FindAllIndex(text, -1) {
			for i := span[0]; i < span[1]; i++ {
				isIgnored[i] = true
			}
		}
	}
	return isIgnored
}

// Diff returns a unified diff that makes the file of that name and content hold the screen's
// text. A line that is the same but for what is ignored stays as it is, so only the cause shows.
func (c Comparison) Diff(name string, content []byte, shown string) string {
	stored, _ := c.Decode(content) // it has been checked
	storedKeys := c.lineKeys(stored)
	rawLines := strings.SplitAfter(string(content), "\n")
	isUTF8 := len(rawLines) == len(storedKeys) && !bytes.Contains(content, []byte{0})
	if !isUTF8 { // patch cannot read it, but a person can still read the diff
		content = []byte(stored)
		rawLines = strings.SplitAfter(stored, "\n")
	}
	lineEnd := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	var wanted strings.Builder
	shownKeys := c.lineKeys(shown)
	shownLines := slices.Collect(strings.Lines(shown))
	for i, line := range shownLines {
		isSame := i < len(storedKeys) && storedKeys[i] == shownKeys[i]
		mayStay := isSame && (strings.HasSuffix(rawLines[i], "\n") || i == len(shownLines)-1)
		if mayStay {
			wanted.WriteString(rawLines[i])
		} else {
			wanted.WriteString(strings.TrimSuffix(line, "\n") + lineEnd)
		}
	}
	_, unified, _ := strings.Cut(string(diff.Diff(quoted(name), content, quoted(name), []byte(wanted.String()))), "\n")
	return unified
}

// quoted returns a file's name as patch reads it.
func quoted(name string) string {
	if strings.ContainsAny(name, " \"\\") || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Sprintf("%q", name)
	}
	return name
}
