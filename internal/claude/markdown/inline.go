package markdown

import (
	"slices"
	"strings"

	"terminal-capture/internal/claude/row"
	"terminal-capture/internal/vt/screen"
)

// A look is what Markdown can say of a piece of text.
type look struct {
	attrs screen.Attrs
	code  bool
	link  string
}

type piece struct {
	text string
	look
}

// A delimiter surrounds text that has some look.
type delimiter struct {
	open, close string
	covers      func(look) bool
}

// inline writes a line with its emphasis, code and links. The attributes in
// implied belong to the line as a whole, and are not marked.
func (c *composer) inline(r row.Row, implied screen.Attrs) string {
	if r.Runs == nil {
		return r.Text
	}
	pieces := c.pieces(r, implied)
	var out strings.Builder
	var open []delimiter
	closeFrom := func(n int) {
		for ; len(open) > n; open = open[:len(open)-1] {
			out.WriteString(open[len(open)-1].close)
		}
	}
	for i, p := range pieces {
		if n := slices.IndexFunc(open, func(d delimiter) bool { return !d.covers(p.look) }); n >= 0 {
			closeFrom(n)
		}
		for _, d := range delimitersOf(pieces[i:]) {
			if !slices.ContainsFunc(open, func(o delimiter) bool { return o.open == d.open }) {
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

// pieces divides a line by look. Spaces get the look that their neighbours
// share: a delimiter cannot stand next to one, and newer releases skip over
// spaces instead of drawing them.
func (c *composer) pieces(r row.Row, implied screen.Attrs) (pieces []piece) {
	start, end := 0, 0 // of the last piece, in the text
	add := func(text string, l look) {
		if text == "" {
			return
		}
		if n := len(pieces); n == 0 || pieces[n-1].look != l {
			pieces, start = append(pieces, piece{look: l}), end
		}
		end += len(text)
		pieces[len(pieces)-1].text = r.Text[start:end]
	}
	gap := ""
	for text, style := range r.Styled() {
		word := strings.Trim(text, " ")
		if word == "" {
			gap += text
			continue
		}
		lead := strings.Index(text, word)
		l := look{attrs: style.Attrs & (screen.Bold | screen.Italic | screen.Strike) &^ implied, code: row.IsCodeColour(style), link: style.Link}
		if isAddress := strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://"); isAddress && c.ColoursLinks {
			l.code = false
		}
		if spellsLink(r.Text, end+len(gap)+lead, word, l.link) {
			l.link = ""
		}
		var shared look
		if n := len(pieces); n > 0 {
			shared = c.between(pieces[n-1].look, l)
		}
		add(gap+text[:lead], shared)
		add(word, l)
		gap = text[lead+len(word):]
	}
	return pieces
}

// spellsLink reports whether the word at an offset in the line is a part of the address that it links to.
func spellsLink(line string, offset int, word, link string) bool {
	around := line[max(offset-len(link), 0):min(offset+len(link), len(line))]
	return link != "" && strings.Contains(link, word) && strings.Contains(around, strings.TrimPrefix(link, "mailto:"))
}

// between returns the look of the spaces between two pieces.
func (c *composer) between(before, after look) look {
	shared := look{attrs: before.attrs & after.attrs}
	if after.code && !c.SkipsSpaces {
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
	has := func(attr screen.Attrs) func(look) bool { return func(l look) bool { return l.attrs&attr != 0 } }
	link := pieces[0].link
	all := slices.DeleteFunc([]delimiter{
		{"~~", "~~", has(screen.Strike)}, {"**", "**", has(screen.Bold)}, {"*", "*", has(screen.Italic)},
		{"[", "](" + link + ")", func(l look) bool { return link != "" && l.link == link }},
	}, func(d delimiter) bool { return !d.covers(pieces[0].look) })
	reach := func(d delimiter) (n int) {
		const far = 64 // pieces; the order no longer matters, and the time stays linear
		for n < min(len(pieces), far) && d.covers(pieces[n].look) {
			n++
		}
		return n
	}
	slices.SortStableFunc(all, func(a, b delimiter) int { return reach(b) - reach(a) })
	return all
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
	length, run := len(ticks), 0
	for _, b := range []byte(text) {
		run++
		if b != '`' {
			run = 0
		}
		length = max(length, run+1)
	}
	return strings.Repeat("`", length)
}
