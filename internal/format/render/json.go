package render

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// maxJoined is where a joined line is cut, to bound memory. Its parts say "wrapped".
const maxJoined = 256 << 10

// A jsonEncoder writes "lines" first, so that they can stream.
type jsonEncoder struct {
	w       *bufio.Writer
	join    bool
	count   int  // of lines, the blank ones that are held back included
	blanks  int  // lines that are held back until text follows
	started bool // the array of lines has been opened

	// The line so far, of the rows being joined:
	text  []byte
	spans []jsonSpan
	col   int
}

// A jsonScreen is the members that follow "lines".
type jsonScreen struct {
	screen.Size
	Cursor     screen.Cursor `json:"cursor"`
	Title      string        `json:"title"`
	Alternate  bool          `json:"alt_screen"`
	Scrollback int           `json:"scrollback"`
	Status     screen.Status `json:"status"`
	Colors     *jsonTheme    `json:"colors,omitempty"`
}

type jsonLine struct {
	Text    string     `json:"text"`
	Wrapped bool       `json:"wrapped"`
	Spans   []jsonSpan `json:"spans"`
}

type jsonSpan struct {
	Col       int       `json:"col"`
	Text      string    `json:"text"`
	FG        jsonColor `json:"fg,omitempty"`
	BG        jsonColor `json:"bg,omitempty"`
	Bold      bool      `json:"bold,omitempty"`
	Dim       bool      `json:"dim,omitempty"`
	Italic    bool      `json:"italic,omitempty"`
	Underline bool      `json:"underline,omitempty"`
	Blink     bool      `json:"blink,omitempty"`
	Reverse   bool      `json:"reverse,omitempty"`
	Hidden    bool      `json:"hidden,omitempty"`
	Strike    bool      `json:"strike,omitempty"`
	Link      string    `json:"link,omitempty"`
}

func spanOf(col int, text string, style screen.Style) jsonSpan {
	return jsonSpan{
		Col:       col,
		Text:      text,
		FG:        jsonColor(style.FG),
		BG:        jsonColor(style.BG),
		Bold:      style.Has(screen.Bold),
		Dim:       style.Has(screen.Dim),
		Italic:    style.Has(screen.Italic),
		Underline: style.Has(screen.Underline),
		Blink:     style.Has(screen.Blink),
		Reverse:   style.Has(screen.Reverse),
		Hidden:    style.Has(screen.Hidden),
		Strike:    style.Has(screen.Strike),
		Link:      style.Link,
	}
}

// A jsonColor is a palette number or "#rrggbb".
type jsonColor screen.Color

func (c jsonColor) MarshalJSON() ([]byte, error) {
	if n, ok := screen.Color(c).Index(); ok {
		return strconv.AppendInt(nil, int64(n), 10), nil
	}
	return []byte(`"` + screen.Color(c).Hex() + `"`), nil
}

// A jsonTheme has the colours that have been set.
type jsonTheme struct {
	FG      jsonColor         `json:"fg,omitempty"`
	BG      jsonColor         `json:"bg,omitempty"`
	Cursor  jsonColor         `json:"cursor,omitempty"`
	Palette map[int]jsonColor `json:"palette,omitempty"`
}

func themeOf(theme *screen.Theme) *jsonTheme {
	if theme == nil {
		return nil
	}
	palette := map[int]jsonColor{}
	for n, color := range theme.Palette {
		if color != 0 {
			palette[n] = jsonColor(color)
		}
	}
	return &jsonTheme{
		FG:      jsonColor(theme.FG),
		BG:      jsonColor(theme.BG),
		Cursor:  jsonColor(theme.Cursor),
		Palette: palette,
	}
}

func (e *jsonEncoder) Line(line screen.Line) {
	for span := range line.Spans() {
		e.spans = append(e.spans, spanOf(e.col, span.Text, span.Style))
		e.col += span.Width
	}
	e.text = append(e.text, line.Text...)
	if e.join && line.Wrapped && len(e.text) < maxJoined {
		return
	}
	e.count++
	if len(e.text) == 0 {
		e.blanks++
		return
	}
	e.write(jsonLine{
		Text:    strings.TrimRight(string(e.text), " "),
		Wrapped: line.Wrapped,
		Spans:   e.spans,
	})
	e.text = e.text[:0]
	e.spans = e.spans[:0]
	e.col = 0
}

// write adds a line to the array, after the blank ones that were held back.
func (e *jsonEncoder) write(line jsonLine) {
	if e.started {
		e.w.WriteByte(',')
	} else {
		e.w.WriteString(`{"lines":[`)
		e.started = true
	}
	repeat(e.w, `{"text":"","wrapped":false,"spans":[]},`, e.blanks)
	e.blanks = 0
	encoded, _ := json.Marshal(line) // these types always encode
	e.w.Write(encoded)
}

func (e *jsonEncoder) Finish(s screen.Screen) error {
	above := e.count
	for _, line := range s.Lines {
		e.Line(line)
	}
	if !e.started {
		e.w.WriteString(`{"lines":[`)
	}
	rest, err := json.Marshal(jsonScreen{
		Size:       s.Size,
		Cursor:     s.Cursor,
		Title:      s.Title,
		Alternate:  s.Alternate,
		Scrollback: above,
		Status:     s.Status,
		Colors:     themeOf(s.Theme),
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(e.w, "],%s\n", rest[len("{"):]) // the object is already open
	return nil
}
