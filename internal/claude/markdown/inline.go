package markdown

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// A markup is what Markdown can say of a piece of text.
type markup struct {
	attrs screen.Attrs
	code  bool
	link  string
}

// A piece is a stretch of a line that has one markup.
type piece struct {
	text string
	markup
}

// A delimiter surrounds text that has an attribute, or else a link.
type delimiter struct {
	open, close string
	attr        screen.Attrs
	link        string
}

var emphasis = []delimiter{
	{open: "~~", close: "~~", attr: screen.Strike},
	{open: "**", close: "**", attr: screen.Bold},
	{open: "*", close: "*", attr: screen.Italic},
}

// covers reports whether text with this markup belongs inside the delimiter.
func (d delimiter) covers(m markup) bool {
	if d.link != "" {
		return m.link == d.link
	}
	return m.attrs&d.attr != 0
}

// inline returns a line with its emphasis, code and links. The attributes in
// implied belong to the line as a whole, and are not marked.
func (c *composer) inline(r row.Row, implied screen.Attrs) string {
	if r.Runs == nil {
		return r.Text
	}
	var out strings.Builder
	var open []delimiter // outermost first
	closeFrom := func(n int) {
		for _, d := range slices.Backward(open[n:]) {
			out.WriteString(d.close)
		}
		open = open[:n]
	}
	pieces := c.pieces(r, implied)
	for i, p := range pieces {
		endsHere := func(d delimiter) bool { return !d.covers(p.markup) }
		if n := slices.IndexFunc(open, endsHere); n >= 0 {
			closeFrom(n)
		}
		for _, d := range delimitersOf(pieces[i:]) {
			if !slices.Contains(open, d) {
				open = append(open, d)
				out.WriteString(d.open)
			}
		}
		if p.code {
			p.text = codeSpan(p.text)
		}
		out.WriteString(p.text)
	}
	closeFrom(0)
	return out.String()
}

// pieces divides a line by markup. Spaces get the markup that their neighbours
// share: a delimiter cannot stand next to one, and newer releases skip over
// spaces instead of drawing them.
func (c *composer) pieces(r row.Row, implied screen.Attrs) []piece {
	cut := cutter{line: r.Text}
	offset := 0 // of the run, in the line
	for run, style := range r.Styled() {
		words := strings.Trim(run, " ")
		start := offset + strings.Index(run, words)
		offset += len(run)
		if words == "" {
			continue
		}
		m := c.markupOf(words, style, implied)
		if spellsLink(r.Text, start, words, m.link) {
			m.link = ""
		}
		cut.extendTo(start, c.between(cut.lastMarkup(), m))
		cut.extendTo(start+len(words), m)
	}
	return cut.pieces
}

// A cutter cuts a line into pieces, from left to right.
type cutter struct {
	line       string
	pieces     []piece
	start, end int // of the last piece, in the line
}

// extendTo gives a markup to the text from the end of the last piece up to an offset.
func (c *cutter) extendTo(end int, m markup) {
	if end == c.end {
		return
	}
	if len(c.pieces) == 0 || c.lastMarkup() != m {
		c.pieces = append(c.pieces, piece{markup: m})
		c.start = c.end
	}
	c.end = end
	c.pieces[len(c.pieces)-1].text = c.line[c.start:c.end]
}

func (c *cutter) lastMarkup() markup {
	if len(c.pieces) == 0 {
		return markup{}
	}
	return c.pieces[len(c.pieces)-1].markup
}

func (c *composer) markupOf(words string, style screen.Style, implied screen.Attrs) markup {
	const marked = screen.Bold | screen.Italic | screen.Strike
	isAddress := strings.HasPrefix(words, "http://") || strings.HasPrefix(words, "https://")
	hasLinkColour := isAddress && c.ColoursLinks
	return markup{
		attrs: style.Attrs & marked &^ implied,
		code:  row.IsCodeColour(style) && !hasLinkColour,
		link:  style.Link,
	}
}

// spellsLink reports whether the words at an offset in the line are a part of
// the address that they link to. Such an address needs no brackets.
func spellsLink(line string, offset int, words, link string) bool {
	if link == "" || !strings.Contains(link, words) {
		return false
	}
	around := line[max(offset-len(link), 0):min(offset+len(link), len(line))]
	return strings.Contains(around, strings.TrimPrefix(link, "mailto:"))
}

// between returns the markup of the spaces between two pieces.
func (c *composer) between(before, after markup) markup {
	shared := markup{attrs: before.attrs & after.attrs}
	if after.code && !c.SkipsSpaces { // a space inside code would have had its colour
		return shared
	}
	shared.code = before.code && after.code
	if before.link == after.link {
		shared.link = after.link
	}
	return shared
}

// delimitersOf returns those of the first piece, with the one that reaches furthest first.
func delimitersOf(pieces []piece) []delimiter {
	first := pieces[0]
	var all []delimiter
	for _, d := range emphasis {
		if d.covers(first.markup) {
			all = append(all, d)
		}
	}
	if first.link != "" {
		all = append(all, delimiter{open: "[", close: "](" + first.link + ")", link: first.link})
	}
	slices.SortStableFunc(all, func(a, b delimiter) int { return b.reach(pieces) - a.reach(pieces) })
	return all
}

// reach returns how many of the first pieces the delimiter covers.
func (d delimiter) reach(pieces []piece) int {
	const far = 64 // beyond this the order hardly matters, and a limit keeps the time linear
	n := 0
	for n < min(len(pieces), far) && d.covers(pieces[n].markup) {
		n++
	}
	return n
}

func codeSpan(text string) string {
	ticks := longerRun(text, "`")
	if strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// longerRun returns ticks, lengthened until text does not contain it.
func longerRun(text, ticks string) string {
	length := len(ticks)
	run := 0 // of backticks, up to here
	for _, b := range []byte(text) {
		if b == '`' {
			run++
		} else {
			run = 0
		}
		length = max(length, run+1)
	}
	return strings.Repeat("`", length)
}
