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

// Command returns the shell command that it is about. That is between two fences, or else
// it is indented, and its description follows it with nothing to tell the two apart:
//
//	Bash command             Bash command
//	Make a file
//	╌╌╌╌╌╌╌╌╌╌╌╌               touch a
//	touch a                    Make a file
//	╌╌╌╌╌╌╌╌╌╌╌╌
func (d *Dialog) Command() (text string, withDescription bool) {
	rows := row.TrimBlank(d.body)
	if len(rows) == 0 {
		return "", false
	}
	isFence := func(r row.Row) bool { return isLineOf(r, fenceGlyph) }
	if first, last := slices.IndexFunc(rows, isFence), row.LastIndex(rows, isFence); first < last {
		return withoutBar(rows[first+1 : last]), false
	}
	titleIndent := rows[0].Indent()
	rows = rows[1:]
	isNote := func(r row.Row) bool { return !r.Blank() && r.Indent() <= titleIndent }
	if end := slices.IndexFunc(rows, isNote); end >= 0 {
		rows = rows[:end]
	}
	return withoutBar(rows), true
}

// withoutBar returns the text of the rows, less the bar that stands before a command of several rows.
func withoutBar(rows []row.Row) string {
	var lines []string
	for _, r := range rows {
		lines = append(lines, strings.TrimPrefix(r.Trim().Text, frameSide))
	}
	return strings.Join(lines, "\n")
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
