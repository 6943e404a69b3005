package asciicast

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
)

func readAll(data []byte) (events []Event, err error) {
	in := bufio.NewReader(bytes.NewReader(data))
	if !Detect(in) {
		return nil, errors.New("no header")
	}
	reader, err := NewReader(in)
	if err != nil {
		return nil, err
	}
	for {
		event, err := reader.Next()
		if err != nil {
			return events, err
		}
		events = append(events, event)
	}
}

func TestReader(t *testing.T) {
	const (
		v1       = "{\n" + `"version":1,"width":8,"height":2,"stdout":[`
		v2       = `{"version":2,"width":8,"height":2}` + "\n"
		v3       = `{"version":3,"term":{"cols":8,"rows":2}}` + "\n"
		unusable = "the asciicast header cannot be used: "
	)
	for _, c := range []struct{ input, want string }{
		{v2 + `[1,"o","a"]` + "\n" + `[1.5,"i","x"]` + "\r\n\n" + `[2,"r","10x3"]`, `1s "a" <nil>, 2s "" &{3 10}, EOF`},
		{v3 + `[1,"o","a"]` + "\n# note\n" + `[0.5,"m",""]` + "\n" + `[2,"o","\u001b"]` + "\n" + `[0,"x","0"]`, `1s "a" <nil>, 3.5s "\x1b" <nil>, EOF`},
		{v2 + `[1,"o","a"]` + "\n" + `[2,"o","b`, `1s "a" <nil>, asciicast line 3: not an event`},
		{v2 + `[1,"r","big"]`, `asciicast line 2: the size "big"`},
		{v2 + `[1,"o",5]`, `asciicast line 2: the event's data is not a string`},
		{strings.ReplaceAll(v2, "\n", "\r") + `[1,"o","a"]`, "asciicast line 1 has text after the header"},
		{v1 + `[1,"a"],[0.5,"b"]],"title":""}`, `1s "a" <nil>, 1.5s "b" <nil>, EOF`},
		{`{"height":2,"stdout":[[1,"a"]],"version":1,"width":8}`, `1s "a" <nil>, EOF`},
		{v1 + `[1,"a"],[2,"b`, `1s "a" <nil>, asciicast frame 2: not of the form`},
		{v1 + `[1,"a"]`, `1s "a" <nil>, asciicast`},
		{v1 + `]}` + v1, `asciicast: there is data after`},
		{"\n" + v2 + `[1,"o","a"]`, `1s "a" <nil>, EOF`},
		{`{"version":4,"width":8,"height":2}`, unusable + "version 4"},
		{`{"version":"2","width":8,"height":2}`, unusable + `"version" must be a whole number`},
		{`{"version":2,"width":null,"height":2}`, unusable + `"width" and "height"`},
		{`{"version":2}` + "\n" + `[1,"o","a"]`, unusable + `"width" and "height"`},
		{`{"width":8,"height":2}` + "\n" + `[1,"o","a"]`, unusable + `"version" must be`},
		{`{"version":2,"wid`, unusable + "the file ends in the middle of the header"},
		{`[1,"o","a"]`, unusable + "the file starts with an event"},
		{`{"cmd":"ls","stdout":["a"]}`, "no header"},
		{`[1/2] a log line`, "no header"},
		{`{"version":2,"message":"a log line"}`, "no header"},
	} {
		events, err := readAll([]byte(c.input))
		got := ""
		for _, event := range events {
			got += fmt.Sprintf("%v %q %v, ", event.Time, event.Output, event.Resize)
		}
		got += err.Error()
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.input, got, c.want)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		text := strings.Join(fixture.Tokens().Draw(t, "tokens"), "")
		file := new(bytes.Buffer)
		writer, err := NewWriter(file, screen.Size{Rows: 2, Cols: 8}, "xterm")
		for _, piece := range fixture.Pieces(t, []byte(text)) {
			_, _ = writer.Write(piece) // a buffer never fails
		}
		if err != nil || writer.Flush() != nil {
			t.Fatal(err)
		}
		events, err := readAll(file.Bytes())
		got := ""
		for _, event := range events {
			got += event.Output
		}
		if got != text || !errors.Is(err, io.EOF) {
			t.Fatalf("got %q (%v), want %q", got, err, text)
		}
	})
}

func FuzzReader(f *testing.F) {
	f.Add([]byte(`{"version":2,"width":8,"height":2}` + "\n" + `[1e3,"o","a"]` + "\n" + `[2,"r","10x3"]`))
	f.Add([]byte(`{"version":3,"term":{"cols":8,"rows":2}}` + "\n" + `[1e300,"o","a"]` + "\n#\n" + `[1e300,"o","b"]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		events, err := readAll(data)
		for _, event := range events {
			isBoth := event.Output != "" && event.Resize != nil
			if event.Time < 0 || isBoth {
				t.Fatalf("got %+v, and then %v", event, err)
			}
		}
	})
}

func TestTheme(t *testing.T) {
	theme := `"theme":{"fg":"#010203","bg":"#ffffff","palette":"#000000:#aa0000` + strings.Repeat(":#000000", 6) + `"}`
	for _, header := range []string{`{"version":2,"width":8,"height":2,` + theme + `}`, `{"version":3,"term":{"cols":8,"rows":2,` + theme + `}}`} {
		reader, err := NewReader(strings.NewReader(header))
		if err != nil || reader.Theme.FG != screen.RGB(1, 2, 3) || reader.Theme.Palette[9] != screen.RGB(0xaa, 0, 0) {
			t.Fatalf("%s: got %+v (%v)", header, reader, err)
		}
		reader, err = NewReader(strings.NewReader(strings.Replace(header, "#ffffff", "white", 1)))
		if err != nil || reader.Theme != nil || reader.ThemeErr == nil {
			t.Errorf("%s with a bad colour: got %+v (%v)", header, reader, err)
		}
	}
}
