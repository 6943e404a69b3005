package capture

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/pty/action"
)

func TestSecretIsMaskedAcrossReads(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(hunter2|hunt|h| )*`).Draw(t, "text")
		m, got := newMasker([]action.Step{{Secret: "hunter2\n"}}), ""
		for _, piece := range fixture.Pieces(t, []byte(text)) {
			got += string(m.mask(piece))
		}
		if got += string(m.held); got != strings.ReplaceAll(text, "hunter2", "*******") {
			t.Fatalf("got %q", got)
		}
	})
}
