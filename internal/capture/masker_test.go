package capture

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/steps"
)

func TestSecretIsMaskedAcrossReads(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(hunter2|hunt|h| )*`).Draw(t, "text")
		m, got := newMasker([]steps.Step{{Secret: "hunter2\n"}}), ""
		for _, piece := range fixture.Pieces(t, []byte(text)) {
			got += string(m.mask(piece))
		}
		if got += string(m.held); got != strings.ReplaceAll(text, "hunter2", "*******") {
			t.Fatalf("got %q", got)
		}
	})
}
