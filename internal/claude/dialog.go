package claude

import (
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A dialog is a question with a list of options, one of them under a cursor.
type dialog struct {
	question string
	details  []string // the other text above the options
	options  []string
}

// cutDialog finds a dialog at the end of the screen: in a frame, under a rule,
// or during set-up straight under the banner.
func (l *layout) cutDialog() {
	rows := l.transcript
	cursor := lastIndex(rows, func(r row) bool {
		text := unframed(r).Text
		_, numbered := optionNumber(strings.TrimPrefix(text, optionCursor+" "))
		return strings.HasPrefix(strings.TrimLeft(text, " "), optionCursor+" ") && (text[0] == ' ' || numbered)
	})
	if cursor < 0 || slices.ContainsFunc(rows[cursor+1:], row.startsMessage) {
		return
	}
	top := lastIndex(rows[:cursor], func(r row) bool { return isRule(r) || strings.HasPrefix(r.Text, frameTop) })
	if top < 0 && !l.hasBanner ||
		slices.ContainsFunc(rows[top+1:cursor], row.startsMessage) {
		return
	}
	body := make([]row, 0, len(rows)-top)
	for _, r := range rows[top+1:] {
		body = append(body, unframed(r))
	}
	d := readDialog(body, cursor-top-1)
	isClaude := l.hasBanner || dialogSign().MatchString(plainText(body)) ||
		slices.ContainsFunc(rows[:top+1], func(r row) bool { return r.markedBy(answerMarks) })
	if !isClaude || len(d.options) < 2 {
		return
	}
	if l.dialog, l.transcript = d, rows[:max(top, 0)]; top >= 0 {
		l.width = rows[top].Width()
	}
}

func unframed(r row) row {
	if text, ok := strings.CutPrefix(r.Text, frameSide); ok {
		return row{screen.Line{Text: strings.TrimRight(strings.TrimSuffix(text, frameSide), " ")}}
	}
	return r
}

func readDialog(rows []row, cursor int) *dialog {
	// Without the cursor and the tick, every option starts in one column.
	bare := func(i int) row {
		text := strings.NewReplacer(optionCursor, " ", optionTick, " ").Replace(rows[i].Text)
		return row{screen.Line{Text: strings.TrimRight(text, " ")}}
	}
	column, first := bare(cursor).indent(), cursor
	for i := cursor; i >= 0 && bare(i).indent() >= column; i-- {
		if bare(i).indent() == column {
			first = i
		}
	}
	d := new(dialog)
	for i := first; i < len(rows) && bare(i).indent() >= column; i++ {
		option, _ := optionNumber(bare(i).trimmed().Text)
		if bare(i).indent() > column {
			d.options[len(d.options)-1] += " " + option
		} else {
			d.options = append(d.options, option)
		}
	}
	d.readQuestion(trimBlank(rows[:first]))
	return d
}

// optionNumber removes a number such as "2. " from the start of text.
func optionNumber(text string) (rest string, numbered bool) {
	if rest = strings.TrimLeft(text, "0123456789"); rest != text && strings.HasPrefix(rest, ". ") {
		return strings.TrimLeft(rest[1:], " "), true
	}
	return text, false
}

// readQuestion takes the last row with a question mark, or else the start of the last paragraph.
func (d *dialog) readQuestion(rows []row) {
	end := lastIndex(rows, func(r row) bool { return strings.HasSuffix(r.Text, "?") })
	start := end
	if end < 0 {
		start = lastIndex(rows, row.blank) + 1
		end = min(start, len(rows)-1)
	}
	// A question that was wrapped goes on in lower case.
	for start > 0 && start < len(rows) && !rows[start-1].blank() && !startsSentence(rows[start].trimmed().Text) {
		start--
	}
	d.question = strings.Join(strings.Fields(plainText(rows[start:end+1])), " ")
	for _, r := range slices.Concat(rows[:start], rows[end+1:]) {
		if text := strings.Trim(r.Text, " "+ruleGlyph+dashedGlyph+frameSide+frameTop+frameBottom+"╮╯"); hasWord(text) {
			d.details = append(d.details, text)
		}
	}
}
