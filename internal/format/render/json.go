package render

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strconv"

	"terminal-capture/internal/vt/screen"
)

// maxJoined is where a joined line is cut, to bound memory. Its parts say "wrapped".
const maxJoined = 256 << 10

// A jsonEncoder writes "lines" first, so that they can stream.
type jsonEncoder struct {
	w       *bufio.Writer
	join    bool
	written int // lines, the blank ones that are held back included
	blanks  int
	started bool

	text  []byte // of the rows being joined
	spans []jsonSpan
	col   int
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
	return &jsonTheme{jsonColor(theme.FG), jsonColor(theme.BG), jsonColor(theme.Cursor), palette}
}

func (e *jsonEncoder) Line(line screen.Line) {
	for span := range line.Spans() {
		s := span.Style
		e.spans = append(e.spans, jsonSpan{
			e.col, span.Text, jsonColor(s.FG), jsonColor(s.BG),
			s.Has(screen.Bold), s.Has(screen.Dim), s.Has(screen.Italic), s.Has(screen.Underline),
			s.Has(screen.Blink), s.Has(screen.Reverse), s.Has(screen.Hidden), s.Has(screen.Strike), s.Link,
		})
		e.col += span.Width
	}
	if e.text = append(e.text, line.Text...); e.join && line.Wrapped && len(e.text) < maxJoined {
		return
	}
	e.written++
	if len(e.text) == 0 {
		e.blanks++
		return
	}
	if e.started {
		e.w.WriteByte(',')
	} else {
		e.w.WriteString(`{"lines":[`)
	}
	repeat(e.w, `{"text":"","wrapped":false,"spans":[]},`, &e.blanks)
	encoded, _ := json.Marshal(jsonLine{screen.Line{Text: string(e.text)}.Trimmed(), line.Wrapped, e.spans}) // these types always encode
	e.w.Write(encoded)
	e.text, e.spans, e.col, e.started = e.text[:0], e.spans[:0], 0, true
}

func (e *jsonEncoder) Finish(s screen.Screen) error {
	above := e.written
	for _, line := range s.Lines {
		e.Line(line)
	}
	if !e.started {
		e.w.WriteString(`{"lines":[`)
	}
	rest, err := json.Marshal(struct {
		screen.Size
		Cursor     screen.Cursor `json:"cursor"`
		Title      string        `json:"title"`
		Alternate  bool          `json:"alt_screen"`
		Scrollback int           `json:"scrollback"`
		Status     screen.Status `json:"status"`
		Colors     *jsonTheme    `json:"colors,omitempty"`
	}{s.Size, s.Cursor, s.Title, s.Alternate, above, s.Status, themeOf(s.Theme)})
	if err == nil {
		fmt.Fprintf(e.w, "],%s\n", rest[1:])
	}
	return err
}
