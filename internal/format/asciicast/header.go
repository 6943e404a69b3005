package asciicast

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// A Header describes a recording.
type Header struct {
	Version int
	Size    screen.Size
	Theme   *screen.Theme // nil if it has none
	// ThemeErr says why its theme cannot be used.
	ThemeErr error
}

// fields are the members of the object that a recording starts with.
type fields map[string]json.RawMessage

// read takes members one by one, because in version 1 the object holds the whole
// recording. It stops at the object's end, or just inside the array "stdout".
func (f fields) read(in *json.Decoder) (atFrames bool, err error) {
	for in.More() {
		token, err := in.Token()
		if err != nil {
			return false, err
		}
		if token == "stdout" {
			open, err := in.Token()
			if err != nil {
				return false, err
			}
			if open == json.Delim('[') {
				return true, nil
			}
			continue
		}
		var value json.RawMessage
		if err := in.Decode(&value); err != nil {
			return false, err
		}
		f[fmt.Sprint(token)] = value
	}
	_, err = in.Token()
	return false, err
}

func (f fields) hasVersion() bool {
	_, err := strconv.ParseUint(strings.Trim(string(f["version"]), `"`), 10, 8)
	return err == nil
}

func (f fields) hasSize() bool {
	return f.has("width", "height") || f.term().has("cols", "rows")
}

func (f fields) has(a, b string) bool { return f[a] != nil && f[b] != nil }

// term returns the members of "term", where version 3 has the size and the theme.
func (f fields) term() fields {
	var inner fields
	_ = json.Unmarshal(f["term"], &inner) // anything but an object has no members
	return inner
}

func (f fields) header() (Header, error) {
	var header Header
	if json.Unmarshal(f["version"], &header.Version) != nil {
		return Header{}, errors.New(`"version" must be a whole number`)
	}
	if header.Version < 1 || header.Version > 3 {
		return Header{}, fmt.Errorf("version %d is not supported, only 1 to 3", header.Version)
	}
	term := f.term()
	if term["cols"] == nil { // as in versions 1 and 2
		term = fields{"rows": f["height"], "cols": f["width"], "theme": f["theme"]}
	}
	if !readNumber(term["rows"], &header.Size.Rows) || !readNumber(term["cols"], &header.Size.Cols) {
		return Header{}, errors.New(`"width" and "height", or "cols" and "rows" in "term", must be whole numbers`)
	}
	header.Theme, header.ThemeErr = parseTheme(term["theme"])
	return header, nil
}

func readNumber(raw json.RawMessage, n *int) bool {
	return string(raw) != "null" && json.Unmarshal(raw, n) == nil
}

// parseTheme reads {"fg": "#rrggbb", "bg": "#rrggbb", "palette": "#rrggbb:#rrggbb:..."}.
// It returns nil if there is no theme.
func parseTheme(raw json.RawMessage) (*screen.Theme, error) {
	if raw == nil || string(raw) == "null" {
		return nil, nil
	}
	var given struct{ FG, BG, Palette string }
	if json.Unmarshal(raw, &given) != nil {
		return nil, errors.New(`"theme" is not an object with the strings "fg", "bg" and "palette"`)
	}
	texts := []string{given.FG, given.BG}
	if given.Palette != "" {
		texts = append(texts, strings.Split(given.Palette, ":")...)
	}
	colors := make([]screen.Color, len(texts))
	for i, text := range texts {
		rgb, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
		if err != nil || len(rgb) != 3 {
			return nil, fmt.Errorf("the colour %.20q is not like #rrggbb", text)
		}
		colors[i] = screen.RGB(rgb[0], rgb[1], rgb[2])
	}
	theme := &screen.Theme{FG: colors[0], BG: colors[1]}
	palette := colors[2:]
	copy(theme.Palette[:], palette)
	if len(palette) == 8 { // the bright colours are then the same
		copy(theme.Palette[8:], palette)
	}
	return theme, nil
}
