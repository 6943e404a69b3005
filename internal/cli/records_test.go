package cli

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEachRecord(t *testing.T) {
	longest := strings.Repeat("x", MaxRecord)
	errRead := errors.New("bad sector")
	for _, c := range []struct {
		name    string
		in      io.Reader
		want    []string
		wantErr error
	}{
		{"no input", strings.NewReader(""), nil, nil},
		{"empty records", strings.NewReader("\x00a\x00\x00"), []string{"", "a", ""}, nil},
		{"a last one without its NUL", strings.NewReader("a\x00b"), []string{"a", "b"}, nil},
		{"byte by byte", iotest.OneByteReader(strings.NewReader("abc\x00d\x00ef")), []string{"abc", "d", "ef"}, nil},
		{"a read error", io.MultiReader(strings.NewReader("a\x00b"), iotest.ErrReader(errRead)), []string{"a", "b"}, errRead},
		{"at the limit", strings.NewReader(longest + "\x00" + longest), []string{longest, longest}, nil},
		{"over the limit", strings.NewReader("a\x00" + longest + "x\x00"), []string{"a"}, ErrRecordSize},
		{"over the limit, with EOF in the same read", iotest.DataErrReader(strings.NewReader(longest + "x")), nil, ErrRecordSize},
	} {
		var got []string
		err := EachRecord(c.in, func(record []byte) error {
			got = append(got, string(record))
			return nil
		})
		if !slices.Equal(got, c.want) || !errors.Is(err, c.wantErr) {
			t.Errorf("%s: got %.20q and %v, want %.20q and %v", c.name, got, err, c.want, c.wantErr)
		}
	}
}
