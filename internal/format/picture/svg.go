package picture

import (
	"bufio"
	"fmt"
	"image"
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// An svg writes the elements of a picture.
type svg struct {
	w       *bufio.Writer
	escaper *strings.Replacer
	theme   *screen.Theme
	shapes  shapes
	defined map[*image.Alpha]int // the id of each shape that has been written
}

func writeSVG(w *bufio.Writer, lines []screen.Line, bounds image.Rectangle, shown screen.Screen) {
	s := svg{
		w: w,
		escaper: strings.NewReplacer(
			"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;",
			"\ufffe", "\ufffd", "\uffff", "\ufffd", // XML does not allow these two
		),
		theme:   shown.Theme,
		shapes:  shapes{},
		defined: map[*image.Alpha]int{},
	}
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
	first := "" // the text of the piece's first cell
	for cell := range line.Cells() {
		bothASCII := len(first) == 1 && len(cell.Text) == 1
		sameShape := cell.Text == first && s.shapes.of(first) != nil
		extendsPiece := bothASCII || sameShape
		if extendsPiece && cell.Style == piece.Style {
			piece.Text += cell.Text
			piece.Width++
			continue
		}
		s.piece(row, piece, s.shapes.of(first))
		piece = cell
		first = cell.Text
	}
	s.piece(row, piece, s.shapes.of(first))
}

func (s *svg) piece(row int, span screen.Span, shape *image.Alpha) {
	if strings.Trim(span.Text, " ") == "" || span.Style.Has(screen.Hidden) {
		return
	}
	fg, _ := colors(span.Style, s.theme)
	area := box(row, span)
	attrs := `fill="` + fg.Hex() + `"`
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
	// A path has one opacity. A shade such as ▒ keeps its own; in any other shape a pixel is on or off.
	opacity := 1.0
	cutoff := uint8(0x80)
	if faintest := slices.Min(shape.Pix); faintest > 0 && faintest == slices.Max(shape.Pix) {
		opacity = float64(faintest) / opaque
		cutoff = 1
	}
	fmt.Fprintf(s.w, `<defs><path id="s%d" fill-opacity="%.2f" d="`, id, opacity)
	s.path(shape, cutoff)
	s.w.WriteString(`"/></defs>`)
	return id
}

// path writes a rectangle for each run of pixels that reach cutoff. Equal rows share their rectangles.
func (s *svg) path(shape *image.Alpha, cutoff uint8) {
	rowAt := func(y int) []byte { return shape.Pix[y*cellWidth:][:cellWidth] }
	for y := 0; y < cellHeight; {
		row := rowAt(y)
		height := 1
		for y+height < cellHeight && slices.Equal(rowAt(y+height), row) {
			height++
		}
		for x := 0; x < cellWidth; x++ {
			start := x
			for x < cellWidth && row[x] >= cutoff {
				x++
			}
			if width := x - start; width > 0 {
				fmt.Fprintf(s.w, "M%d %dh%dv%dh-%dz", start, y, width, height, width)
			}
		}
		y += height
	}
}
