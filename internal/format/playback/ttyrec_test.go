package playback

import (
	"encoding/binary"
	"strings"
	"testing"
	"time"
)

func TestTtyrec(t *testing.T) {
	var file []byte
	for i, output := range []string{"caf\xc3", "\xa9\r\n", "", "two"} {
		for _, number := range []int{1600000000 + i, 999999, len(output)} {
			file = binary.LittleEndian.AppendUint32(file, uint32(number))
		}
		file = append(file, output...)
	}
	for _, c := range []struct {
		input string
		opts  Options
		want  string
	}{
		{string(file), Options{}, "40x120 café\ntwo\n"},
		{string(file), Options{At: new(2 * time.Second)}, "40x120 café\n"},
		{string(file[:len(file)-1]), Options{}, "40x120 café\ntw\nerror: ttyrec frame 4 is cut short"},
		{string(file) + "and a line of text", Options{}, "40x120 café\ntwo\nerror: ttyrec frame 5 has no valid header"},
		{"\xff\xfea\x00\r\x00\n\x00b\x00c\x00", Options{}, "40x120 a\nbc\n"},
		{"padd\x00\x00\x00\x00\x00\x00\x00\x00ed", Options{}, "40x120 padded\n"},
	} {
		if got := outcome(strings.NewReader(c.input), c.opts); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.input, got, c.want)
		}
	}
}
