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
	item := ListItem{Indent: len(text) - len(rest), Marker: marker}
	label, numbered := strings.CutSuffix(marker, ".")
	switch {
	case !spaced || label == "":
		return item, false
	case !numbered:
		return item, marker == "-"
	}
	if strings.Trim(label, "0123456789") == "" {
		return item, true
	}
	// Only a nested list is numbered in letters.
	isLettered := LetterValue(label) > 0 || RomanValue(label) > 0
	return item, isLettered && item.Indent > 0
}

// LetterValue returns 1 for "a", 2 for "b", and 0 for what is no such label.
func LetterValue(label string) int {
	if len(label) != 1 || label[0] < 'a' || label[0] > 'z' {
		return 0
	}
	return int(label[0]-'a') + 1
}

// RomanValue returns 4 for "iv", and 0 for what is no such label.
func RomanValue(label string) int {
	sum, previous := 0, 0
	for _, digit := range label {
		value := romanDigit(digit)
		if value == 0 {
			return 0
		}
		sum += value
		if previous < value { // as in "iv": it was added, and should have been taken away
			sum -= 2 * previous
		}
		previous = value
	}
	return sum
}

func romanDigit(digit rune) int {
	switch digit {
	case 'i':
		return 1
	case 'v':
		return 5
	case 'x':
		return 10
	case 'l':
		return 50
	}
	return 0
}
