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

func writePNG(w io.Writer, lines []screen.Line, bounds image.Rectangle, theme *screen.Theme, opts Options) error {
	if bounds.Dx()*bounds.Dy() > maxPixels {
		return fmt.Errorf("%dx%d pixels are over the limit of 64 million for a PNG; use a smaller screen, or svg", bounds.Dx(), bounds.Dy())
	}
	fonts, err := loadFonts(opts.Fonts)
	if err != nil {
		return err
	}
	canvas := image.NewRGBA(bounds)
	fill := func(r image.Rectangle, c screen.Color) { draw.Draw(canvas, r, uniform(c), image.Point{}, draw.Src) }
	fill(bounds, theme.Background())
	for row, line := range lines {
		for span := range line.Spans() {
			paintSpan(row, span, theme, fill)
		}
	}
	cache, missing := shapes{}, map[string]bool{}
	for row, line := range lines {
		for cell := range line.Cells() {
			fg, bg := colors(cell.Style, theme)
			area := box(row, cell)
			switch shape := cache.of(cell.Text); {
			case cell.Text == " " || cell.Style.Has(screen.Hidden):
			case shape != nil:
				draw.DrawMask(canvas, area, uniform(fg), image.Point{}, shape, image.Point{}, draw.Over)
			case !fonts.draw(canvas, area, uniform(fg), cell):
				missing[cell.Text] = true
				outline := image.Rect(area.Min.X+2, area.Min.Y+4, area.Max.X-2, area.Min.Y+baseline+1)
				fill(outline, fg)
				fill(outline.Inset(1), bg)
			}
		}
	}
	if len(missing) > 0 {
		examples := slices.Sorted(maps.Keys(missing))
		opts.Warn(fmt.Sprintf("no glyph for %d character(s), drawn as boxes: %s; use --format svg, or vtrender --font",
			len(missing), strings.Join(examples[:min(len(examples), 8)], " ")))
	}
	return png.Encode(w, canvas)
}

func uniform(c screen.Color) *image.Uniform {
	r, g, b := c.Channels()
	return image.NewUniform(color.RGBA{r, g, b, 0xff})
}
