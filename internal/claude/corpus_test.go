package claude

import (
	"bufio"
	"bytes"
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"terminal-capture/internal/delta"
	"terminal-capture/internal/fixture"
	"terminal-capture/internal/format/render"
	"terminal-capture/internal/vt/term"
)

var (
	formats = []string{"text", "ansi"}
	cuts    = flag.Int("cuts", 25, "the number of places at which each recording is cut")
)

// rendered returns what vtrender prints.
func rendered(terminal *term.Terminal, format string) []byte {
	var out bytes.Buffer
	w := bufio.NewWriter(&out)
	encoder, shown := render.New(w, render.Options{Format: format}), terminal.Screen()
	for _, line := range terminal.Scrollback() {
		if !shown.Alternate {
			encoder.Line(line)
		}
	}
	_ = encoder.Finish(shown) // these formats never fail
	w.Flush()
	return out.Bytes()
}

func blankTerminal(r fixture.Recording) *term.Terminal {
	return term.New(term.Options{Size: r.Size, Scrollback: 10000})
}

func lastScreen(r fixture.Recording, format string) []byte {
	terminal := blankTerminal(r)
	terminal.Write(r.Raw)
	return rendered(terminal, format)
}

var (
	linkText = regexp.MustCompile(`\[([^]\n]*)\]\(`)
	// The language of a fence is not drawn, and lists are numbered anew.
	undrawn = regexp.MustCompile("(?m)```\\w+|^ *(\\d+|[a-z]+)\\. ")
)

// words leaves out Markdown's marks, and what not every release draws of the source.
func words(text, source string) []string {
	for _, link := range linkText.FindAllStringSubmatch(source, -1) {
		text = strings.ReplaceAll(text, link[1], "")
	}
	text = undrawn.ReplaceAllString(norm.NFC.String(text), "")
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func TestCorpus(t *testing.T) {
	fixture.EachRecording(t, "claude/corpus", func(t *testing.T, dir string) {
		truth := fixture.LoadRecording(t, dir)
		for _, format := range formats {
			report := Parse(lastScreen(truth, format)).Report(Options{})
			got, want := words(report.Result, truth.Answer), words(truth.Answer, truth.Answer)
			switch {
			case string(report.State) != truth.State:
				t.Errorf("from %s, the state is %s, not %s", format, report.State, truth.State)
			case report.IsError != (report.State != Complete || report.Truncated), report.IsError != (report.Problem != nil):
				t.Errorf("from %s, is_error is wrong in %+v", format, report)
			case report.State == Permission || report.State == Dialog:
				if report.Question == "" || len(report.Options) < 2 {
					t.Errorf("from %s, the question is %q with %q", format, report.Question, report.Options)
				}
			case report.Truncated:
				isTail := len(got) > 0 && len(got) < len(want) && slices.Equal(got, want[len(want)-len(got):])
				if truth.Mode != "fullscreen" || !isTail {
					t.Errorf("from %s, the truncated result is %q", format, report.Result)
				}
			case report.State == Complete:
				if !slices.Equal(got, want) {
					t.Errorf("from %s, the words are\n%q, not\n%q", format, got, want)
				}
				checkTurns(t, report, truth)
			}
		}
	})
}

func checkTurns(t *testing.T, report Report, truth fixture.Recording) {
	t.Helper()
	var got, want []string
	for _, turn := range report.Turns {
		switch turn.Role {
		case "tool_use":
			got = append(got, "tool "+turn.Name)
		case "user", "assistant":
			got = append(got, turn.Role+" "+strings.Join(words(turn.Text, truth.Answer), " "))
		}
	}
	for _, turn := range truth.Turns {
		if turn.Role == "tool" {
			want = append(want, "tool "+turn.Name)
		} else {
			want = append(want, turn.Role+" "+strings.Join(words(turn.Text, truth.Answer), " "))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the turns are\n%q, not\n%q", got, want)
	}
}

// docs/claude.md has the shares that this test logs. A share says as much of
// the mix of cases as of the parser, so its floor is for the releases that have
// every case recorded. On all releases, a text with no marks must be exact.
func TestShareOfExactMarkdown(t *testing.T) {
	fullyRecorded := []string{"1.0.128", "2.0.77", "2.1.358"}
	dirs, _ := filepath.Glob(filepath.Join(fixture.Root, "testdata/claude/corpus/*"))
	for format, least := range map[string]float64{"text": 0.5, "ansi": 0.7} {
		var all, full share
		for _, dir := range dirs {
			truth := fixture.LoadRecording(t, dir)
			if truth.State != "complete" {
				continue
			}
			report := Parse(lastScreen(truth, format)).Report(Options{})
			exact := report.Result == truth.Answer
			all.add(exact)
			if slices.Contains(fullyRecorded, truth.Version) {
				full.add(exact)
			}
			hasMarks := strings.ContainsAny(truth.Answer, "*`") || !norm.NFC.IsNormalString(truth.Answer)
			if !exact && !hasMarks && !report.Truncated {
				t.Errorf("from %s, %s is not byte-equal", format, filepath.Base(dir))
			}
		}
		t.Logf("from %s, %d of %d answers are byte-equal, and %d of %d on %s", format, all.exact, all.of, full.exact, full.of, fullyRecorded)
		allAreShort := format == "ansi" && all.isBelow(least)
		if full.of == 0 || full.isBelow(least) || allAreShort {
			t.Errorf("that is less than %.0f%%", least*100)
		}
	}
}

type share struct{ exact, of int }

func (s *share) isBelow(least float64) bool { return float64(s.exact) < least*float64(s.of) }

func (s *share) add(exact bool) {
	s.of++
	if exact {
		s.exact++
	}
}

// frames returns the screen after each read that does not end inside a synchronized update.
func frames(r fixture.Recording, format string) (all [][]byte) {
	terminal := blankTerminal(r)
	for _, read := range r.Reads {
		for piece := range bytes.SplitAfterSeq(read.Data, []byte("\x1b[?2026l")) {
			terminal.Write(piece)
			if !terminal.Modes().Synchronized && len(piece) > 0 {
				all = append(all, rendered(terminal, format))
			}
		}
	}
	return all
}

func TestNoPrefixIsTakenForComplete(t *testing.T) {
	fixture.EachRecording(t, "claude/corpus", func(t *testing.T, dir string) {
		truth := fixture.LoadRecording(t, dir)
		for _, format := range formats {
			final := Parse(lastScreen(truth, format)).Report(Options{Interim: true})
			follower, over := Follower{Options: Options{Interim: true}, Turns: max(len(truth.Prompts), 1)}, false
			var stream delta.Stream
			var report Report
			streamed := ""
			for _, frame := range frames(truth, format) {
				report, over = follower.Next(Parse(frame))
				if len(report.Turns) > 0 && report.Turns[0].Role != "user" && !final.Truncated {
					t.Fatalf("from %s, the first turn is %q", format, report.Turns[0])
				}
				added, _ := stream.Next(report.Text)
				streamed += added
				if over {
					break
				}
			}
			switch {
			case over != (final.State != Working && final.State != Ready):
				t.Errorf("from %s, over is %t in the state %s", format, over, report.State)
			case over && report.IsError != final.IsError:
				t.Errorf("from %s, it ended with the problem %v, not %v", format, report.Problem, final.Problem)
			case report.State != final.State || report.Result != final.Result:
				t.Errorf("from %s, it ended %s with %q, not %s with %q", format, report.State, report.Result, final.State, final.Result)
			case final.State == Complete && len(truth.Prompts) == 1 && !final.Truncated && streamed != final.Text:
				t.Errorf("from %s, the stream is\n%s\nand the text is\n%s", format, streamed, final.Text)
			case final.Truncated && !slices.Equal(words(streamed, truth.Answer), words(truth.Answer, truth.Answer)):
				t.Errorf("from %s, the stream is\n%s", format, streamed)
			}
		}
	})
}

// A capture can be cut anywhere, even in the middle of a frame.
func TestNoCutGivesAWrongAnswer(t *testing.T) {
	fixture.EachRecording(t, "claude/corpus", func(t *testing.T, dir string) {
		truth := fixture.LoadRecording(t, dir)
		var answers [][]string
		for i, turn := range truth.Turns {
			endsExchange := truth.State == "complete"
			if i+1 < len(truth.Turns) {
				endsExchange = truth.Turns[i+1].Role == "user"
			}
			if turn.Role == "assistant" && endsExchange {
				answers = append(answers, words(turn.Text, truth.Answer))
			}
		}
		terminal, step := blankTerminal(truth), max(len(truth.Raw) / *cuts, 1)
		for piece := range slices.Chunk(truth.Raw, step) {
			terminal.Write(piece)
			for _, format := range formats {
				shown := rendered(terminal, format)
				report := Parse(shown).Report(Options{})
				got := words(report.Result, truth.Answer)
				isAnAnswer := slices.ContainsFunc(answers, func(want []string) bool { return slices.Equal(got, want) })
				if !report.IsError && !isAnAnswer {
					t.Fatalf("%q is accepted from\n%s", report.Result, shown)
				}
			}
		}
	})
}
