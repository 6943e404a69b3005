package layout

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
)

// Title returns the dialog's first row.
func (d *Dialog) Title() string {
	if rows := row.TrimBlank(d.body); len(rows) > 0 {
		return rows[0].Trim().Text
	}
	return ""
}

// IsAboutCommand reports whether it asks to run a shell command.
func (d *Dialog) IsAboutCommand() bool { return commandTitle().MatchString(d.Title()) }

// IsAboutFile reports whether it asks to read or to change a file.
func (d *Dialog) IsAboutFile() bool { return fileTitle().MatchString(d.Title()) }

// Command returns the rows of the shell command that it is about. That is between two fences, or else
// it is indented, and its description follows it with nothing to tell the two apart:
//
//	Bash command             Bash command
//	Make a file
//	╌╌╌╌╌╌╌╌╌╌╌╌               touch a
//	touch a                    Make a file
//	╌╌╌╌╌╌╌╌╌╌╌╌
func (d *Dialog) Command() (command []string, withDescription bool) {
	rows := row.TrimBlank(d.body)
	if len(rows) == 0 {
		return nil, false
	}
	if fenced := d.fenced(); fenced != nil {
		return withoutBar(fenced), false
	}
	titleIndent := rows[0].Indent()
	rows = rows[1:]
	isNote := func(r row.Row) bool { return !r.Blank() && r.Indent() <= titleIndent }
	if end := slices.IndexFunc(rows, isNote); end >= 0 {
		rows = rows[:end]
	}
	return withoutBar(rows), true
}

// WithholdsCommand reports whether the command is too long for Claude Code to show.
func (d *Dialog) WithholdsCommand() bool {
	return slices.ContainsFunc(d.body, func(r row.Row) bool { return strings.HasPrefix(r.Trim().Text, withheldValue) })
}

// withoutBar returns the text of the rows, less the bar that stands before a command of several rows.
func withoutBar(rows []row.Row) []string {
	var lines []string
	for _, r := range rows {
		lines = append(lines, strings.TrimPrefix(r.Trim().Text, frameSide))
	}
	return lines
}

// fenced returns the rows between the two fences, or nil.
func (d *Dialog) fenced() []row.Row {
	isFence := func(r row.Row) bool { return isLineOf(r, fenceGlyph) }
	first, last := slices.IndexFunc(d.body, isFence), row.LastIndex(d.body, isFence)
	if first == last {
		return nil
	}
	return d.body[first+1 : last]
}

// Change returns the lines that it lists as removed from a file and as added, without their numbers.
// All the lines of a new file count as added. A wrapped line comes as several:
//
//	1 -one
//	1 +a long li
//	  +ne
//	2  two
func (d *Dialog) Change() (removed, added string) {
	rows := d.fenced()
	if rows == nil { // an old release has a frame, and nothing else that is numbered
		rows = d.body
	}
	isNewFile := strings.HasPrefix(d.Title(), "Create")
	for _, r := range rows {
		text := strings.Trim(r.Text, " "+frameSide)
		number := lineNumber().FindString(text)
		text = strings.TrimSpace(text[len(number):]) + "\n"
		switch {
		case isNewFile && number != "", !isNewFile && strings.HasPrefix(text, "+"):
			added += text
		case !isNewFile && strings.HasPrefix(text, "-"):
			removed += text
		}
	}
	return removed, added
}

// File returns the row under the title, which names the file that it is about:
//
//	sub/made.txt
//	Read(/etc/hosts)
func (d *Dialog) File() string {
	rows := slices.DeleteFunc(slices.Clone(d.body), func(r row.Row) bool { return !hasWord(r) })
	if len(rows) < 2 {
		return ""
	}
	return strings.Trim(rows[1].Text, " "+frameSide)
}
