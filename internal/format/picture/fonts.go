package picture

import (
	"fmt"
	"image"
	"image/draw"
	"slices"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/gomonobolditalic"
	"golang.org/x/image/font/gofont/gomonoitalic"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"

	"terminal-capture/internal/vt/screen"
)

// fonts are the faces that a PNG is drawn with.
type fonts struct {
	regular, bold, italic, boldItalic font.Face // Go Mono
	// fallbacks are the user's fonts, and last DejaVu Sans Mono, for its symbols.
	fallbacks []font.Face
}

func loadFonts(userFonts [][]byte) (*fonts, error) {
	goMono := [][]byte{gomono.TTF, gomonobold.TTF, gomonoitalic.TTF, gomonobolditalic.TTF}
	var faces []font.Face
	for i, file := range slices.Concat(goMono, userFonts, [][]byte{dejavusansmono.TTF}) {
		face, err := loadFace(file)
		if err != nil { // the built-in ones always load
			return nil, fmt.Errorf("--font number %d is not a TrueType or OpenType font: %w", i-len(goMono)+1, err)
		}
		faces = append(faces, face)
	}
	return &fonts{
		regular:    faces[0],
		bold:       faces[1],
		italic:     faces[2],
		boldItalic: faces[3],
		fallbacks:  faces[4:],
	}, nil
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

// draw centres a cell's character in area, with its marks, and reports whether some font has all of that.
func (f *fonts) draw(canvas draw.Image, area image.Rectangle, ink image.Image, cell screen.Span) bool {
	runes := slices.DeleteFunc([]rune(norm.NFC.String(cell.Text)), isInvisible)
	if len(runes) == 0 {
		return true
	}
	face := f.find(runes, cell.Style)
	isSequence := slices.ContainsFunc(runes[1:], func(r rune) bool { return !unicode.IsMark(r) }) // such as a flag
	if face == nil || isSequence {
		return false
	}
	advance, _ := face.GlyphAdvance(runes[0])
	dot := fixed.P(area.Min.X+(area.Dx()-advance.Round())/2, area.Min.Y+baseline)
	drawer := font.Drawer{Dst: canvas, Src: ink, Face: face}
	for _, r := range runes { // each ends where the first does, which puts a mark over its letter
		width, _ := face.GlyphAdvance(r)
		drawer.Dot = fixed.Point26_6{X: dot.X + advance - width, Y: dot.Y}
		drawer.DrawString(string(r))
	}
	return true
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.White_Space, unicode.Variation_Selector, unicode.Cf)
}

// find returns the first face that has all the runes, or nil.
func (f *fonts) find(runes []rune, style screen.Style) font.Face {
	for _, face := range append([]font.Face{f.goMono(style)}, f.fallbacks...) {
		lacks := func(r rune) bool {
			_, ok := face.GlyphAdvance(r)
			return !ok
		}
		if !slices.ContainsFunc(runes, lacks) {
			return face
		}
	}
	return nil
}

func (f *fonts) goMono(style screen.Style) font.Face {
	switch {
	case style.Has(screen.Bold) && style.Has(screen.Italic):
		return f.boldItalic
	case style.Has(screen.Bold):
		return f.bold
	case style.Has(screen.Italic):
		return f.italic
	default:
		return f.regular
	}
}
