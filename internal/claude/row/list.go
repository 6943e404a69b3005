package row

import "strings"

// A ListItem is the start of a line in a list.
type ListItem struct {
	Indent int
	Marker string // such as "-", "2.", "b." or "iv."
}

// Content returns the column at which the item's text starts.
func (i ListItem) Content() int { return i.Indent + len(i.Marker) + 1 }

// ListItemOf returns the item that text starts, if it starts one.
func ListItemOf(text string) (ListItem, bool) {
	const maxMarker = 9
	rest := strings.TrimLeft(text, " ")
	marker, _, spaced := strings.Cut(rest[:min(len(rest), maxMarker+1)], " ")
	item := ListItem{len(text) - len(rest), marker}
	label, numbered := strings.CutSuffix(marker, ".")
	switch {
	case !spaced || label == "":
		return item, false
	case !numbered:
		return item, marker == "-"
	}
	isNested := item.Indent > 0 && (LetterValue(label) > 0 || RomanValue(label) > 0)
	return item, isNested || strings.Trim(label, "0123456789") == ""
}

// LetterValue returns 1 for "a", 2 for "b", and 0 for what is no such label.
func LetterValue(label string) int {
	if len(label) != 1 || label[0] < 'a' || label[0] > 'z' {
		return 0
	}
	return int(label[0]-'a') + 1
}

// RomanValue returns 4 for "iv", and 0 for what is no such label.
func RomanValue(label string) (sum int) {
	previous := 0
	for _, digit := range label {
		at := strings.IndexRune("ivxl", digit)
		if at < 0 {
			return 0
		}
		value := [...]int{1, 5, 10, 50}[at]
		sum += value
		if previous < value {
			sum -= 2 * previous
		}
		previous = value
	}
	return sum
}
