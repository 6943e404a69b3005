package picture

import (
	"bufio"
	"fmt"
	"image"
	"strings"

	"terminal-capture/internal/vt/screen"
)

type svg struct {
	w       *bufio.Writer
	escaper *strings.Replacer
	theme   *screen.Theme
	shapes  shapes
	defined map[*image.Alpha]int
}

func writeSVG(w *bufio.Writer, lines []screen.Line, bounds image.Rectangle, shown screen.Screen) {
	s := svg{w: w, theme: shown.Theme, shapes: shapes{}, defined: map[*image.Alpha]int{}, escaper: strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\ufffe", "\ufffd", "\uffff", "\ufffd")}
	// The common monospaced fonts are 0.602 wide, so this size fills a cell
	// even where textLength is not honoured.
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d" `+
		`font-family="'DejaVu Sans Mono',Menlo,'Go Mono',Consolas,monospace" font-size="19.93" `+
		`shape-rendering="crispEdges" text-rendering="geometricPrecision" xml:space="preserve">`+"\n"+
		"<style>text{white-space:pre;font-variant-ligatures:none}</style>\n",
		bounds.Dx()*2/3, bounds.Dy()*2/3, bounds.Dx(), bounds.Dy())
	if shown.Title != "" {
		fmt.Fprintf(w, "<title>%s</title>\n", s.escaper.Replace(shown.Title))
	}
	s.rect(bounds, s.theme.Background())
	for row, line := range lines {
		for span := range line.Spans() {
			paintSpan(row, span, s.theme, s.rect)
		}
	}
	for row, line := range lines {
		s.line(row, line)
	}
	w.WriteString("</svg>\n")
}

func (s *svg) rect(r image.Rectangle, c screen.Color) {
	fmt.Fprintf(s.w, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", r.Min.X, r.Min.Y, r.Dx(), r.Dy(), c.Hex())
}

// line writes a stretch of ASCII, or of one shape, as one element. Any other
// character may come from a font of another width, so it is placed by itself.
func (s *svg) line(row int, line screen.Line) {
	var piece screen.Span
	first := ""
	for cell := range line.Cells() {
		bothASCII := len(first) == 1 && len(cell.Text) == 1
		if cell.Style == piece.Style && (bothASCII || cell.Text == first && s.shapes.of(first) != nil) {
			piece.Text += cell.Text
			piece.Width++
			continue
		}
		s.piece(row, piece, s.shapes.of(first))
		piece, first = cell, cell.Text
	}
	s.piece(row, piece, s.shapes.of(first))
}

func (s *svg) piece(row int, span screen.Span, shape *image.Alpha) {
	if strings.Trim(span.Text, " ") == "" || span.Style.Has(screen.Hidden) {
		return
	}
	fg, _ := colors(span.Style, s.theme)
	area, attrs := box(row, span), `fill="`+fg.Hex()+`"`
	if shape != nil {
		id := s.define(shape)
		s.w.WriteString("<g " + attrs + ">")
		for x := area.Min.X; x < area.Max.X; x += cellWidth {
			fmt.Fprintf(s.w, `<use href="#s%d" x="%d" y="%d"/>`, id, x, area.Min.Y)
		}
		s.w.WriteString("</g>")
		attrs = `fill="none"` // the text is still there, to be selected and searched
	}
	if span.Style.Has(screen.Bold) {
		attrs += ` font-weight="bold"`
	}
	if span.Style.Has(screen.Italic) {
		attrs += ` font-style="italic"`
	}
	element := fmt.Sprintf(`<text x="%d" y="%d" textLength="%d" %s>%s</text>`,
		area.Min.X, area.Min.Y+baseline, area.Dx(), attrs, s.escaper.Replace(span.Text))
	if span.Style.WebLink() != "" {
		element = `<a href="` + s.escaper.Replace(span.Style.Link) + `">` + element + "</a>"
	}
	s.w.WriteString(element + "\n")
}

// define writes a shape the first time that it is used, and returns its id.
func (s *svg) define(shape *image.Alpha) int {
	if id, ok := s.defined[shape]; ok {
		return id
	}
	id := len(s.defined)
	s.defined[shape] = id
	opacity, cutoff := 1.0, uint8(0x80)
	if shade := shape.Pix[0]; strings.Count(string(shape.Pix), string([]byte{shade})) == len(shape.Pix) && shade > 0 {
		opacity, cutoff = float64(shade)/0xff, 1
	}
	fmt.Fprintf(s.w, `<defs><path id="s%d" fill-opacity="%.2f" d="`, id, opacity)
	rowAt := func(y int) []byte { return shape.Pix[y*cellWidth:][:cellWidth] }
	for y := 0; y < cellHeight; {
		height := 1
		for y+height < cellHeight && string(rowAt(y+height)) == string(rowAt(y)) {
			height++
		}
		for x := 0; x < cellWidth; x++ {
			start := x
			for x < cellWidth && rowAt(y)[x] >= cutoff {
				x++
			}
			if x > start {
				fmt.Fprintf(s.w, "M%d %dh%dv%dh-%[3]dz", start, y, x-start, height)
			}
		}
		y += height
	}
	s.w.WriteString(`"/></defs>`)
	return id
}
