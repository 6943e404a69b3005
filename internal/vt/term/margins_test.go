package term

import (
	"slices"
	"testing"

	"terminal-capture/internal/vt/screen"
)

func TestSideMargins(t *testing.T) {
	const panes = "a1:b1:c1\r\na2:b2:c2\r\na3:b3:c3^?69h^4;5s"
	checkDrawings(t, []drawing{
		{"DL", panes + "^1;4H^M", "a1:b2:c1|a2:b3:c2|a3:  :c3"},
		{"IL", panes + "^2;4H^L", "a1:b1:c1|a2:  :c2|a3:b2:c3|   b3"},
		{"DL outside them", panes + "^M", "a1:b1:c1|a2:b2:c2|a3:b3:c3"},
		{"SU", panes + "^2S", "a1:b3:c1|a2:  :c2|a3:  :c3"},
		{"RI", panes + "^1;4H\x1bM", "a1:  :c1|a2:b1:c2|a3:b2:c3|   b3"},
		{"LF outside them", panes + "^4H\nx", "a1:b1:c1|a2:b2:c2|a3:b3:c3|x"},
		{"DCH and ICH", panes + "^1;4H^P^2;4H^@", "a1:1 :c1|a2: b:c2|a3:b3:c3"},
		{"text wraps between them", "^?69h^3;5s^1;3Habcde\rX", "  abc|  Xe"},
		{"moves stop at them", "^?69h^3;5s^1;4H^9Cx^9Dy\tz", "  y z"},
		{"origin mode", "^?69h^3;5s^?6h^Hx^2Gy^2dz", "  xy|    z"},
		{"a wide character across one", "a日b\r\nwxyz^?69h^3;8s^S", "a yz|wx"},
		{"resetting the mode clears them", "^?69h^1;2s^?69labc^sd^uX", "abcX"},
	})
}

func TestReverseWrap(t *testing.T) {
	checkDrawings(t, []drawing{
		{"BS", "^?45h123456789\b\bX", "1234567X|9"},
		{"CUB", "^?45h123456789^4DX", `12345X78\9`},
		{"not past a line end", "^?45hab\r\n\bX", "ab|X"},
		{"off", "123456789\b\bX", `12345678\X`},
	})
}

func TestScrollingAPaneKeepsTheRecordOfWrites(t *testing.T) {
	var scrolled []screen.Line
	terminal := play(Options{Scrolled: func(line screen.Line, _ int) { scrolled = append(scrolled, line) }}, "ab:cd^?69h^4;8s")
	terminal.Mark()
	terminal.Write([]byte("\x1b[4;5Hnew\n"))
	if got := terminal.Unwritten(); rowsOf(scrolled) != "cd" || !slices.Equal(got[:3], []int{8, 8, 4}) {
		t.Errorf("%q scrolled, and the unwritten columns are %v", rowsOf(scrolled), got)
	}
}
