package render

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
)

func TestMarkedTextReadsBackAsItWasWritten(t *testing.T) {
	styles := []screen.Style{{}, {Attrs: screen.Bold}, {Attrs: screen.Reverse, FG: screen.Palette(0)}, {BG: screen.RGB(0, 1, 255)}}
	fixture.Check(t, func(t *rapid.T) {
		var line, want screen.Builder
		for _, text := range rapid.SliceOf(rapid.SampledFrom([]string{"a", " ", "日", "|", "«", "a»", "bold|"})).Draw(t, "texts") {
			style := rapid.SampledFrom(styles).Draw(t, "style")
			line.Add(text, style)
			want.Add(text, style.Marked(text))
		}
		marked := withMarks(line.Line())
		got, err := ParseMarked(marked)
		if err != nil || !reflect.DeepEqual(got, want.Line()) {
			t.Fatalf("%s gives %+v, %v", marked, got, err)
		}
	})
}
