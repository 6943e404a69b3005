package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"maps"
	"slices"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// maxPixels keeps the bitmap within 256 MiB.
const maxPixels = 64 << 20

// A bitmap paints the cells of a PNG.
type bitmap struct {
	canvas  *image.RGBA
	theme   *screen.Theme
	fonts   *fonts
	shapes  shapes
	missing map[string]bool // the characters that no font has
}

func writePNG(w io.Writer, lines []screen.Line, bounds image.Rectangle, theme *screen.Theme, opts Options) error {
	if bounds.Dx()*bounds.Dy() > maxPixels {
		return fmt.Errorf("%dx%d pixels are over the limit of 64 million for a PNG; use a smaller screen, or svg",
			bounds.Dx(), bounds.Dy())
	}
	fonts, err := loadFonts(opts.Fonts)
	if err != nil {
		return err
	}
	b := bitmap{
		canvas:  image.NewRGBA(bounds),
		theme:   theme,
		fonts:   fonts,
		shapes:  shapes{},
		missing: map[string]bool{},
	}
	b.fill(bounds, theme.Background())
	// All backgrounds come first, as a glyph may reach outside its cell.
	for row, line := range lines {
		for span := range line.Spans() {
			paintSpan(row, span, theme, b.fill)
		}
	}
	for row, line := range lines {
		for cell := range line.Cells() {
			b.drawCell(row, cell)
		}
	}
	if len(b.missing) > 0 {
		examples := slices.Sorted(maps.Keys(b.missing))
		opts.Warn(fmt.Sprintf("no glyph for %d character(s), drawn as boxes: %s; use --format svg, or vtrender --font",
			len(b.missing), strings.Join(examples[:min(len(examples), 8)], " ")))
	}
	return png.Encode(w, b.canvas)
}

func (b *bitmap) fill(area image.Rectangle, c screen.Color) {
	draw.Draw(b.canvas, area, uniform(c), image.Point{}, draw.Src)
}

// drawCell draws a character as a shape, or from a font, or else as a hollow box.
func (b *bitmap) drawCell(row int, cell screen.Span) {
	if cell.Text == " " || cell.Style.Has(screen.Hidden) {
		return
	}
	fg, bg := colors(cell.Style, b.theme)
	area := box(row, cell)
	if shape := b.shapes.of(cell.Text); shape != nil {
		draw.DrawMask(b.canvas, area, uniform(fg), image.Point{}, shape, image.Point{}, draw.Over)
		return
	}
	if b.fonts.draw(b.canvas, area, uniform(fg), cell) {
		return
	}
	b.missing[cell.Text] = true
	outline := image.Rect(area.Min.X+2, area.Min.Y+4, area.Max.X-2, area.Min.Y+baseline+1)
	b.fill(outline, fg)
	b.fill(outline.Inset(1), bg)
}

func uniform(c screen.Color) *image.Uniform {
	r, g, b := c.Channels()
	return image.NewUniform(color.RGBA{R: r, G: g, B: b, A: opaque})
}
