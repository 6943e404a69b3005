package screen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// attrNames has a name for each bit of Attrs.
var attrNames = []string{"bold", "dim", "italic", "underline", "blink", "reverse", "hidden", "strike"}

// Name lists what is set in a style, such as "bold,fg=1", or is "" if it is plain. A link is no part of it.
func (s Style) Name() string {
	var words []string
	for bit, name := range attrNames {
		if s.Has(1 << bit) {
			words = append(words, name)
		}
	}
	if s.FG != 0 {
		words = append(words, "fg="+s.FG.name())
	}
	if s.BG != 0 {
		words = append(words, "bg="+s.BG.name())
	}
	return strings.Join(words, ",")
}

func (c Color) name() string {
	if n, isEntry := c.Index(); isEntry {
		return strconv.Itoa(int(n))
	}
	return c.Hex()
}

// ParseStyle is the reverse of Name.
func ParseStyle(name string) (style Style, err error) {
	for word := range strings.SplitSeq(name, ",") {
		part, err := parseStyleWord(word)
		if err != nil {
			return style, err
		}
		style.Attrs |= part.Attrs
		style.FG = max(style.FG, part.FG)
		style.BG = max(style.BG, part.BG)
	}
	return style, nil
}

// parseStyleWord returns a style that has one thing set.
func parseStyleWord(word string) (style Style, err error) {
	if bit := slices.Index(attrNames, word); bit >= 0 {
		return Style{Attrs: 1 << bit}, nil
	}
	switch key, value, _ := strings.Cut(word, "="); key {
	case "fg":
		style.FG, err = parseColor(value)
	case "bg":
		style.BG, err = parseColor(value)
	default:
		err = fmt.Errorf("%q is not one of %s, fg=C and bg=C", word, strings.Join(attrNames, ", "))
	}
	return style, err
}

func parseColor(text string) (Color, error) {
	if n, err := strconv.ParseUint(text, 10, 8); err == nil {
		return Palette(uint8(n)), nil
	}
	digits, isHex := strings.CutPrefix(text, "#")
	if value, err := strconv.ParseUint(digits, 16, 24); isHex && len(digits) == len("rrggbb") && err == nil {
		return rgbColor | Color(value), nil
	}
	return 0, fmt.Errorf("the colour %q is neither a number from 0 to 255, such as 1 for red, nor #rrggbb", text)
}

// Marked returns the style that the marked format gives a cell with that text. A blank whose style cannot be seen is plain.
func (s Style) Marked(text string) Style {
	s.Link = ""
	if text == " " && !s.showsOnSpace() {
		return Style{}
	}
	return s
}

// OnSpace returns the part of a style that shows without a character.
func (s Style) OnSpace() Style {
	if !s.Has(VisibleOnSpace) {
		return Style{BG: s.BG}
	}
	return Style{FG: s.FG, BG: s.BG, Attrs: s.Attrs & VisibleOnSpace}
}
