package claude

import (
	"strings"
	"testing"
	"time"
)

// BenchmarkGrowth reports how much longer 10,000 rows take than 1,000. Linear time gives about 10.
func BenchmarkGrowth(b *testing.B) {
	words := strings.Repeat("word ", 23)
	for name, piece := range map[string]string{
		"paragraph":        "\n  " + words + "end",
		"styled paragraph": "\n  " + strings.Repeat("\x1b[1mword\x1b[m ", 23) + "end",
		"mixed paragraph":  "\n  " + strings.Repeat("\x1b[1mword\x1b[m word ", 11) + "word end",
		"links":            "\n  " + words + "\x1b]8;;http://end\aend\x1b]8;;\a",
		"one word":         "\n  " + strings.Repeat("x", 118),
		"backticks":        "\n  <153>" + strings.Repeat("`", 118) + "</>",
		"code":             "\n  <2>if</> x {",
		"list":             "\n  - item",
		"table rows":       "\n  ┌─┐\n  │a│",
		"blocks":           "\n\n● More.",
		"calls":            "\n\n● Bash(ls)" + result + "a",
		"results":          result + "a",
		"blinked calls":    "\n\n  Bash(ls)" + result + "Running…",
		"prompts":          endLine + "\n\n❯ Go.\n\n● Yes.",
	} {
		b.Run(name, func(b *testing.B) {
			screen := func(n int) []byte { return []byte(inColour(during("● " + words + "end" + strings.Repeat(piece, n)))) }
			small, large := screen(1000), screen(10000)
			var smallTime, largeTime time.Duration
			for b.Loop() {
				smallTime += timeToFollow(small)
				largeTime += timeToFollow(large)
			}
			b.ReportMetric(float64(largeTime)/float64(smallTime), "ratio")
		})
	}
}

func timeToFollow(screen []byte) time.Duration {
	start := time.Now()
	new(Follower).Next(Parse(screen))
	return time.Since(start)
}
