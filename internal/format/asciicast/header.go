package asciicast

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"terminal-capture/internal/format/textenc"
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
// recording. It stops at the object's end, or inside the array of those frames.
func (f fields) read(in *json.Decoder) (atFrames bool, err error) {
	for in.More() {
		token, err := in.Token()
		if err != nil {
			return false, err
		}
		if token == "stdout" {
			open, err := in.Token()
			if err != nil || open == json.Delim('[') {
				return err == nil, err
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
	var inTerm fields
	_ = json.Unmarshal(f["term"], &inTerm) // it may be anything else
	return f["width"] != nil && f["height"] != nil || inTerm["cols"] != nil && inTerm["rows"] != nil
}

// Detect reports whether the input is meant as an asciicast, even a broken one.
// A log of JSON lines is not. It consumes nothing.
func Detect(in *bufio.Reader) bool {
	ahead := &textenc.Lookahead{In: in}
	head := bytes.TrimSpace(ahead.Until(func(head []byte) bool { return len(bytes.TrimSpace(head)) > 0 }))
	if !bytes.HasPrefix(head, []byte("{")) {
		return bytes.HasPrefix(head, []byte("[")) && startsWithEvent(ahead.Lines(1))
	}
	decoder, found := json.NewDecoder(ahead), fields{}
	_, _ = decoder.Token() // the brace
	atFrames, err := found.read(decoder)
	isBroken := err != nil && !errors.Is(err, bufio.ErrBufferFull)
	switch {
	case found.hasVersion() && (found.hasSize() || isBroken):
		return true
	case atFrames:
		_, err := readFrame(decoder)
		return err == nil
	case found.hasVersion():
		ahead.Lines(2)
	}
	_, rest, _ := bytes.Cut(ahead.Arrived(), []byte{'\n'})
	return startsWithEvent(rest)
}

func startsWithEvent(text []byte) bool {
	return regexp.MustCompile(`\A\s*(#.*\s+)*\[ *\d[\d.e+-]* *, *"[oirmx]" *, *"`).Match(text)
}

func (f fields) header() (header Header, err error) {
	err = json.Unmarshal(f["version"], &header.Version)
	switch {
	case err != nil:
		return header, errors.New(`it needs a whole number as "version"`)
	case header.Version < 1 || header.Version > 3:
		return header, fmt.Errorf("version %d is not supported, only 1 to 3", header.Version)
	}
	rows, cols, theme := f["height"], f["width"], f["theme"]
	var inTerm fields
	if json.Unmarshal(f["term"], &inTerm) == nil && inTerm["cols"] != nil {
		rows, cols, theme = inTerm["rows"], inTerm["cols"], inTerm["theme"]
	}
	if !readNumber(rows, &header.Size.Rows) || !readNumber(cols, &header.Size.Cols) {
		return header, errors.New(`it needs whole numbers as "width" and "height", or as "cols" and "rows" in "term"`)
	}
	header.Theme, header.ThemeErr = parseTheme(theme)
	return header, nil
}

func readNumber(raw json.RawMessage, n *int) bool {
	return string(raw) != "null" && json.Unmarshal(raw, n) == nil
}

func parseTheme(raw json.RawMessage) (*screen.Theme, error) {
	if raw == nil || string(raw) == "null" {
		return nil, nil
	}
	var given struct{ FG, BG, Palette string }
	if json.Unmarshal(raw, &given) != nil {
		return nil, errors.New(`it is not an object with the strings "fg", "bg" and "palette"`)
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
	theme, palette := &screen.Theme{FG: colors[0], BG: colors[1]}, colors[2:]
	copy(theme.Palette[:], palette)
	if len(palette) == 8 { // the bright colours are then the same
		copy(theme.Palette[8:], palette)
	}
	return theme, nil
}
