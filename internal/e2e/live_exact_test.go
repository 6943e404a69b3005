//go:build live

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

const firstPipeline = `ptycap -- claude "$prompt" | vtrender --rows 40 --cols 120 | claudeparse`

func TestLivePipelineIsExact(t *testing.T) {
	scenario := fixture.Read(t, "testdata/live/markdown.json")
	var parsed struct{ Replies []string }
	must(0, json.Unmarshal(scenario, &parsed))
	script := fmt.Sprintf(`for n in {1..%d}; do prompt="Question $n."; %s | jq -c .result; done`, len(parsed.Replies), firstPipeline)
	for _, release := range conversing {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			out, _ := live(t, release, string(scenario), script)
			results := json.NewDecoder(strings.NewReader(out))
			for _, want := range parsed.Replies {
				var got string
				if err := results.Decode(&got); err != nil || got != want {
					t.Errorf("got %q (%v), want %q", got, err, want)
				}
			}
		})
	}
}

// Four runs at once send one prompt. Each gets its own exact answer, and the mock gives each answer once.
func TestLiveParallelPipelines(t *testing.T) {
	const scenario = `{"replies":["__a__ = 1 + 2","__a__ = 1 - 2","__a__ = 2 + 1","__b__ = 1 + 2"]}`
	script := `prompt='What is it?'; for n in 1 2 3 4; do ` + firstPipeline + ` --format text >$n & done; wait; LC_ALL=C sort 1 2 3 4`
	if got, _ := live(t, releases[0], scenario, script); got != "__a__ = 1 + 2\n__a__ = 1 - 2\n__a__ = 2 + 1\n__b__ = 1 + 2\n" {
		t.Errorf("got %q", got)
	}
}
