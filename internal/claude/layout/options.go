package layout

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// An option is one choice in a dialog. Each of its texts is in rows.
type option struct {
	label       []string
	description []string
}

// readOptions reads the list around the cursor, and returns its first row. A
// description stands under its label, or in a column beside it:
//
//	❯ 1. Postgres
//	     Robust and well known
//
//	❯ 1. Default ✔  Use the default model
//	  2. Opus       For complex work
func readOptions(marked []row.Row, cursor, width int) (first int, options []option) {
	rows := withoutOptionMarks(marked)
	if followsCheckBox(rows, cursor) { // the button under a list of them counts as an option while it has the cursor
		above := rows[row.LastIndex(rows[:cursor], isNumbered)]
		rows[cursor] = row.Plain(above.Text[:above.Indent()] + rows[cursor].Trim().Text)
	}
	column := rows[cursor].Indent()
	first = cursor
	for i := cursor; i >= 0 && rows[i].Indent() >= column; i-- {
		if rows[i].Indent() == column {
			first = i
		}
	}
	for i := first; i < len(rows); i++ {
		r := rows[i]
		if i > first && isRule(r) { // it sets the last option apart
			continue
		}
		if r.Indent() < column {
			break
		}
		text := r.Trim().Text
		isDescription := i != first && i != cursor && followsCheckBox(rows, i)
		if r.Indent() == column && !isDescription {
			options = append(options, newOption(text))
		} else {
			options[len(options)-1].add(text, wasWrapped(rows[i-1], text, width))
		}
	}
	splitColumns(options)
	return first, options
}

// followsCheckBox reports whether row i has no number, and stands under an option with a check box.
// It is then a description, even with no indent, or the button that goes on:
//
//	❯ 1. [ ] Logs
//	  To a file
//	     Submit
func followsCheckBox(rows []row.Row, i int) bool {
	above := row.LastIndex(rows[:i], isNumbered)
	return !isNumbered(rows[i]) && above >= 0 && numberedBox().MatchString(rows[above].Text)
}

func isNumbered(r row.Row) bool { return optionNumber().MatchString(r.Trim().Text) }

// withoutOptionMarks blanks the cursor and the tick, so that every option starts in one column.
func withoutOptionMarks(marked []row.Row) []row.Row {
	blank := strings.NewReplacer(optionCursor, " ", optionTick, " ")
	rows := make([]row.Row, len(marked))
	for i, r := range marked {
		rows[i] = row.Plain(strings.TrimRight(blank.Replace(r.Text), " "))
	}
	return rows
}

// newOption starts an option with its first row, less the number and the check box.
func newOption(text string) option {
	text = optionNumber().ReplaceAllString(text, "")
	text = checkBox().ReplaceAllString(text, "")
	return option{label: []string{text}}
}

// add gives an option a later row: more of its label if that was wrapped, or else of its description.
func (o *option) add(text string, wrapped bool) {
	if wrapped && len(o.description) == 0 {
		o.label = append(o.label, text)
	} else {
		o.description = append(o.description, text)
	}
}

// wasWrapped reports whether the first word of text would not have fitted on the row above.
func wasWrapped(above row.Row, text string, width int) bool {
	const margin = 8 // at most, for a dialog's frame and padding
	word, _, _ := strings.Cut(text, " ")
	return above.Width()+1+screen.Width(word) > width-margin
}

// splitColumns moves a second column to the descriptions, if several options have one.
func splitColumns(options []option) {
	const gap = "  "
	withGap := 0
	for _, o := range options {
		if strings.Contains(o.label[0], gap) {
			withGap++
		}
	}
	if withGap < 2 {
		return
	}
	for i, o := range options {
		label, beside, ok := strings.Cut(o.label[0], gap)
		if !ok {
			continue
		}
		// What seemed to be the label's later rows are those of the second column.
		description := slices.Concat([]string{strings.TrimSpace(beside)}, o.label[1:], o.description)
		options[i].label = []string{label}
		options[i].description = description
	}
}
