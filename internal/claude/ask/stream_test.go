package ask

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"terminal-capture/internal/claude"
)

// writes keeps each write that has text.
type writes []string

func (w *writes) Write(data []byte) (int, error) {
	if len(data) > 0 {
		*w = append(*w, string(data))
	}
	return len(data), nil
}

func TestTextStream(t *testing.T) {
	drawn := func(text string) Update { return Update{Shown: claude.Report{Text: text}, Styled: true} }
	recorded := func(lines string) Update { return Update{Turn: firstTurn(t, user("Why?")+lines)} }
	for _, c := range []struct {
		name    string
		asDrawn bool
		updates []Update
		final   string
		want    []string
		err     error
	}{
		{name: "nothing"},
		{
			name: "plain sentences", updates: []Update{drawn("One.\n"), drawn("One.\n"), drawn("One.\n\nTwo.\n")},
			final: "One.\n\nTwo.\n\nThree.", want: []string{"One.", "\n\nTwo.", "\n\nThree.\n"},
		},
		{
			name: "markup waits", updates: []Update{drawn("One.\nSee **init**.py.\nTwo.\n")},
			final: "One.\nSee __init__.py.\nTwo.\n", want: []string{"One.", "\nSee __init__.py.\nTwo.\n"},
		},
		{
			name: "a screen without styles waits", updates: []Update{{Shown: claude.Report{Text: "See init.\n"}}},
			final: "See __init__.", want: []string{"See __init__.\n"},
		},
		{name: "as drawn", asDrawn: true, updates: []Update{drawn("- a\n")}, final: "- a\n- b", want: []string{"- a", "\n- b\n"}},
		{
			name: "whole messages", updates: []Update{recorded(says("__a__")), recorded(says("__a__") + says("b"))},
			final: "__a__\n\nb", want: []string{"__a__", "\n\nb", "\n"},
		},
		{name: "an error of the API", updates: []Update{recorded(with(`"isApiErrorMessage":true`, says("API Error")))}},
		{
			name: "another final answer", updates: []Update{drawn("One.\n"), drawn("Two.\n")},
			final: "Two.", want: []string{"One.", "\nTwo.\n"}, err: ErrStreamDiffers,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got writes
			stream := TextStream{Out: &got, AsDrawn: c.asDrawn}
			for _, update := range c.updates {
				if err := stream.Watch(update); err != nil {
					t.Fatal(err)
				}
			}
			if err := stream.Finish(c.final); !errors.Is(err, c.err) || !slices.Equal(got, c.want) {
				t.Errorf("got %q and %v, want %q and %v", got, err, c.want, c.err)
			}
		})
	}
}

func TestEventStream(t *testing.T) {
	prompt := with(`"uuid":"p","sessionId":"s","cwd":"/project","version":"2.1.358"`, user("Why?"))
	const result = `{"type":"user","toolUseResult":7,"message":{"content":[{"type":"tool_result"}]}}` + "\n"
	var got writes
	stream := EventStream{Out: &got}
	lines := ""
	for _, step := range []struct {
		added string
		want  []string
	}{
		{prompt, nil},
		{says("<a>"), []string{
			`{"type":"system","subtype":"init","cwd":"/project","session_id":"s","model":"mock","claude_code_version":"2.1.358"}` + "\n",
			`{"type":"assistant","message":{"model":"mock","content":"<a>"},"parent_tool_use_id":null}` + "\n",
		}},
		{result, []string{
			`{"type":"user","message":{"content":[{"type":"tool_result"}]},"parent_tool_use_id":null,"tool_use_result":7}` + "\n",
		}},
		{with(`"isMeta":true`, user("A reminder.")), nil},
	} {
		got = nil
		lines += step.added
		if err := stream.Watch(Update{Turn: firstTurn(t, lines)}); err != nil || !slices.Equal(got, step.want) {
			t.Errorf("after %s: got %q and %v, want %q", step.added, got, err, step.want)
		}
	}
}

func TestEventStreamFailsIfTheTurnChanges(t *testing.T) {
	prompt := with(`"uuid":"p"`, user("Why?"))
	for name, final := range map[string]string{"another prompt": user("Why?") + says("One."), "fewer entries": prompt} {
		stream := EventStream{Out: io.Discard}
		if err := stream.Watch(Update{Turn: firstTurn(t, prompt+says("One."))}); err != nil {
			t.Fatal(err)
		}
		if err := stream.Finish(firstTurn(t, final)); err == nil || !strings.Contains(err.Error(), "transcript changed") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestEachReplyHasAResult(t *testing.T) {
	result := Result{Turn: firstTurn(t, user("Build.")+says("Started.")+user("<task-notification>")+says("Built."))}
	result.Succeed("Built.")
	var got []string
	for _, reply := range result.Replies() {
		got = append(got, reply.Result)
	}
	if want := []string{"Started.", "Built."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
