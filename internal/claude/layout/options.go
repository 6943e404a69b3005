package layout

import (
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// An option is one choice in a dialog. Each of its texts is in rows.
type option struct{ label, description []string }

// readOptions reads the list around the cursor, and returns its first row. A
// description stands under its label, or in a column beside it:
//
//	❯ 1. Postgres
//	     Robust and well known
//
//	❯ 1. Default ✔  Use the default model
//	  2. Opus       For complex work
func readOptions(framed []row.Row, cursor, width int) (first int, options []option) {
	// Without the cursor and the tick, every option starts in one column.
	unmark := strings.NewReplacer(optionCursor, " ", optionTick, " ")
	rows := make([]row.Row, len(framed))
	for i, r := range framed {
		rows[i] = row.Plain(strings.TrimRight(unmark.Replace(r.Text), " "))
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
		text := r.Trim().Text
		switch {
		case i > first && isRule(r): // it sets the last option apart
		case r.Indent() < column:
			return first, splitColumns(options)
		case r.Indent() == column:
			text = checkBox().ReplaceAllString(optionNumber().ReplaceAllString(text, ""), "")
			options = append(options, option{label: []string{text}})
		default:
			options[len(options)-1].add(text, wasWrapped(rows[i-1], text, width))
		}
	}
	return first, splitColumns(options)
}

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
func splitColumns(options []option) []option {
	const gap = "  "
	count := 0
	for _, o := range options {
		if strings.Contains(o.label[0], gap) {
			count++
		}
	}
	for i, o := range options {
		if label, beside, ok := strings.Cut(o.label[0], gap); ok && count >= 2 {
			o.label[0] = strings.TrimSpace(beside)
			options[i] = option{label: []string{label}, description: append(o.label, o.description...)}
		}
	}
	return options
}
