package playback

import (
	"fmt"

	"terminal-capture/internal/format/textenc"
	"terminal-capture/internal/vt/screen"
)

// warnings lists the ways in which the screen may not be what the writer meant.
func (p *Player) warnings(repair *textenc.Repair) (messages []string) {
	if repair.Strays > 0 {
		messages = append(messages, fmt.Sprintf(
			"not valid UTF-8: read %d stray byte(s) as Latin-1 (Windows-1252); for another encoding use iconv", repair.Strays))
	}
	isCutOff := repair.Cut || p.term.Pending()
	if isCutOff && p.opts.At == nil {
		messages = append(messages, "the input ends inside an escape sequence or a character, which is dropped")
	}
	const indented = "so some lines are indented as on a terminal; for a log, use --newline lf"
	if p.term.Staircase() {
		messages = append(messages, "the line endings are mixed, "+indented)
	}
	if p.term.AddressedLog() {
		messages = append(messages, "the input moves the cursor but has no CR LF, "+indented)
	}
	messages = append(messages, p.term.Faults().Warnings()...)
	return append(messages, p.sizeWarnings()...)
}

// sizeWarnings lists the signs that the screen is too small. Old frames that remain
// are no such sign at the input's own size: the real terminal showed them too.
func (p *Player) sizeWarnings() (messages []string) {
	misfit := p.term.Misfit()
	size := p.term.Size()
	if needed := misfit.Needed; needed != (screen.Size{}) {
		messages = append(messages, fmt.Sprintf(
			"text is drawn outside the screen of %d by %d; give the size at which the input was captured, at least --rows %d --cols %d",
			size.Rows, size.Cols, needed.Rows, needed.Cols))
	}
	if misfit.Narrow && size.Cols != p.ownSize.Cols {
		messages = append(messages, fmt.Sprintf(
			"lines wider than %d columns are redrawn, so old frames remain; give the width with --cols, or use --join --newline lf",
			size.Cols))
	}
	if misfit.Short && size.Rows != p.ownSize.Rows {
		messages = append(messages, fmt.Sprintf(
			"a block taller than %d rows is redrawn, so old frames remain; give the height with --rows", size.Rows))
	}
	return messages
}
