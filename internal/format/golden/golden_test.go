package golden

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
)

var (
	clock = Masks{Text: []*regexp.Regexp{regexp.MustCompile(`\d+ ms`)}}
	size  = screen.Size{Rows: 3, Cols: 20}
)

func TestWhatCountsInAScreen(t *testing.T) {
	for _, c := range []struct {
		name, stored, shown string
		isSame              bool
	}{
		{"a.txt", "one\n\ntwo\n", "one\n\ntwo\n", true},
		{"a.txt", "\ufeffone  \r\n\r\ntwo", "one\n\ntwo\n", true},
		{"a.txt", "one\n\n\n", "one\n", true},
		{"a.txt", "one\ntwo\n", "one\n\ntwo\n", false},
		{"a.txt", " one\n", "one\n", false},
		{"a.txt", "took 5 ms.\n", "took 120 ms.\n", true},
		{"a.txt", "took 5 ms.\n", "took .\n", false},
		{"a.txt", "took 5 ms.\n", "to5 msok .\n", false},
		{"a.marked", "a\n«cursor|0,1»\n", "a\n«cursor|0,0»\n", false},
		{"a.marked", "a\n«cursor|0,0»\n", "a\n«cursor|hidden»\n", false},
		{"a.marked", "a\r\n\r\n«cursor|0,1»", "a\n«cursor|0,1»\n", true},
		{"a.marked", "5 ms>\n«cursor|0,5»\n", "120 ms>\n«cursor|0,7»\n", true},
		{"a.txt", "«bold|a»\n", "a\n", false},
		{"a.marked", "«bold|a»\n", "«dim|a»\n", false},
		{"a.marked", "«bold|5» «dim|ms» x\n", "«bold|77» «dim|ms» x\n", true},
		{"a.marked", "«bold|a b»\n", "«bold|a» «bold|b»\n", true},
		{"a.marked", "«fg=1,bg=4|a  »\n", "«fg=1,bg=4|a»«bg=4|  »\n", true},
		{"a.marked", "«bg=4|a  »\n", "«bg=4|a»\n", false},
		{"a.marked", "«reverse,fg=1| »\n", "«reverse,fg=2| »\n", false},
	} {
		comparison := For(c.name, clock, nil, size)
		stored, err := comparison.Decode([]byte(c.stored))
		if isSame := comparison.Key(stored) == comparison.Key(c.shown); err != nil || isSame != c.isSame {
			t.Errorf("%s: %q and %q are the same: %t, %v", c.name, c.stored, c.shown, isSame, err)
		}
	}
}

func TestAFileThatNoScreenCouldGiveIsAnError(t *testing.T) {
	for content, want := range map[string]string{
		"a\n«bold|b\n": "line 2: a « is not closed", "«shiny|b»": `"shiny" is not one of`, "a » b": "is unmatched", "\x1b[1ma": `'\x1b'`,
	} {
		if _, err := For("a.marked", Masks{}, nil, size).Decode([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestPatchAppliesTheDiff(t *testing.T) {
	fixture.Need(t, "patch")
	const name, shown = "my screen.txt", "Files 9 ms\n\nOpen\nRemove\nQuit\n"
	for _, stored := range []string{
		"Files 5 ms\n\nOpen\nDelete\nQuit\n", "\ufeffFiles 5 ms\r\n\r\nOpen\r\nDelete\r\nQuit\r\n", "Files 5 ms\n\nOpen", "",
	} {
		comparison := For(name, clock, nil, size)
		diff := comparison.Diff(name, []byte(stored), shown)
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(stored), 0o600); err != nil {
			t.Fatal(err)
		}
		patch := exec.Command("patch", "-p0")
		patch.Dir = filepath.Dir(path)
		patch.Stdin = strings.NewReader(diff)
		out, err := patch.CombinedOutput()
		patched, _ := comparison.Decode(fixture.Read(t, path))
		showsClock := stored != "" && strings.Contains(diff, "9 ms")
		if err != nil || comparison.Key(patched) != comparison.Key(shown) || showsClock {
			t.Errorf("%q becomes %q by\n%s%s", stored, patched, diff, out)
		}
	}
}

func selector(t *testing.T, text string) (s screen.Selector) {
	t.Helper()
	if err := s.UnmarshalText([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyTheSelectedCellsCount(t *testing.T) {
	region := For("a.txt", Masks{Cells: []screen.Selector{selector(t, "col=0-1")}}, new(selector(t, "row=-1")), size)
	const stored = "title\n\n93 Help\n"
	for shown, isSame := range map[string]bool{"other\nx\n7  Help\n": true, "title\n\n93 Quit\n": false} {
		if got := region.Key(stored) == region.Key(shown); got != isSame {
			t.Errorf("%q is the same: %t", shown, got)
		}
	}
}

func TestTheDiffNamesTheFirstDifference(t *testing.T) {
	for shown, want := range map[string]string{
		"a\n120 ms Sove\n«cursor|0,0»\n":      `counting from 0, the first difference is at row 1, column 8: the file has "a", and the screen has "o"`,
		"«bold|a»\n5 ms Save\n«cursor|0,0»\n": `row 0, column 0: the file has "a" (plain), and the screen has "a" (bold)`,
		"a\n5 ms Save\n«cursor|hidden»\n":     "the file has it at row 0, column 0, and the screen hidden",
	} {
		if got := For("a.marked", clock, nil, size).Diff("a.marked", []byte("a\n5 ms Save\n«cursor|0,0»\n"), shown); !strings.Contains(got, want) {
			t.Errorf("for %q, got\n%s", shown, got)
		}
	}
}

func TestAFileThatIsLargerThanAnyScreenIsRefused(t *testing.T) {
	for _, content := range []string{strings.Repeat("a\n", screen.MaxRows+2), strings.Repeat("a", screen.MaxCols+1)} {
		if _, err := For("a.txt", Masks{}, nil, size).Decode([]byte(content)); err == nil {
			t.Errorf("%d bytes are accepted", len(content))
		}
	}
}
