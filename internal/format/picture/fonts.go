package picture

import (
	"fmt"
	"image"
	"image/draw"
	"strings"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/gomonobolditalic"
	"golang.org/x/image/font/gofont/gomonoitalic"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"terminal-capture/internal/vt/screen"
)

// lookalikes pairs symbols that terminal programs favour, and Go Mono lacks,
// with the nearest that it has.
var lookalikes = [...]struct {
	missing string
	drawn   rune
}{
	{"❯➜", '>'}, {"❮", '<'}, {"⏺◉⬤◐◑◒◓", '●'}, {"◯", '○'}, {"✢✳✶✻✽★", '*'}, {"⏵▶▸", '►'},
	{"⏴◀◂", '◄'}, {"✓✔", '√'}, {"✗✘✕✖", '×'}, {"◆◇", '♦'}, {"∷", ':'}, {"⋯", '…'},
	{"▽▾", '▼'}, {"△▴", '▲'},
}

// fonts holds Go Mono's regular, bold, italic and bold italic, then the fallbacks.
type fonts []font.Face

const ownFaces = 4

func loadFonts(fallbacks [][]byte) (faces fonts, err error) {
	for i, file := range append([][]byte{gomono.TTF, gomonobold.TTF, gomonoitalic.TTF, gomonobolditalic.TTF}, fallbacks...) {
		face, err := loadFace(file)
		if err != nil {
			return nil, fmt.Errorf("--font number %d is not a TrueType or OpenType font: %w", i-ownFaces+1, err)
		}
		faces = append(faces, face)
	}
	return faces, nil
}

func loadFace(file []byte) (font.Face, error) {
	collection, err := opentype.ParseCollection(file)
	if err != nil {
		return nil, err
	}
	first, err := collection.Font(0)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(first, &opentype.FaceOptions{Size: fontSize, DPI: 72})
}

// draw centres a cell's character in area, and reports whether some font has
// it. Marks are drawn over it if that font has them too.
func (f fonts) draw(canvas draw.Image, area image.Rectangle, ink image.Image, cell screen.Span) bool {
	runes := []rune(cell.Text)
	face, base := f.find(runes[0], cell.Style)
	if face == nil {
		return unicode.IsSpace(runes[0])
	}
	advance, _ := face.GlyphAdvance(base)
	dot := fixed.P(area.Min.X+(area.Dx()-advance.Round())/2, area.Min.Y+baseline)
	drawer := font.Drawer{Dst: canvas, Src: ink, Face: face, Dot: dot}
	drawer.DrawString(string(base))
	for _, mark := range runes[1:] {
		if width, ok := face.GlyphAdvance(mark); ok && unicode.IsMark(mark) {
			drawer.Dot.X = dot.X + advance - width
			drawer.DrawString(string(mark))
		}
	}
	return true
}

func (f fonts) find(r rune, style screen.Style) (font.Face, rune) {
	own := 0
	if style.Has(screen.Bold) {
		own++
	}
	if style.Has(screen.Italic) {
		own += 2
	}
	for _, face := range append(fonts{f[own]}, f[ownFaces:]...) {
		if _, ok := face.GlyphAdvance(r); ok {
			return face, r
		}
	}
	for _, pair := range lookalikes {
		if strings.ContainsRune(pair.missing, r) {
			return f[own], pair.drawn
		}
	}
	return nil, r
}
