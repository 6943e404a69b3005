package textenc

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, input, want string }{
		{"no mark", "caf\xe9 \xff\xfe", "caf\xe9 \xff\xfe"},
		{"half a mark", "\xffa", "\xffa"},
		{"UTF-8", "\ufeffa", "a"},
		{"little-endian", "\xff\xfea\x00", "a"},
		{"big-endian", "\xfe\xff\x00a", "a"},
		{"two stray bytes", "\xff\xfehello\n", "\xff\xfehello\n"},
		{"UTF-16 whose only ASCII is its line end", "\xff\xfe\xe5\x65\x2c\x67\n\x00", "日本\n"},
		{"UTF-16 that iconv made of UTF-8 with a mark", "\xff\xfe\xff\xfea\x00", "a"},
	} {
		got, err := io.ReadAll(Decode(iotest.OneByteReader(strings.NewReader(c.input))))
		if string(got) != c.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", c.name, got, err, c.want)
		}
	}
}
