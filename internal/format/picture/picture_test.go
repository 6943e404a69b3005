package picture

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/vt/screen"
	"terminal-capture/internal/vt/term"
)

func paint(format, input string, opts Options) ([]byte, error) {
	terminal := term.New(term.Options{Size: screen.Size{Rows: 3, Cols: 40}})
	terminal.Write([]byte(input))
	var out bytes.Buffer
	w := bufio.NewWriter(&out)
	err := NewEncoder(w, format, opts).Finish(terminal.Screen())
	w.Flush()
	return out.Bytes(), err
}

func TestScreenTextStaysTextInSVG(t *testing.T) {
	const text = `</text><script>&"`
	drawn, err := paint("svg", text+"\x1b]2;</title>\a\x1b]8;;javascript:x\a日\x1b]8;;https://a/?\"&\ab", Options{})
	type placed struct {
		X    int    `xml:"x,attr"`
		Text string `xml:",chardata"`
	}
	var doc struct {
		Title string   `xml:"title"`
		Texts []placed `xml:"text"`
		Links []struct {
			Address string `xml:"href,attr"`
			Text    placed `xml:"text"`
		} `xml:"a"`
	}
	if err != nil || xml.Unmarshal(drawn, &doc) != nil {
		t.Fatalf("not XML (%v): %s", err, drawn)
	}
	at := func(col int) int { return margin + col*cellWidth }
	textsMatch := slices.Equal(doc.Texts, []placed{{at(0), text}, {at(len(text)), "日"}})
	linkMatches := len(doc.Links) == 1 &&
		doc.Links[0].Address == `https://a/?"&` &&
		doc.Links[0].Text == placed{at(len(text) + 2), "b"}
	if doc.Title != "</title>" || !textsMatch || !linkMatches {
		t.Errorf("got %+v", doc)
	}
}

func TestPNG(t *testing.T) {
	warning := ""
	drawn, err := paint("png", "┌──┐\x1b[48;2;1;2;3m \x1b[mM日\r\n└──┘", Options{Warn: func(message string) { warning = message }})
	if err != nil {
		t.Fatal(err)
	}
	bitmap, err := png.Decode(bytes.NewReader(drawn))
	if err != nil || bitmap.Bounds() != image.Rect(0, 0, 40*cellWidth+2*margin, 2*cellHeight+2*margin) {
		t.Fatalf("got %v (%v)", bitmap.Bounds(), err)
	}
	is := func(x, y int, c screen.Color) bool { return bitmap.At(margin+x, margin+y) == uniform(c).C }
	for x := midX + 1; x < 3*cellWidth+midX; x++ {
		if !is(x, midY, screen.Foreground) {
			t.Fatalf("the top line has a gap at %d", x)
		}
	}
	for y := midY + 1; y < cellHeight+midY; y++ {
		if !is(midX, y, screen.Foreground) {
			t.Fatalf("the left line has a gap at %d", y)
		}
	}
	ink := 0
	for i := range cellWidth * cellHeight {
		if !is(5*cellWidth+i%cellWidth, i/cellWidth, screen.Background) {
			ink++
		}
	}
	if !is(4*cellWidth, 0, screen.RGB(1, 2, 3)) || ink < 40 || !strings.Contains(warning, "日") {
		t.Errorf("the background is %v, M has %d pixels, and the warning is %q", bitmap.At(margin+4*cellWidth, margin), ink, warning)
	}
}

func TestBoldWhiteShowsOnWhite(t *testing.T) {
	fg, bg := colors(screen.Style{FG: screen.Palette(7), BG: screen.Palette(7), Attrs: screen.Bold}, nil)
	if fg != screen.Palette(15) || bg != screen.Palette(7) {
		t.Errorf("got %s on %s", fg.Hex(), bg.Hex())
	}
}

func TestEveryShapeHasInk(t *testing.T) {
	for r := '─'; r <= '▟'; r++ {
		if shape := (shapes{}).of(string(r)); shape == nil || slices.Max(shape.Pix) == 0 {
			t.Errorf("%c is blank", r)
		}
	}
}

func TestNoSymbolIsDrawnAsAnother(t *testing.T) {
	seen := map[string]string{}
	for symbol := range strings.FieldsSeq("◆ ◇ ♦ ▲ △ ✓ ✔ √ ✗ ✘ × ⚠ ☐ ☑ ☒ ◼ ◻ ■ □ ● ○ ◯ ◉ ◐ ◑ ◒ ◓ ⏺ ⏵ ⏴ ⏸ ⏹ ▶ ► ❯ > ➜ * ✢ ✳ ✶ ✻ ✽ ⎿ └ ⠋ ⠙ e e\u0301 q q\u0301") {
		drawn, err := paint("png", symbol, Options{Warn: func(message string) { t.Error(message) }})
		if other, ok := seen[string(drawn)]; ok || err != nil {
			t.Errorf("%s is drawn as %s (%v)", symbol, other, err)
		}
		seen[string(drawn)] = symbol
	}
}

func TestPicturesUseTheProgramsColours(t *testing.T) {
	const input = "\x1b]4;1;#1234fe\a\x1b]11;#fdf6e3\a\x1b[31m█"
	drawn, _ := paint("svg", input, Options{})
	if !bytes.Contains(drawn, []byte("#1234fe")) || !bytes.Contains(drawn, []byte("#fdf6e3")) {
		t.Errorf("got %s", drawn)
	}
	drawn, _ = paint("png", input, Options{})
	bitmap, err := png.Decode(bytes.NewReader(drawn))
	if err != nil || bitmap.At(0, 0) != uniform(screen.RGB(0xfd, 0xf6, 0xe3)).C || bitmap.At(margin, margin) != uniform(screen.RGB(0x12, 0x34, 0xfe)).C {
		t.Errorf("the PNG has other colours (%v)", err)
	}
}

func TestBadFontIsNamed(t *testing.T) {
	if _, err := paint("png", "x", Options{Fonts: [][]byte{[]byte("no font")}}); err == nil || !strings.Contains(err.Error(), "--font number 1") {
		t.Errorf("got %v", err)
	}
}
